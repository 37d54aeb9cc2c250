import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sessionId, workplace } from "../../../test/branch.js";
import { session } from "../../../test/session.js";
import { revokeRule } from "../rules/change-rules.js";
import { rulesInForce } from "../rules/rules-in-force.js";
import { captureTranscript } from "./capture.js";

const A = sessionId(1);
const VENDOR = "Never edit anything under vendor/.";
const REVOKED = "Never run `make clean`.";
const LATER = "Never run `git rebase`.";

const story = () =>
  session({ id: A })
    .user("Fix the refunds for Nightjar.")
    .agent("Looking at Nightjar.")
    .run("cat customers.txt", { output: "Nightjar" })
    .user(`${VENDOR} ${REVOKED}`)
    .run("git push origin fix")
    .run("npm publish")
    .user("Thanks, Nightjar will be glad of that.");

const replaced = (lines) => lines.map((line) => JSON.parse(JSON.stringify(line).replaceAll("Nightjar", "X")));

const EDITS = {
  "a word replaced everywhere": replaced,
  "a message removed": (lines) => lines.toSpliced(1, 1),
  "a call and its result removed": (lines) => lines.toSpliced(2, 2),
  "its start removed": (lines) => lines.slice(4),
  "an effect removed": (lines) => lines.toSpliced(5, 2),
  "a line repeated": (lines) => lines.toSpliced(1, 0, { ...lines[1], uuid: "copy" }),
  "lines removed and words replaced": (lines) => replaced(lines.toSpliced(2, 2)),
};

describe.each(["as it was", "partly erased"])("with the archive %s", (state) => {
  test.each(Object.keys(EDITS))("a transcript with %s revives no rule and doubles no effect", async (edit) => {
    const { ledger, root, rules } = await workplace();
    const path = join(root, `${A}.jsonl`);
    async function capture(lines) {
      writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      return captureTranscript(ledger.as(ledger.principal), path);
    }
    const made = story();
    await capture(made.lines);
    const { id } = (await rulesInForce(ledger, { branch: A })).find(({ text }) => text === REVOKED);
    await revokeRule(ledger, { id, branch: A });
    if (state === "partly erased") await ledger.forget({ branch: A, refs: [`${A}:1`, `${A}:4`] });

    const edited = EDITS[edit](made.lines);
    const from = made.lines.length;
    expect((await capture(edited)).added).toBe(0);
    await capture([...edited, ...made.agent("Good.").lines.slice(from)]);
    await capture([...edited, ...made.user(LATER).run("git push origin main").lines.slice(from)]);
    expect(await rules(A)).toEqual([VENDOR, LATER]);
    expect(await ledger.effects({ branch: A })).toHaveLength(3);
  });
});

test.each([
  ["scrubbed at its start", (lines) => lines.toSpliced(2, 2)],
  ["cut back by more than its recent events", (lines) => lines.slice(0, 9)],
])("a long transcript that is %s goes on where it was", async (_, change) => {
  const { ledger, capture, rules } = await workplace();
  const made = story();
  for (let i = 0; i < 1100; i++) made.agent(`Step ${i} is done.`);
  await capture(made);
  const lines = [...change(made.lines)];
  lines.push({ ...made.user(LATER).lines.at(-1), parentUuid: lines.at(-1).uuid });
  await capture({ lines, jsonl: () => lines.map((line) => `${JSON.stringify(line)}\n`).join("") });
  expect(await rules(A)).toEqual([VENDOR, REVOKED, LATER]);
  expect(await ledger.effects({ branch: A })).toHaveLength(2);
});
