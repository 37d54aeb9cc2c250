import { createHash } from "node:crypto";
import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../session.js";
import { emptyWorkplace, put } from "./workplace.js";

const id = (start) => `${start}-0000-4000-8000-000000000000`;
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

let clock = 1_700_000_000;

/** Each file is newer than the one before it. */
function store(path, text) {
  put(path, text);
  utimesSync(path, ++clock, clock);
}

function storeClaude(home, start, cwd, prompt) {
  const folder = cwd.replace(/[^a-zA-Z0-9]/g, "-");
  store(
    join(home, "projects", folder, `${id(start)}.jsonl`),
    session({ id: id(start), cwd })
      .user(prompt)
      .jsonl(),
  );
}

const rollout = (payload, message) =>
  lines({ type: "session_meta", payload }, { type: "event_msg", payload: { type: "user_message", message } });

async function listed({ heldover }, options, ...flags) {
  const { stdout } = await heldover(["sessions", "--format", "json", ...flags], options);
  return JSON.parse(stdout).map(({ host, short, opening }) => `${host} ${short} ${opening}`);
}

test("each host's sessions are found where its variable says, the newest first, without subagents'", async () => {
  const place = emptyWorkplace();
  const { root, project: cwd } = place;
  const env = Object.fromEntries(
    ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR"].map((name) => [
      name,
      join(root, name),
    ]),
  );
  storeClaude(env.CLAUDE_CONFIG_DIR, "aaaaaaaa", cwd, "One\ntask");
  const day = join(env.CODEX_HOME, "sessions/2026/03/02");
  store(join(day, "rollout-1.jsonl"), rollout({ id: id("bbbbbbbb"), cwd }, "Two"));
  store(join(day, "rollout-2.jsonl"), rollout({ id: id("99999999"), cwd, source: { subagent: "review" } }, "Review"));
  const chat = (start, content) =>
    JSON.stringify({ sessionId: id(start), projectHash: "h", messages: [{ id: "1", type: "user", content }] }, null, 2);
  const gemini = join(env.GEMINI_CLI_HOME, ".gemini/tmp");
  store(
    join(gemini, createHash("sha256").update(cwd).digest("hex"), "chats/session-1.json"),
    chat("cccccccc", "Three"),
  );
  put(join(gemini, "my-project/.project_root"), cwd);
  store(join(gemini, "my-project/chats/session-2.json"), chat("dddddddd", "Four"));
  const pi = lines(
    { type: "session", id: id("eeeeeeee"), cwd },
    { type: "message", message: { role: "user", content: "Five" } },
  );
  store(join(env.PI_CODING_AGENT_DIR, "sessions/--any--/1.jsonl"), pi);
  expect(await listed(place, { env })).toEqual([
    "pi eeeeeeee Five",
    "gemini-cli dddddddd Four",
    "gemini-cli cccccccc Three",
    "codex bbbbbbbb Two",
    "claude-code aaaaaaaa One task",
  ]);
  expect(await listed(place, { env }, "--host", "codex")).toEqual(["codex bbbbbbbb Two"]);
});

test("worktrees and subdirectories are one project, and a directory whose name is filed alike is not", async () => {
  const place = emptyWorkplace();
  const { root, project, home } = place;
  place.commit();
  place.git("worktree", "add", "-q", "../side");
  for (const folder of [join(project, "src"), join(root, "my-project")]) mkdirSync(folder);
  storeClaude(join(home, ".claude"), "aaaaaaaa", join(root, "side"), "In a worktree");
  storeClaude(join(home, ".claude"), "bbbbbbbb", join(project, "src"), "In a subdirectory");
  storeClaude(join(home, ".claude"), "cccccccc", join(root, "my-project"), "Elsewhere");
  const own = ["claude-code bbbbbbbb In a subdirectory", "claude-code aaaaaaaa In a worktree"];
  expect(await listed(place)).toEqual(own);
  expect(await listed(place, { cwd: join(root, "side") })).toEqual(own);
  expect(await listed(place, {}, "--all")).toHaveLength(3);
});

test("a transcript is the newest session when left out, or is named by its id, whole, short or begun", async () => {
  const { home, project, heldover } = emptyWorkplace();
  expect(await heldover(["handoff"])).toMatchObject({ status: 2, stderr: expect.stringContaining("found no session") });
  storeClaude(join(home, ".claude"), "abcdef01", project, "The older task");
  storeClaude(join(home, ".claude"), "abcdef02", project, "The newer task");
  expect((await heldover(["handoff"])).stdout).toContain("The newer task");
  for (const name of [id("abcdef01"), "abcdef01", "abcdef01-00"])
    expect((await heldover(["handoff", name])).stdout).toContain("The older task");
  expect(await heldover(["handoff", "abcdef0"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("names 2 sessions"),
  });
  expect(await heldover(["handoff", "ffffffff"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("heldover sessions"),
  });
});

test("a session that was resumed is listed by its source and goal", async () => {
  const place = emptyWorkplace();
  const claude = join(place.home, ".claude");
  storeClaude(claude, "aaaaaaaa", place.project, "Add rate limiting");
  storeClaude(claude, "bbbbbbbb", place.project, (await place.heldover(["handoff"])).stdout);
  expect((await listed(place))[0]).toBe("claude-code bbbbbbbb (resumed from aaaaaaaa) Add rate limiting");
  expect((await place.heldover(["sessions", "--all"], { cwd: "/" })).stdout).toContain(` ${place.project} `);
});

test("a damaged store hides only its own host's sessions, and a credential is masked before the line is cut", async () => {
  const { home, project, heldover } = emptyWorkplace();
  put(join(home, ".local/share/opencode/opencode.db"), "damaged ".repeat(100));
  storeClaude(join(home, ".claude"), "aaaaaaaa", project, `${"word ".repeat(11)}ghp_${"a1B2".repeat(9)}`);
  const { status, stdout, stderr } = await heldover(["sessions"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("OpenCode") });
  expect(stdout).toContain("aaaaaaaa");
  expect(stdout).not.toContain("a1B2");
});
