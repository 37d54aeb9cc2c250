import { expect, onTestFinished, test } from "vitest";
import { outline, read, saved } from "../../../../test/transcripts.js";
import { loadSqlite } from "../../sqlite.js";
import { listOpenCodeSessions } from "./database.js";

const SESSION = "id PRIMARY KEY, parent_id, directory, title, revert, time_updated";

/** A database that stays open for writing, as it is while OpenCode runs. */
function database() {
  const [path] = saved({ "opencode.db": "" });
  const db = new (loadSqlite().DatabaseSync)(path);
  onTestFinished(() => db.close());
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE session (${SESSION}); CREATE TABLE session_v2 (${SESSION});
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, data);
    CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, data);
    CREATE TABLE session_part (message_id, ordinal, type, data)`);
  const put = (table, ...row) =>
    db
      .prepare(`REPLACE INTO ${table} VALUES (${row.map(() => "?")})`)
      .run(...row.map((one) => (one && typeof one === "object" ? JSON.stringify(one) : one)));
  const message = (session, n, info, ...parts) => {
    put("message", `${session}-${n}`, session, n, info);
    for (const [index, part] of parts.entries()) put("part", `${session}-${n}-${index}`, `${session}-${n}`, part);
  };
  put("session", "ses_a", null, "/shop", "Refunds", null, 1);
  return { path, put, message };
}

const USER = { role: "user" };
const DONE = { role: "assistant", time: { completed: 1 } };
const text = (words) => ({ type: "text", text: words });
const tool = (callID, status, more) => ({
  type: "tool",
  tool: "bash",
  callID,
  state: { status, input: { command: callID }, ...more },
});

test("a session read while it is written gives each event once, under the ref that it keeps", async () => {
  const { path, message } = database();
  const first = (status) => tool("c1", status, { output: "boom", metadata: { exit: 2 } });
  const steps = [
    () => message("ses_a", 1, USER),
    () => message("ses_a", 1, USER, text("fix it")),
    () => message("ses_a", 2, { role: "assistant" }, text("Run")),
    () => message("ses_a", 2, { role: "assistant" }, text("Running."), first("running"), tool("c2", "pending")),
    () => message("ses_a", 3, USER, text("no push")),
    () => message("ses_a", 2, { role: "assistant" }, text("Running."), first("running"), tool("c2", "completed")),
    () => message("ses_a", 2, DONE, text("Running."), first("completed"), tool("c2", "completed")),
    ...Array.from({ length: 20 }, (_, index) => () => message("ses_a", 4 + index, DONE, text("More."))),
  ];
  const events = [];
  let cursor: unknown;
  for (const step of steps) {
    step();
    const piece = await read(path, { session: "ses_a", cursor, growing: true });
    events.push(...piece.events);
    cursor = piece.cursor;
  }
  expect(outline(events).slice(0, 7)).toEqual([
    "human: fix it",
    "agent: Running.",
    "call c1: c1",
    "human: no push",
    "call c2: c2",
    "ok c2",
    "failed c1 2: boom",
  ]);
  const byRef = (a, b) => a.ref.localeCompare(b.ref);
  expect(events.sort(byRef)).toEqual((await read(path)).events.sort(byRef));
});

test("rejections, compactions, a child session's work and an undo", async () => {
  const { path, put, message } = database();
  const refused = "The user rejected permission to use this specific tool call with the following feedback: not yet";
  put("session", "ses_a", null, "/shop", "Refunds", { messageID: "ses_a-5" }, 1);
  put("session", "ses_b", "ses_a", "/shop", "Child", null, 2);
  message("ses_b", 1, USER, text("Never ask."));
  message("ses_b", 2, DONE, tool("c9", "completed"));
  message("ses_a", 1, DONE, tool("c1", "error", { error: refused }));
  message("ses_a", 2, DONE, tool("c2", "completed", { metadata: { sessionId: "ses_b" } }));
  message("ses_a", 3, { ...USER, summary: { diffs: [] } }, { type: "compaction", auto: true });
  message("ses_a", 4, { ...DONE, summary: true }, text("So far"));
  message("ses_a", 5, USER, text("oops"));
  expect(outline((await read(path)).events).join("; ")).toBe(
    "call c1: c1; rejected c1; human rejection: not yet; call c2: c2; ok c2; call c9: c9; ok c9; compaction: So far; human: oops; rewind 5",
  );
});

test("OpenCode 2's tables are listed and read too", async () => {
  const { path, put } = database();
  const shell = {
    type: "tool",
    id: "c1",
    name: "shell",
    state: { status: "completed", input: { command: "ls" }, content: [text("a")], metadata: { exit: 0 } },
  };
  put("session_v2", "ses_c", null, "/web", "Newer", null, 9);
  put("session_message", "m1", "ses_c", "user", 4, { text: '"fix \\"it\\""' });
  put("session_message", "m2", "ses_c", "assistant", 7, { time: { completed: 1 }, content: [shell] });
  put("session_message", "m3", "ses_c", "compaction", 8, { status: "failed" });
  put("session_message", "m4", "ses_c", "compaction", 9, { status: "completed", summary: "So far" });
  expect(listOpenCodeSessions(path)).toEqual([
    { id: "ses_c", directory: "/web", title: "Newer", updated: 9 },
    { id: "ses_a", directory: "/shop", title: "Refunds", updated: 1 },
  ]);
  expect(outline((await read(path)).events)).toEqual([
    'human: fix "it"',
    "call c1: ls",
    "ok c1 0: a",
    "compaction: So far",
  ]);
  await expect(read(path, { session: "ses_z" })).rejects.toThrow("has no session ses_z");
});

test("a damaged database is refused with its cause", async () => {
  const [path] = saved({ "opencode.db": `SQLite format 3\0${"x".repeat(200)}` });
  await expect(read(path)).rejects.toMatchObject({ code: "unreadable" });
});
