import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { verdictOn } from "../../test/guard.js";
import { compileRule, describeBlocks } from "./compile.js";

const OUTCOMES = { x: ["deny"], "~": ["remind"], ".": ["allow", "remind"] };
const cases = readFileSync(new URL("./fixtures/rules.txt", import.meta.url), "utf8")
  .trim()
  .split("\n\n")
  .filter((block) => !block.startsWith("#"))
  .map((block) => block.split("\n"));

test.each(cases)("%s", (rule, ...lines) => {
  const wrong = lines.flatMap((line) =>
    line
      .slice(2)
      .split(" ¦ ")
      .map((call) => ({ call, kind: verdictOn(rule, call).kind }))
      .filter(({ kind }) => !OUTCOMES[line[0]].includes(kind))
      .map(({ call, kind }) => `${call}: ${kind}`),
  );
  expect(wrong).toEqual([]);
});

const blocks = (text, strength) => describeBlocks(compileRule({ id: "r1", text, strength }));

test("the user is told what a rule blocks, and nothing when it only reminds", () => {
  expect(blocks("Never force push or edit dist/")).toBe("force pushes; changing dist/");
  expect(blocks("Don't push on Fridays")).toBeUndefined();
  expect(blocks("Use tabs, not spaces")).toBeUndefined();
});

test("a weak rule does not block", () => {
  expect([blocks("don't push", 0.9), blocks("don't push", 0.3)]).toEqual(["`git push`", undefined]);
});

test("a heading that forbids governs its list", () => {
  expect(blocks("Never:\n- run `make clean`\n- edit dist/")).toBe("`make clean`; changing dist/");
});

test("any text compiles to checks that survive JSON", () => {
  const words =
    "never|don't|use|not|or|and|,|edit|push|to|main|`|\"|a/|*.{|[|(|\\|npm|-f|except|run|.|\n|⟦9⟧|不要".split("|");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 14, size: "max" }), (picked) => {
      const checks = compileRule({ id: "r1", text: picked.join(" ") });
      expect(JSON.parse(JSON.stringify(checks))).toEqual(checks);
      expect(verdictOn(picked.join(" "), "touch unrelated").kind).not.toBe("deny");
    }),
    { numRuns: 500 },
  );
});

test("a ban on /tmp spares a project that is there", () => {
  const kindOf = (call) => verdictOn("don't write to /tmp", call, { root: "/tmp/shop" }).kind;
  expect([kindOf("write:src/a.ts"), kindOf("write:/tmp/a.ts")]).toEqual(["allow", "deny"]);
});
