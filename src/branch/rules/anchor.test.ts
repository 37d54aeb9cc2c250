import { expect, test } from "vitest";
import { anchorRules, rulesText } from "./anchor.js";

const rule = (id, text, more) => ({ id, text, scope: "project", author: "human", strength: 1, ...more });
const RULES = [
  rule("global", "Always use British spelling."),
  rule("path", "Never edit files in db/migrations/ by hand."),
  rule("glob", "Do not change *.lock files."),
  rule("command", "Never run `terraform apply` without a plan."),
  rule("topic", "Amounts are whole cents.", { topics: ["payments"] }),
  rule("own", "Leave docs/ alone.", { scope: "branch" }),
];

test.each([
  [{ text: "fix the login page" }, []],
  [{ paths: ["/shop/db/migrations/001.sql"] }, ["path"]],
  [{ text: "bump the version in web/yarn.lock." }, ["glob"]],
  [{ commands: ["cd infra && terraform apply -auto-approve"] }, ["command"]],
  [{ text: "why does this payment fail?" }, ["topic"]],
  [{ text: "add a migration for the new column" }, ["path"]],
])("%o brings the global rules and %o", (focus, linked) => {
  expect(anchorRules(RULES, focus).map(({ id }) => id)).toEqual(["global", "own", ...linked]);
});

test("rules that do not fit are counted, and the weakest go first", () => {
  const rules = [rule("a", `Maybe ${"é".repeat(100)}`, { strength: 0.4 }), rule("b", `Never\n## ${"é".repeat(100)}`)];
  const text = rulesText(rules, { maxBytes: 400 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(400);
  expect(text).toMatch(/> Never\n> ## é+\n\n1 more did not fit/);
  expect(rulesText([])).toBe("");
});
