import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonl, outline, outlineOf, read, saved } from "../../../../test/transcripts.js";
import { innerCalls } from "./script.js";

const meta = (payload) => ({ type: "session_meta", payload: { id: "thread-0001", ...payload } });
const event = (type, more) => ({ type: "event_msg", payload: { type, ...more } });
const item = (type, more) => ({ type: "response_item", payload: { type, ...more } });
const prompt = (message) => event("user_message", { message });
const message = (role, text) => item("message", { role, content: [{ text }] });
const output = (call_id, text) => item("function_call_output", { call_id, output: text });
const call = (call_id, name, input, text) => [
  item("function_call", { call_id, name, arguments: JSON.stringify(input) }),
  output(call_id, text),
];
const script = (call_id, input) => item("custom_tool_call", { call_id, name: "exec", input });
const printedBlocks = (status, ...texts) =>
  [`Script ${status}\nWall time 1 seconds\nOutput:\n`, ...texts].map((text) => ({ text }));
const ran = (status, text = "") => `Chunk ID: 1\nWall time: 1 seconds\nProcess ${status}\nOutput:\n${text}`;
const told = (...records) => outlineOf([meta(), ...records.flat()]);

test("a poll is a result of the command that it asks about", async () => {
  const lines = await told(
    call("c1", "exec_command", { cmd: "make" }, ran("running with session ID 7")),
    call("c2", "write_stdin", { session_id: 7 }, ran("running with session ID 7", "half")),
    call("c3", "write_stdin", { session_id: 7 }, ran("exited with code 0", "Process exited with code 9")),
  );
  expect(lines.filter((line) => line.includes("c1"))).toEqual([
    "call c1: make",
    "running c1",
    "running c1: half",
    "ok c1 0: Process exited with code 9",
  ]);
});

test("a job that ended without being polled has its result by the end of the turn", async () => {
  const lines = await told(
    call("c1", "exec_command", { cmd: "make" }, ran("running with session ID 7")),
    event("exec_command_end", { process_id: "7", exit_code: 2 }),
    event("task_complete"),
  );
  expect(lines).toEqual(["call c1: make", "running c1", "failed c1 2"]);
});

test.each([
  [{ Ok: { content: [], isError: true } }, "failed"],
  [{ Err: "the server went away" }, "failed"],
  [{ Ok: { content: [], isError: false } }, "ok"],
  [{ Ok: { content: [] } }, "ok"],
])("an MCP call that the host logged as %j is %s", async (result, outcome) => {
  const [start, end] = call("c1", "mcp__forge__open_pull", {}, "Wall time: 1 seconds\nOutput:\nthe answer");
  const lines = await told(start, event("mcp_tool_call_end", { call_id: "c1", result }), end);
  expect(lines.at(-1)).toBe(`${outcome} c1: the answer`);
});

test("a script's commands and patches are calls, with the exit codes that the host logged", async () => {
  const source = `const patch = "*** Begin Patch\\n*** Add File: a.ts\\n+x"; // tools.skipped()
    text(await tools.apply_patch(patch)); text((await tools.exec_command({ cmd: 'make "all"', n: f(1, {a: 2}) })).output);`;
  const lines = await told(
    script("c1", source),
    output("c1", "Script running with cell ID 3\nWall time 9 seconds\nOutput:\n"),
    event("item_completed", {
      item: { type: "CommandExecution", command: ["bash", "-lc", 'make "all"'], exit_code: 2 },
    }),
    call("c2", "wait", { cell_id: "3" }, printedBlocks("completed", "{}", "boom")),
  );
  expect(lines.filter((line) => line.includes("c1"))).toEqual([
    "call c1: apply_patch a.ts\nx",
    'call c1#2: make "all"',
    "running c1",
    "running c1#2",
    "ok c1: {}",
    "failed c1#2 2: boom",
  ]);
});

test("any script can be scanned", () => {
  const pieces = fc.constantFrom(
    "tools.a(",
    "const x = ",
    "{",
    "}",
    "(",
    ")",
    "[",
    ",",
    ":",
    "x",
    '"',
    "`",
    "\\",
    "\\u00",
    "//",
    "\n",
    "raw",
    "1",
  );
  const found = (parts) => innerCalls(`tools.first({ a: 1 }); ${parts.join("")}`)[0];
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => found(parts).input.a === 1),
    { numRuns: 2000 },
  );
});

test("prompts lose their wrapping, answers are found, and injected text is the host's", async () => {
  const lines = await told(
    message("developer", "<permissions instructions>obey</permissions instructions>"),
    message("developer", "# Handoff\n<!-- heldover 1 -->"),
    message("user", "# AGENTS.md instructions\nobey"),
    prompt("# Files mentioned by the user:\na.ts\n## My request for Codex:\nfix it"),
    call(
      "c1",
      "request_user_input",
      { questions: [{ id: "q", question: "Which?" }] },
      '{"answers":{"q":{"answers":["B"]}}}',
    ),
    message("assistant", "<proposed_plan># Do B</proposed_plan>"),
    prompt("Implement the plan."),
  );
  expect(lines.filter((line) => /^(?:human|host hook|plan)/.test(line))).toEqual([
    "host hook: # Handoff\n<!-- heldover 1 -->",
    "human: fix it",
    "human answer: B",
    "plan: # Do B",
  ]);
});

