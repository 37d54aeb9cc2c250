import { expect, test } from "vitest";
import { outline, read } from "../../../../test/transcripts.js";

test("each answer is kept with its question, and a dismissed question has none", async () => {
  const input = { questions: [{ question: "Which store?" }, { question: "Keep the cache?" }] };
  const asked = (callID, tool, state) => ({ type: "tool", callID, tool, state: { input, ...state } });
  const answered = { status: "completed", output: "Answered.", metadata: { answers: [["SQLite"], ["Yes"]] } };
  const parts = [
    asked("c1", "question", answered),
    asked("c2", "question", { status: "error", error: "Error: The user dismissed this question" }),
    asked("c3", "survey", answered),
  ];
  const messages = [{ info: { id: "msg_1", role: "assistant", time: { completed: 1 } }, parts }];
  const { events } = await read(Buffer.from(JSON.stringify({ info: { id: "ses_1" }, messages })));
  expect(events.filter((event) => event.author === "human").map(({ question, text }) => [question, text])).toEqual([
    ["Which store?", "SQLite"],
    ["Keep the cache?", "Yes"],
  ]);
  expect(outline(events)).toContain("rejected c2");
});

test("a part of an unknown type is reported", async () => {
  const parts = [{ type: "step-start" }, { type: "text", text: "Done." }, { type: "hologram" }];
  const messages = [{ info: { id: "msg_1", role: "assistant", time: { completed: 1 } }, parts }];
  const { warnings } = await read(Buffer.from(JSON.stringify({ info: { id: "ses_1" }, messages })));
  expect(warnings).toContain('skipped records of unknown types: "hologram" ×1');
});
