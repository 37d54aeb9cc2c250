import { expect, test } from "vitest";
import { sessionId } from "../../../test/branch.js";
import { session } from "../../../test/session.js";
import { readTranscript } from "../../transcript/read-transcript.js";
import { statedIn, suggestRules } from "./suggest-rules.js";

/** Each message opens a session of its own. */
async function suggested(...messages) {
  const logs = messages.map((text, at) =>
    session({ id: sessionId(at + 1) })
      .user(text)
      .agent("Done."),
  );
  const stated = await Promise.all(logs.map((log) => statedIn(readTranscript(Buffer.from(log.jsonl())))));
  return suggestRules(stated.flat()).map(({ text, times }) => `${times} ${text}`);
}

test("a way of working that is tucked into requests is suggested, and a job that recurs is not", async () => {
  const jobs = ["fix the banner", "add refunds", "tidy the log"];
  expect(await suggested(...jobs.map((job) => `${job}, use the staging browser and open a PR`))).toEqual([
    "3 use the staging browser",
  ]);
});

test("one habit in different words is one rule", async () => {
  expect(await suggested("never add a co-author line", "don't put yourself down as coauthor")).toHaveLength(1);
});