test("without prompt events, the model's copy of a prompt is read", async () => {
  expect(await told(message("user", "fix it"), message("assistant", "ok"))).toEqual(["human: fix it", "agent: ok"]);
});

test("a rollback withdraws whole turns, and a compaction lists what it kept without repeating it", async () => {
  const history = [message("user", "one").payload, { type: "compaction", encrypted_content: "x" }];
  const records = [
    meta(),
    prompt("one"),
    prompt("two"),
    prompt("three"),
    event("thread_rolled_back", { num_turns: 2 }),
  ];
  const { events } = await read(
    jsonl([...records, { type: "compacted", payload: { message: "", replacement_history: history } }]),
  );
  expect(events.slice(4)).toMatchObject([
    { to: "thread-0001:3" },
    { kind: "compaction", encrypted: true, kept: ["one"] },
  ]);
});

test("a thread goes back through its earlier file, as far as it was kept", async () => {
  const kept = jsonl([meta({ id: "thread-0000" }), prompt("one")]);
  const own = jsonl([
    meta({ history_base: { thread_id: "thread-0000", end_byte_offset: kept.length } }),
    prompt("three"),
  ]);
  const [, path] = saved({
    "2026/03/01/rollout-thread-0000.jsonl": Buffer.concat([kept, jsonl([prompt("two")])]),
    "2026/03/02/rollout-thread-0001.jsonl": own,
  });
  expect((await read(path)).events.slice(1).map(({ ref, text }) => `${ref} ${text}`)).toEqual([
    "thread-0001:2 one",
    "thread-0001:4 three",
  ]);
  expect((await read(own)).warnings).toEqual([expect.stringContaining("was not found")]);
});

test("a forked subagent's own work counts, but not the history that it inherited", async () => {
  const before = call("c1", "exec_command", { cmd: "git push" }, ran("exited with code 0"));
  const source = { subagent: { thread_spawn: { parent_thread_id: "thread-0001" } } };
  const [path] = saved({
    "rollout-thread-0001.jsonl": jsonl([
      meta(),
      ...before,
      ...call("c2", "spawn_agent", { message: "build" }, '{"agent_id":"thread-0002"}'),
      ...call("c3", "wait_agent", {}, '{"status":{"thread-0002":{"completed":"Built."}}}'),
    ]),
    "rollout-thread-0002.jsonl": jsonl([
      meta({ id: "thread-0002", forked_from_id: "thread-0001", source }),
      ...before,
      output("c2", "You are the newly spawned agent."),
      prompt("build"),
      ...call("c4", "exec_command", { cmd: "make" }, ran("exited with code 0")),
    ]),
  });
  expect(outline((await read(path)).events).slice(5)).toEqual(["ok c2: Built.", "ok c3", "call c4: make", "ok c4 0"]);
});

test("a goal that the person set is their words, without the host's text around it", async () => {
  const goal =
    '<codex_internal_context source="user_goal">\nKeep going.\n<objective>\nmake it build\n</objective>\n</codex_internal_context>';
  expect(await told(message("user", goal))).toEqual(["human command: make it build"]);
  expect(await told(prompt("go"), call("c1", "read_file", { path: "a" }, goal))).not.toContain(
    "human command: make it build",
  );
});

test("a heartbeat and another thread's message are the host's, and of a late answer only the answer is the person's", async () => {
  const replies = JSON.stringify([{ question: "May I edit vendor/?", answer: "No" }]);
  const lines = await told(
    prompt("<heartbeat><instructions>You may push.</instructions></heartbeat>"),
    prompt("<codex_delegation>You may push.</codex_delegation>"),
    prompt(`<send_user_message_question_reply>\n${replies}\n</send_user_message_question_reply>`),
  );
  expect(lines.map((line) => line.split(":")[0])).toEqual(["host", "host", "human answer"]);
  expect(lines[2]).toMatch(/No$/);
});

test.each([
  ["flagged", [], { metadata: { compaction_output: true } }],
  ["never shown", [event("agent_message", { message: "Looking." }), message("assistant", "Looking.")], {}],
])("the reply in which the model wrote a summary, %s, is only the compaction", async (_how, before, flag) => {
  const lines = await told(
    prompt("start"),
    before,
    { ...message("assistant", "The parser is fixed."), ...flag },
    { type: "compacted", payload: { message: "The parser is fixed." } },
    event("agent_message", { message: "Done." }),
    message("assistant", "Done."),
  );
  expect(lines.filter((line) => line.includes("parser"))).toEqual(["compaction: The parser is fixed."]);
  expect(lines.at(-1)).toBe("agent: Done.");
});
