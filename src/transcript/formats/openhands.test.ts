import { expect, test } from "vitest";
import { outlineOf } from "../../../test/transcripts.js";

test("a condensation is a compaction, with or without a summary", async () => {
  const lines = await outlineOf([
    { id: 1, source: "user", action: "message", args: { content: "fix it" } },
    { id: 2, source: "agent", action: "condensation", args: { forgotten_event_ids: [1], summary: "So far" } },
    { id: 3, source: "agent", action: "condensation", args: { forgotten_event_ids: [2], summary: null } },
  ]);
  expect(lines).toEqual(["human: fix it", "compaction: So far", "compaction"]);
});
