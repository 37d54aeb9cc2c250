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
