import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CORPUS } from "../../../test/needs.js";
import { session } from "../../../test/session.js";
import { createHandoff } from "../../handoff/create-handoff.js";
import { reportOf } from "./report.js";
import { ROUTES } from "./routes.js";
import { namedSession } from "./transcript-sessions.js";

async function answersOf(source) {
  const named = await namedSession({ source });
  const html = await reportOf({ ledger: async () => undefined }, named);
  const answers = JSON.parse(/id="answers">(.*?)<\/script>/s.exec(html)[1]);
  return { answers, id: named.id, handoff: answers[ROUTES.handoff(named.id, "end", 2000)] };
}

test("of a long log, a report holds the start and the cited line, and counts what it leaves out", async () => {
  const lines = Array.from({ length: 3000 }, (_, i) => `ok ${i} the worker took a job from the queue`);
  const output = lines.with(1500, "Error: ECONNRESET from gateway-7").join("\n");
  const { answers, id } = await answersOf(session().user("Make the tests pass").run("npm test", { output, exit: 1 }));
  const { excerpt } = answers[ROUTES.source(`${id}:3`, id)];
  const texts = excerpt.filter((part) => typeof part === "string").join("");
  expect(texts).toMatch(/^ok 0 [\s\S]*ECONNRESET/);
  expect(texts.length).toBeLessThan(output.length / 5);
  expect(excerpt.reduce((sum, part) => sum + (part.length ?? part), 0)).toBe(output.length);
});

test("a ref into an earlier session leads there, and not to the same number in this one", async () => {
  const { text } = await createHandoff(session({ id: "earlier" }).user("Never edit anything under vendor/."));
  const { handoff } = await answersOf(session({ id: "later" }).user(text).user("Now sign the tags"));
  const marks = handoff.citations.map(({ span, ref }) => `${handoff.text.slice(...span)} ${ref}`);
  expect(marks).toEqual(expect.arrayContaining(["[b1] earlier:1", "[2] later:2"]));
});

test(
  "every real transcript has a report, and each ref of its own in it opens",
  { tags: "corpus" },
  async () => {
    const folder = join(CORPUS, "transcripts");
    const files = readdirSync(folder, { recursive: true }).filter((name) => /\/.*\.(jsonl?|traj|md)$/.test(name));
    expect(files.length).toBeGreaterThan(100);
    for (const file of files) {
      const { answers, id, handoff } = await answersOf(join(folder, file));
      const lost = handoff.citations.filter(({ ref }) => ref.startsWith(id) && !answers[ROUTES.source(ref, id)]);
      expect([file, lost]).toEqual([file, []]);
    }
  },
  600_000,
);
