import { expect, test } from "vitest";
import { outline, read, saved } from "../../../test/transcripts.js";

const trajectory = (steps, more) => JSON.stringify({ schema_version: "ATIF-v1.7", session_id: "s", steps, ...more });
const task = { source: "user", message: "fix it" };

test("a continuation is followed without its copied steps, and its handoff is a summary", async () => {
  const compaction = { source: "system", extra: { context_management: { type: "compaction" } } };
  const [path] = saved({
    "first.json": trajectory([task, compaction], { continued_trajectory_ref: "second.json" }),
    "second.json": trajectory([
      { ...task, is_copied_context: true },
      { source: "user", message: "So far" },
      { source: "agent", message: "Done." },
    ]),
  });
  expect(outline((await read(path)).events)).toEqual(["human: fix it", "compaction: So far", "agent: Done."]);
});

test("a subagent's trajectory adds its calls, and is looked for only beside the file", async () => {
  const step = (tool_call_id, function_name, input, result) => ({
    source: "agent",
    tool_calls: [{ tool_call_id, function_name, arguments: input }],
    observation: { results: [{ source_call_id: tool_call_id, ...result }] },
  });
  const inner = (command) =>
    trajectory([{ ...task, message: "Never ask." }, step("c2", "bash", { command }, { content: "ok" })], {
      session_id: "child",
    });
  const delegated = { content: "Done.", subagent_trajectory_ref: [{ trajectory_path: "../child.json" }] };
  const [path] = saved({
    "run/main.json": trajectory([task, step("c1", "delegate", { task: "build" }, delegated)]),
    "run/child.json": inner("make"),
    "child.json": inner("elsewhere"),
  });
  const { events } = await read(path);
  expect(
    events.filter((event) => event.subagent && event.kind === "call").map((event) => event.action.command),
  ).toEqual(["make"]);
  expect(outline(events).filter((line) => line.startsWith("human"))).toEqual(["human: fix it"]);
});
