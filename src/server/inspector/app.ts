import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HeldoverError } from "../../error.js";
import { clip, oneLine } from "../../text/cut.js";
import { shortSession } from "../../transcript/ref.js";
import { ACTION, act } from "./actions.js";
import { ledgerView } from "./ledger-view.js";
import { type OpenedSession, openSession, sourceOf } from "./opened-session.js";
import { inspectorPage } from "./page.js";
import { BUDGETS, type SessionsView } from "./views.js";
import type { Workspace } from "./workspace.js";

const LIMITS = { listed: 100, opened: 3, body: 16 * 1024 };

function required(c: Context, name: string): string {
  const value = c.req.query(name);
  if (!value) throw new HeldoverError("malformed", `This request needs \`${name}\`.`);
  return value;
}

export async function sessionsView(workspace: Workspace): Promise<SessionsView> {
  const all = await workspace.sessions();
  const sessions = [];
  for (const session of all.slice(0, LIMITS.listed)) {
    const { id, host, updated } = session;
    sessions.push({
      id,
      name: shortSession(id),
      host,
      updated,
      opening: clip(oneLine((await session.opening()) ?? ""), 240),
    });
  }
  return { project: workspace.project, sessions, more: all.length - sessions.length };
}

/**
 * The inspector's page at `/`, which holds no data, and its data under `/api`. Whoever mounts it admits the viewer, says
 * what they may see, and answers its faults.
 */
export function createInspector(workspace: (c: Context) => Workspace): Hono {
  const opened = new Map<string, Promise<OpenedSession>>();

  async function sessionOf(c: Context): Promise<OpenedSession> {
    const id = required(c, "session");
    // Looked up each time, so that what is kept in memory reaches only those who may see the session.
    const session = (await workspace(c).sessions()).find((candidate) => candidate.id === id);
    if (!session) throw new HeldoverError("not-found", `This project has no session ${id}.`);
    const reading = opened.get(session.version) ?? openSession(session);
    opened.delete(session.version);
    opened.set(session.version, reading);
    for (const version of [...opened.keys()].slice(0, -LIMITS.opened)) opened.delete(version);
    reading.catch(() => opened.delete(session.version));
    return reading;
  }

  async function ledgersOf(c: Context) {
    const viewer = workspace(c);
    return [await viewer.ledger(), await viewer.userLedger?.()] as const;
  }

  const app = new Hono();
  app.get("/", async (c) => {
    const { html, policy } = await inspectorPage();
    return c.html(html, 200, {
      "Content-Security-Policy": `${policy}; frame-ancestors 'none'`,
      "Referrer-Policy": "no-referrer",
    });
  });

  app.use("/api/*", async (c, next) => {
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
    await next();
  });
  app.get("/api/sessions", async (c) => c.json(await sessionsView(workspace(c))));
  app.get("/api/session", async (c) => c.json((await sessionOf(c)).view));
  app.get("/api/handoff", async (c) => {
    const budget = BUDGETS.find((stop) => String(stop) === required(c, "budget"));
    if (!budget) throw new HeldoverError("malformed", `\`budget\` is one of ${BUDGETS.join(", ")}.`);
    return c.json(await (await sessionOf(c)).handoff(Number(required(c, "boundary")), budget));
  });
  app.get("/api/source", async (c) => {
    const ref = required(c, "ref");
    const own = c.req.query("session") ? (await sessionOf(c)).source(ref) : undefined;
    if (own) return c.json(own);
    const archived = await (await workspace(c).ledger())?.archive.get({ ref });
    if (archived?.state === "kept") return c.json(sourceOf(archived.event));
    throw new HeldoverError(
      "not-found",
      archived ? `${ref} was ${archived.state}.` : `${ref} is not in this session or in the archive.`,
    );
  });
  app.get("/api/ledger", async (c) => c.json(await ledgerView(...(await ledgersOf(c)), c.req.query())));
  app.post(
    "/api/actions",
    bodyLimit({
      maxSize: LIMITS.body,
      onError() {
        throw new HeldoverError("too-large", "An action is at most 16 KB.");
      },
    }),
    async (c) => {
      const { data } = ACTION.safeParse(await c.req.json().catch(() => undefined));
      if (!data) throw new HeldoverError("malformed", "That is not an action that the inspector offers.");
      const [ledger, user] = await ledgersOf(c);
      if (!ledger) throw new HeldoverError("not-found", "This project has no ledger yet.");
      await act(ledger, user, data);
      return c.json({});
    },
  );
  return app;
}
