import { expect, test } from "vitest";
import { lastingPart, statesLastingRule } from "./lasting-part.js";

const lines = (text) => text.trim().split("\n");
const partOf = (text, message) => lastingPart({ text, holds: "work" }, message);

test.each(
  lines(`
hey, don't amend commits, it confuses the reviewers
no pushing without my approval
do not commit the NOTES.md file
commit messages should stay under 60 characters
next time, open a draft first
whenever you change the schema, update the diagram
we use biome here, not eslint
don't edit api/gen/, it is generated
start method names with x_
from now on use pnpm
`),
)("%j is for later sessions", (rule) => expect(partOf(rule)).toBe(rule));

test.each(
  lines(`
yes but don't commit
don't touch src/cart.ts
don't run the e2e tests, too slow
don't restart the importer
do not stash anything, just read the files
for this ticket, never use the cache
fix the lint errors in this repo
keep the old endpoint working
always do it that way
I didn't ask you to push
maybe we should always use tabs
the job always fails on Mondays
`),
)("%j is not", (rule) => expect(partOf(rule)).toBeUndefined());

test("the jobs in a rule's sentence are left behind, and its conditions are not", () => {
  expect(partOf("add the flag, and never force push, now run the tests")).toBe("never force push");
  expect(partOf("if CI is red, never merge to main")).toBe("if CI is red, never merge to main");
});

test("another sentence can limit a rule to its session", () =>
  expect(partOf("Never force push.", ["Never force push.", "That is just for today."])).toBeUndefined());

test("an order that says that it lasts is a rule, and an account is none", () => {
  const said = ["Always check the licence of a package.", "It always checks the licence.", "Never mind the licence."];
  expect(said.map(statesLastingRule)).toEqual([true, false, false]);
});

test("a limit on one ban of a message leaves its other ban lasting", () => {
  const [lasting, passing] = ["Never force push.", "Also, just for this task, stay out of docs/."];
  expect([lasting, passing].map((rule) => partOf(rule, [lasting, passing]))).toEqual([lasting, undefined]);
});
