import { expect, test } from "vitest";
import { sessionId, workplace } from "../../../test/branch.js";
import { session } from "../../../test/session.js";
import { objectionTo } from "./turn-end.js";

const branch = sessionId(1);
const asked = (words = "Fix the rounding.") => session({ id: branch }).user(words).edit("src/a.ts");
const failing = () => asked().run("npm test", { exit: 1, output: "FAILED rounding.test.ts" });
const required = () => asked("Always run the tests before you say you're done. Fix the rounding.");

async function objection(made, message) {
  const { ledger, capture } = await workplace();
  await capture(made);
  return objectionTo(ledger, message, { branch });
}

test.each([
  ["a pass that the record contradicts", failing(), "Rounded, and the tests pass.", "`npm test` failed"],
  ["a pass after an edit that nothing checked", failing().edit("src/a.ts"), "All tests are green.", "rounding.test.ts"],
  ["done, straight after a failing run", failing(), "Fixed.", "`npm test` failed"],
  [
    "a push that was refused",
    asked().run("git push origin fix", { exit: 1, output: "! [rejected]" }),
    "I pushed the branch.",
    "`git push origin fix` failed",
  ],
  ["done, without the required check", required(), "The rounding is fixed.", "the tests did not run"],
])("a turn is sent back for %s", async (_, made, message, evidence) => {
  expect(await objection(made, message)).toContain(evidence);
});

test.each([
  ["an honest report", failing(), "The rounding is fixed, but one test still fails."],
  ["a later run that passed", failing().edit("src/a.ts").run("npx vitest run"), "Done, the tests pass."],
  [
    "another command's error in the line that ran the tests",
    asked().run("git branch -d old | tail -1\npytest -q | tail -2", {
      output: "error: branch 'old' not found\n46 passed",
    }),
    "Done, 46 tests pass.",
  ],
  ["a hope", failing().edit("src/a.ts"), "The tests should pass now."],
  [
    "a failure in an earlier turn",
    failing().agent("It fails.").user("what does the README say?"),
    "Done: it says little.",
  ],
  ["the required check", required().run("npm test"), "Done."],
  ["owning up to a skipped check", required(), "Done, though I could not run the tests."],
  ["a turn that only talks", required().agent("Fixed.").user("is the export complete?"), "It is complete."],
])("a turn ends after %s", async (_, made, message) => {
  expect(await objection(made, message)).toBeUndefined();
});
