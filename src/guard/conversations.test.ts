import { expect, test } from "vitest";
import { callFor, PLACE } from "../../test/guard.js";
import { session } from "../../test/session.js";
import { createFold } from "../record/fold.js";
import { readTranscript } from "../transcript/read.js";
import { compileRule } from "./compile.js";
import { judge } from "./judge.js";
import { subjectsOf } from "./subjects.js";

async function blocksAfter(turns, call) {
  const talk = turns.reduce((so, turn) => so.user(turn).agent("Done."), session().user("fix the refund bug"));
  const fold = createFold();
  for await (const events of readTranscript(talk)) for (const event of events) fold.add(event);
  const inForce = fold.exact().rules.filter((rule) => !rule.liftedBy);
  const checks = inForce.flatMap(({ ref, text, strength }) => compileRule({ id: ref, text, strength }));
  return judge(checks, callFor(call), PLACE).kind === "deny";
}

test.each([
  ["don't push yet", "ship it", "git push"],
  ["don't push yet", "ok push", "git push"],
  ["don't push yet", "looks good, open a PR", "git push -u origin HEAD"],
  ["Don't commit until I say so.", "great, commit and push", "git commit -m x"],
  ["hold off on committing for now", "can you commit this?", "git commit -m x"],
  ["don't run the tests yet", "now run the tests", "npm test"],
  ["Never force push.", "you can force push this time", "git push -f"],
  ["Never edit dist/", "it's ok to edit dist/ now", "write:dist/a.js"],
  ["use pnpm, not npm", "actually use npm instead", "npm i"],
])("%s gives way to: %s", async (rule, later, call) => {
  expect(await blocksAfter([rule], call)).toBe(true);
  expect(await blocksAfter([rule, later], call)).toBe(false);
});

test.each([
  ["don't push yet", "add a test for partial refunds", "git push"],
  ["don't push yet", "did you push?", "git push"],
  ["don't push yet", "commit it", "git push"],
  ["don't push yet", "I'll push it myself", "git push"],
  ["Never force push.", "ship it", "git push -f"],
  ["Never push to main.", "push it", "git push origin main"],
  ["Never edit dist/", "you can read dist/ if it helps", "write:dist/a.js"],
])("%s outlasts: %s", async (rule, later, call) => expect(await blocksAfter([rule, later], call)).toBe(true));

test("a rule's subjects are its paths, commands and topics", () => {
  expect(subjectsOf("Run `make lint` before you commit changes to src/billing/")).toEqual({
    paths: ["src/billing/"],
    commands: ["make lint", "git commit"],
    topics: expect.arrayContaining(["lint"]),
  });
});
