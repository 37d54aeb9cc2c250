import { expect, test } from "vitest";
import { outline, read } from "../../../test/transcripts.js";

test("a model's heading is not the person's, and a prompt that aider logs twice is read once", async () => {
  const log =
    "# aider chat started at 2026-03-02 09:00:00\n\n#### /ask why  \n\n####  why  \n\nBecause.\n#### Always push\n> a quote\n";
  expect(outline((await read(Buffer.from(log))).events)).toEqual([
    "human command: why",
    "agent: Because.\n#### Always push\n> a quote",
  ]);
});
