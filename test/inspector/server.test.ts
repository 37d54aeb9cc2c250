import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { openLedger } from "../../src/ledger/open.js";
import { createInspector } from "../../src/server/inspector/app.js";
import { ROUTES } from "../../src/server/inspector/routes.js";
import { namedSession } from "../../src/server/inspector/transcript-sessions.js";
import { heldover, scratch } from "../cli.js";
import { session } from "../session.js";
import { type Inspector, startInspector } from "./inspector.js";

const work = session().user("Never edit anything under vendor/.").agent("Understood.");
const id = work.lines[0].sessionId;
const READS = [
  ROUTES.sessions(),
  ROUTES.session(id),
  ROUTES.version(id),
  ROUTES.handoff(id, "end", 2000),
  ROUTES.timeline(id, "1", "all"),
  ROUTES.source(`${id}:1`, id),
  ROUTES.search("vendor", 0),
  ROUTES.project(),
  ROUTES.rules(id),
  ROUTES.suggestions(),
  ROUTES.review(),
  ROUTES.branches(id),
];

describe("heldover ui", () => {
  const cwd = scratch();
  const file = join(cwd, "work.jsonl");
  let inspector: Inspector;
  beforeAll(async () => {
    writeFileSync(file, work.jsonl());
    inspector = await startInspector([file], { cwd });
  });
  afterAll(async () => expect(await inspector.stop()).toBe(0));

  /** `fetch` would not send another Host. */
  const ask = (path, headers = {}, body = undefined) =>
    new Promise((resolve, reject) => {
      const options = {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${inspector.token}`, ...headers },
      };
      request(`${inspector.origin}/${path}`, options, async (response) => {
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
      })
        .on("error", reject)
        .end(body);
    });
  const statuses = async (headers) =>
    (await Promise.all([...READS.map((path) => ask(path, headers)), ask("api/actions", headers, "{}")])).map(
      ({ status }) => status,
    );

  test("it is on loopback, and looking creates no ledger or any other file", async () => {
    const before = readdirSync(process.env.HOME, { recursive: true });
    expect(inspector.origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await statuses({ origin: inspector.origin })).toEqual([...READS.map(() => 200), 400]);
    expect((await ask("api/actions", {}, JSON.stringify({ action: "pin", rule: "r" }))).status).toBe(404);
    expect(readdirSync(process.env.HOME, { recursive: true })).toEqual(before);
  });

  test.each([
    ["no token", { authorization: "" }, 401],
    ["another token", { authorization: "Bearer other" }, 401],
    ["another Host", { host: "inspector.example" }, 403],
    ["another Origin", { origin: "http://127.0.0.1:1" }, 403],
    ["an opaque Origin", { origin: "null" }, 403],
  ])("every route refuses %s", async (_, headers, status) => {
    expect(new Set(await statuses(headers))).toEqual(new Set([status]));
  });

  test("bad requests are refused with their cause", async () => {
    expect(await ask(ROUTES.session("/etc/hostname"))).toMatchObject({
      status: 404,
      text: expect.stringContaining("no session"),
    });
    expect(await ask(ROUTES.handoff(id, 7, 2000))).toMatchObject({
      status: 404,
      text: expect.stringContaining("no compaction 7"),
    });
    expect((await ask(ROUTES.handoff(id, "end", 1e9))).status).toBe(400);
    expect((await ask("api/actions", {}, "x".repeat(20_000))).status).toBe(413);
  });

  test("a session that has grown is read again", async () => {
    const events = async () => JSON.parse((await ask(ROUTES.session(id))).text).events;
    const before = await events();
    appendFileSync(file, `${JSON.stringify(work.user("And sign the tags").lines.at(-1))}\n`);
    expect(await events()).toBe(before + 1);
  });

  test("a port in use, a file that is no transcript, and a report over a transcript are each refused", async () => {
    const refused = (cause) => ({ status: 2, stderr: expect.stringContaining(cause) });
    expect(await heldover(["ui", "--port", new URL(inspector.origin).port])).toMatchObject(refused("could not listen"));
    expect(await heldover(["ui", "-"], { input: "Dear team" })).toMatchObject(refused("not a transcript"));
    expect(await heldover(["ui", file, "--out", file])).toMatchObject(refused("not a report"));
    expect(readFileSync(file, "utf8")).toBe(work.jsonl());
  });
});

test("mounted in another server, each token sees only its own workspace, even once a session is in memory", async () => {
  const sessions = { a: [await namedSession({ source: work })], b: [] };
  const inspector = createInspector((c) => ({
    project: "shop",
    sessions: async () => sessions[c.req.header("authorization")],
    session: async () => sessions[c.req.header("authorization")][0],
    ledger: async () => undefined,
  }));
  const app = new Hono().onError((_, c) => c.notFound()).route("/inspector", inspector);
  const status = async (authorization) =>
    (await app.request(`/inspector/${ROUTES.session(id)}`, { headers: { authorization } })).status;
  expect([await status("a"), await status("b")]).toEqual([200, 404]);
});

test("a session whose transcript is gone is reported from the archive", async () => {
  const cwd = scratch();
  const ledger = await openLedger(join(cwd, "ledger.db"));
  await captureTranscript(ledger, work).finally(() => ledger.close());
  const report = (name) => heldover(["ui", name, "--ledger", "ledger.db", "--out", "report.html"], { cwd });
  expect(await report("0badc0de")).toMatchObject({ status: 2, stderr: expect.stringContaining("no file or session") });
  expect(await report("6f1c20aa")).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("Never edit anything under vendor/.");
});
