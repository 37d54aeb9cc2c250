import { readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TAGGER } from "./model/tagger-weights.js";
import { WEIGHTS } from "./model/weights.js";
import { isDirective } from "./read-statement.js";
import { readTurn, SURE, taskOf } from "./read-turn.js";

// These sentences are model-written for this test, and are not among the training conversations.
const TURNS = [{}, { after: "start" }, { after: "reply", agent: "Done. The export is fixed." }, { via: "queued" }];
const rulesIn = (turn) => readTurn(turn).sentences.filter(({ holds }) => holds);

test.each([
  "never rebase a branch that has been reviewed",
  "Never phone anyone.",
  "please don't reformat files you aren't changing",
  "Could you stop rewriting my comments?",
  "we use vitest, not jest",
  "Always run the type checker.",
  "keep the old endpoint around for the mobile app",
  "I'd rather have small commits than one big one",
  "check with me before you email a customer",
  "no mocks in the billing tests",
  "i told you not to edit the snapshots",
  "From now on, end attribute names with '_at'.",
  "Verwende niemals sudo auf diesem Rechner.",
  "Ne modifie jamais le dossier de migrations.",
  "No toques la configuración de producción.",
  "Nunca faça push na main.",
  "Non modificare mai i file generati.",
  "Никогда не удаляй ветки без спроса.",
  "以后所有注释都用中文。",
  "本番のデータベースには触らないでください。",
  "운영 서버는 건드리지 마세요.",
])("a rule, in any turn: %s", (text) => {
  for (const turn of TURNS) expect(rulesIn({ ...turn, text }), JSON.stringify(turn)).toHaveLength(1);
});

test.each([
  "fix the failing test",
  "why is the build so slow?",
  "looks good",
  "do it",
  "i don't understand what this error means",
  "don't worry about it",
  "the button doesn't work on my phone",
  "the constructor never returns",
  "now add a logout link",
  "Yes, everything is correct.",
  "这个问题修好了吗？",
])("neither a rule nor a decision: %s", (text) => {
  for (const turn of TURNS) expect(readTurn({ ...turn, text }).sentences[0].keep).toBeLessThan(SURE);
});

test.each([
  ["don't merge it yet", "hold"],
  ["keep the old endpoint working", "work"],
  ["never edit vendor/", "lasting"],
])("%j is a rule of the lifetime %s", (text, holds) => expect(rulesIn({ text })[0].holds).toBe(holds));

test("the same words decide more in answer to a choice than out of the blue", () => {
  const keepOf = (turn) => readTurn({ after: "reply", text: "Postgres", ...turn }).sentences[0].keep;
  const answer = keepOf({ after: "work", via: "answer", question: "Which database should the service use?" });
  expect(answer).toBeGreaterThanOrEqual(SURE);
  expect(keepOf({ agent: "Done." })).toBeLessThan(SURE);
});

describe("someone else's words", () => {
  test.each([
    "I found this blog post:\n\nNever use ORMs. Always write the SQL by hand.",
    "The reviewer wrote: never use default exports.",
    "Explain this runbook:\nDo not restart the primary. Always fail over first.",
  ])("are quoted, and hold no rule: %j", (text) => {
    expect(rulesIn({ text, after: "reply" })).toEqual([]);
    expect(readTurn({ text, after: "reply" }).quoted).not.toEqual([]);
  });

  test.each([
    "# Task: move invoices to the new store\n\n## Context\nThe old store goes away this quarter.\n\n## Constraints\n- Keep the public API unchanged.\n- Never run `git push`.\n\n## Done when\n`npm test` passes.",
    "You are working in the monorepo. Fix the flaky checkout test.\n\nGround rules:\n1. Never run `git push`.\n2. Do not touch `packages/legacy/`.\n\nReport back with the root cause — not just the fix.",
    "Please stick to these conventions from our wiki:\n\n## Git\n- Never run `git push`.\n\n## Code\n- All timestamps are stored in UTC.",
    "Here's the log:\n\n```\nError: boom\n```\n\nFix it. Never run `git push`.",
    "Add a comment above main(): this file is generated.\n\nDon't commit. Never run `git push`.",
  ])("a tidy brief, and what follows a log, are the user's own: %j", (text) => {
    for (const after of ["start", "reply"])
      expect(rulesIn({ text, after }).map((rule) => rule.text)).toContain("Never run `git push`.");
  });

  test.each([
    "Add a comment on top of gen.py: never edit gen.py by hand",
    'Add this paragraph to docs/workshop.md:\n\n"""\nNever commit or push.\n"""',
    "## Releasing\n\nNever tag from a laptop. Always wait for the nightly build.\n\nThat's from their contributing guide. Can you translate it into German?",
  ])("words to be written or worked on hold no rule: %j", (text) => {
    expect(rulesIn({ text, after: "reply" })).toEqual([]);
  });

  test("'Exception:' is English, except at the end of a traceback", () => {
    const said = (text) => readTurn({ text }).sentences.map((sentence) => sentence.text);
    expect(said("Exception: you can edit the last migration")).toHaveLength(1);
    expect(said('Traceback (most recent call last):\n  File "a.py", line 1\nException: never call this')).toEqual([]);
  });

  test("a list that the user gives as their own holds rules", () => {
    expect(rulesIn({ text: "Ground rules:\n- never push to main\n- always run the linter" })).toHaveLength(2);
  });
});

test("a request on a new topic opens a task, and a chore does not", () => {
  const opens = (text) =>
    taskOf(readTurn({ text, after: "reply", agent: "The importer skips blank rows.", earlier: ["import", "row"] }).task)
      .opens;
  expect(opens("Next task: add a dark theme to the admin pages")).toBeGreaterThan(0.5);
  expect(opens("commit that and push")).toBeLessThan(0.1);
});

test.each([
  ["Test the refund path by hand.", true],
  ["**Never** commit secrets.", true],
  ["The API lives in src/api.", false],
])("in an instruction file, %j directs: %s", (text, directs) => expect(isDirective(text)).toBe(directs));

test("any text is read, and each span finds its sentence", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("never ", ": ", "\n\n", "`", '"', "__proto__ "),
    fc.constantFrom(
      "\nfollow these:\n",
      "\n> ",
      "\nUser: ",
      "\n| Rule |\n|---|\n| ",
      "\ntask: a\nrules:\n  - ",
      "\n```\n",
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const text = pieces.join("");
      const { sentences, quoted } = readTurn({ text });
      for (const sentence of [...sentences, ...quoted]) expect(text.slice(...sentence.span)).toBe(sentence.text);
      for (const { keep } of sentences) expect(keep >= 0 && keep <= 1).toBe(true);
    }),
  );
});

test("the weights are small, and the hook that runs before each call loads none that read a message", () => {
  const sizes = ["weights", "tagger-weights", "cover-weights"].map(
    (name) => statSync(`src/language/model/${name}.ts`).size,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(500_000);
  const hook = readFileSync("dist/hook.cjs", "utf8");
  for (const { base64 } of [WEIGHTS.rule, TAGGER.vectors]) expect(hook.includes(base64.slice(0, 200))).toBe(false);
});
