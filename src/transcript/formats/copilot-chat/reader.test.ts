import { expect, test } from "vitest";
import { jsonl, outline, read } from "../../../../test/transcripts.js";

const request = (text, more) => ({ requestId: text, message: { text }, response: [], ...more });
const told = async (...log) => outline((await read(jsonl(log))).events);
const snapshot = (...requests) => ({ kind: 0, v: { sessionId: "s", requests } });

test("a button's click and a job's news are the host's, and a call that was skipped did not run", async () => {
  const toolSpecificData = { kind: "terminal", commandLine: { original: "git push" } };
  const skipped = { kind: "toolInvocationSerialized", toolCallId: "c1", isConfirmed: { type: 5 }, toolSpecificData };
  const log = snapshot(
    request("Ship it", { response: [skipped] }),
    request("Continue", { confirmation: "Continue" }),
    request("Job ended", { isSystemInitiated: true }),
  );
  expect(await told(log)).toEqual([
    "human: Ship it",
    "call c1: git push",
    "rejected c1",
    "host: Continue",
    "host: Job ended",
  ]);
});

test("a request that was edited is replaced, and no change reaches beyond the session", async () => {
  const lines = await told(
    snapshot(request("one"), request("two")),
    { kind: 2, k: ["requests"], i: 1, v: [request("three")] },
    { kind: 1, k: ["__proto__", "polluted"], v: true },
    { kind: 1, k: ["constructor", "prototype", "polluted"], v: true },
    { kind: 1, k: ["requests", 1e9], v: request("far") },
  );
  expect(lines).toEqual(["human: one", "human: three"]);
  expect("polluted" in {}).toBe(false);
});

test("a command that was confirmed ran once, and the answers in a form are the person's words", async () => {
  const run = (toolId, toolCallId, more) => ({
    kind: "toolInvocationSerialized",
    toolId,
    toolCallId,
    toolSpecificData: { kind: "terminal", commandLine: { original: "npm test" }, ...more },
  });
  const form = {
    kind: "questionCarousel",
    questions: [
      { id: "q", message: "Which store?" },
      { id: "r", message: "And the port?" },
    ],
    data: { q: { selectedValue: "SQLite" }, r: { freeformValue: "Never use 80" } },
  };
  const response = [
    run("vscode_get_terminal_confirmation", "c1"),
    run("Run Shell Command", "c2", { terminalCommandState: { exitCode: 1 } }),
    form,
  ];
  const { events } = await read(jsonl([snapshot(request("Test it", { response }))]));
  expect(events.filter(({ kind }) => kind === "result")).toMatchObject([{ call: "c2", outcome: "failed" }]);
  expect(events.filter(({ via }) => via === "answer")).toMatchObject([
    { author: "human", question: "Which store?", text: "SQLite" },
    { author: "human", question: "And the port?", text: "Never use 80" },
  ]);
});
