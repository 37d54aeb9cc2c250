import { expect, test } from "vitest";
import { session } from "../../test/session.js";
import { createHandoff } from "./create-handoff.js";
import { planBudget } from "./plan-budget.js";
import { loadTokenCounter } from "./tokens.js";
import { writeHandoff } from "./write-handoff.js";

const countTokens = await loadTokenCounter();
const RULE = "Never touch anything under vendor/, another team owns it.";
const PARTS =
  "invoice basket coupon search wishlist catalogue receipt warehouse courier banner newsletter sitemap".split(" ");
const messageOn = (part) =>
  `the ${part} page looked odd on my tablet this morning, the heading overlaps the first row of it`;

const work = session().user(RULE).agent("Understood.");
for (const part of PARTS) work.user(messageOn(part)).edit(`/shop/${part}.css`).agent("Done.");
work.user("now tidy the changelog").read("/shop/CHANGELOG.md");
const { record } = await createHandoff(work);
// Whatever the model makes of them, each message is just worth quoting here, and a later one more so.
for (const [i, said] of record.exact.said.entries()) for (const keep of said.keeps) keep.score = 0.065 + i / 1000;
const textAt = (budget, task) => writeHandoff(record, { budget, for: task, countTokens }).text;

test("the budget for the exact bucket holds all of it, and one token fewer does not", () => {
  const { smallest } = planBudget(record, { countTokens });
  const holdsAll = (text) => [RULE, ...PARTS.map(messageOn)].every((words) => text.includes(words));
  expect([holdsAll(textAt(smallest.exact)), holdsAll(textAt(smallest.exact - 1))]).toEqual([true, false]);
  expect(textAt(smallest.rules)).toContain(RULE);
  expect(() => textAt(smallest.handoff - 1)).toThrow("cannot hold");
});

test("the steps run from the barest handoff to the fullest", () => {
  const { steps, offered } = planBudget(record, { countTokens });
  expect(offered.messages).toBe(PARTS.length + 2);
  expect(steps[0].held.messages).toBeLessThan(4);
  expect(steps.at(-1).held).toEqual(offered);
  for (const { budget, tokens } of steps) expect(tokens).toBeLessThanOrEqual(budget);
});

test("knowing the task holds an old message about it in fewer tokens", () => {
  const { knowing, notKnowing } = planBudget(record, { for: "basket", countTokens }).writeFirst;
  expect(textAt(knowing, "basket")).toContain(messageOn("basket"));
  expect(textAt(knowing)).not.toContain(messageOn("basket"));
  expect(textAt(notKnowing)).toContain(messageOn("basket"));
  expect(planBudget(record, { for: "quantum gravity", countTokens }).writeFirst).toBeUndefined();
});
