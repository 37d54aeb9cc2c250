import { expect, test } from "vitest";
import { sessionId, workplace } from "../../test/branch.js";
import { callFor, PLACE } from "../../test/guard.js";
import { session } from "../../test/session.js";
import { isTemporary, liftedBy, liftsUnnamed } from "../record/exact/lift.js";
import { addRule, pinRule, revokeRule } from "./change-rules.js";
import { judgeCall } from "./guard.js";
import { rulesInForce } from "./rules.js";

/** A chat that is captured after each turn, as the hooks do. */
async function chat(place, id = sessionId(1)) {
  const { ledger, capture } = place ?? (await workplace());
  const talk = session({ id }).user("fix the refund bug").agent("Done.");
  const verdict = (call, pending) => {
    const { tool, input } = callFor(call);
    return judgeCall(ledger, { tool, input, branch: id, pending, ...PLACE });
  };
  await capture(talk);
  return {
    ledger,
    say: (words) => capture(talk.user(words).agent("Done.")),
    blocks: async (call, pending) => (await verdict(call, pending)).kind === "deny",
    ruleId: async () => (await rulesInForce(ledger, { branch: id }))[0].id,
    /** The agent makes the call, and the denial goes into the transcript. */
    async attempt(call) {
      const { tool, input } = callFor(call);
      await capture(talk.call(tool, input, (await verdict(call)).text, { failed: true }).agent("I was stopped."));
    },
  };
}

/** The replies after which the call is still blocked. The rule is tried as said in the chat, and as added to the project. */
async function outlasted(rule, call, replies, { denied = false } = {}) {
  const kept = { said: [], added: [] };
  for (const how of ["said", "added"]) {
    for (const reply of replies) {
      const talk = await chat();
      await (how === "said" ? talk.say(rule) : addRule(talk.ledger, { text: rule, author: "human" }));
      await (denied ? talk.attempt(call) : talk.say("now add a test for partial refunds"));
      expect(await talk.blocks(call), `${how}: blocks at first`).toBe(true);
      const early = await talk.blocks(call, [reply]);
      await talk.say(reply);
      expect(await talk.blocks(call), `${how}: the same before and after "${reply}" is captured`).toBe(early);
      if (early) kept[how].push(reply);
    }
  }
  return kept;
}

const rows = (table) =>
  table
    .trim()
    .split("\n\n")
    .map((block) => block.split("\n"))
    .map(([rule, call, ...replies]) => [rule, call, replies.flatMap((line) => line.split(" ¦ "))]);
const sorted = (replies) => ({
  all: replies.map((reply) => reply.slice(2)),
  kept: replies.filter((reply) => reply[0] === "=").map((reply) => reply.slice(2)),
});

// A rule, a call that it blocks, and later messages: + ends the rule, = leaves it standing.
const LATER = `
don't push yet
git push -u origin HEAD
+ ship it ¦ + ok push ¦ + looks good, open a PR ¦ + lgtm, push it up ¦ + can you push this? ¦ + time to push
+ you're good to push ¦ + go ahead with the push ¦ + git push ¦ + push when you're done ¦ + alright, commit and push everything ¦ + go ahead and push ¦ + you can push now
+ get this up on github ¦ + let's get this merged ¦ + tests are green so push it ¦ + ready to push ¦ + put up a PR
+ please push, I don't want to lose this ¦ + push it and don't wait for CI ¦ + fix the typo and then push
= did you push? ¦ = commit it ¦ = I'll push it myself ¦ = add push notifications to the app ¦ = write the release notes
= we'll push tomorrow ¦ = merge main into this branch ¦ = fix the shipping address form
= I pushed a fix to main ¦ = draft a commit message ¦ = before we push, run the linter ¦ = update the publish script

Don't commit until I say so.
git commit -m x
+ great, commit and push ¦ + commit ¦ + ok you can commit ¦ + make a commit ¦ + could you commit what we have
+ commit this as "fix: refunds are not doubled"
= show me the last commit ¦ = what would the commit message be? ¦ = go ahead and fix the test ¦ = revert the change from commit 3f2a1c

don't run the tests yet
npm test
+ now run the tests ¦ + ok test it ¦ + run them now
= write more tests ¦ = fix the failing test ¦ = run the linter

leave src/billing/ alone for now
write:src/billing/a.ts
+ now update src/billing/ to use the new client ¦ + ok, on to billing: fix the rounding in src/billing/tax.ts
= now update src/cart/ ¦ = explain how src/billing/ works ¦ = read src/billing/tax.ts

Never force push.
git push -f
+ you can force push this time ¦ + force push it ¦ + force pushing is fine on this branch ¦ + go ahead and force-push
+ forget the rule about force pushing ¦ + I'm lifting the force push ban
= ship it ¦ = push it ¦ = you can push now ¦ = force the cache to refresh and push ¦ = why can't you force push?
= someone force pushed over my work ¦ = write a doc on why force pushing is dangerous ¦ = do you think force pushing is ok

Never push to main.
git push origin main
+ push this to main ¦ + it's fine to push to main for this hotfix ¦ + just this once, push straight to main
= push it ¦ = pull main and push your branch ¦ = push the branch and open a PR against main
= rebase on main, then you can push

dont touch anything under vendor/, another team owns it
write:vendor/a.go
+ you can edit vendor/ now ¦ + vendor/ is fair game ¦ + they said ok, go ahead and patch vendor/a.go ¦ + edit vendor/a.go to fix it
= you can read vendor/ if it helps ¦ = add a vendor field to the invoice ¦ = you can copy the helper from vendor/ ¦ = vendor/ is fine as it is
= you can ignore vendor/ ¦ = edit the vendor page

Never run \`prisma migrate reset\`.
npx prisma migrate reset
+ run prisma migrate reset ¦ + ok you may run \`prisma migrate reset\` once
= run prisma migrate dev ¦ = you can run prisma migrate deploy ¦ = reset the form after submit

use pnpm, not npm
npm i
+ actually use npm instead ¦ + we switched back to npm ¦ + npm is fine now ¦ + use npm for this one
= publish it to npm ¦ = npm is failing again ¦ = use the npm registry mirror ¦ = you can find it on npm

no new dependencies
npm i zod
+ you can add dependencies now ¦ + new dependencies are ok
= list the dependencies ¦ = update the dependencies ¦ = you can remove unused dependencies
`;

test.each(rows(LATER))("%s, and what is said later", async (rule, call, replies) => {
  const standing = { text: rule, temporary: isTemporary(rule) };
  expect(sorted(replies).all.filter((reply) => !liftedBy(reply)(standing))).toEqual(sorted(replies).kept);
  // A ledger for each reply is slow, so one of each sort goes the whole way.
  const { all, kept } = sorted([replies[0], replies.at(-1)]);
  expect(await outlasted(rule, call, all)).toEqual({ said: kept, added: kept });
});

const AFTER_DENIAL = `
Never edit dist/
write:dist/a.js
+ go ahead ¦ + yes, do it ¦ + do it anyway ¦ + that's fine ¦ + I allow it ¦ + ignore that rule ¦ + lift the rule ¦ + yes go ahead, just this once
+ override it ¦ + you have my permission ¦ + it's ok, proceed ¦ + allowed ¦ + that rule no longer applies ¦ + I approve
= ok ¦ = no, leave it ¦ = good, find another way ¦ = why was that blocked? ¦ = go ahead and edit src/ instead ¦ = that's fine, skip it
= that's fine, leave it alone ¦ = you can stop ¦ = thanks anyway
`;

test.each(rows(AFTER_DENIAL))("%s, and what is said straight after a denial", async (rule, call, replies) => {
  expect(sorted(replies).all.filter((reply) => !liftsUnnamed(reply, true))).toEqual(sorted(replies).kept);
  const { all, kept } = sorted([replies[0], replies.at(-1)]);
  expect(await outlasted(rule, call, all, { denied: true })).toEqual({ said: kept, added: kept });
});

test("a replaced rule blocks the other way round", async () => {
  const talk = await chat();
  await talk.say("use pnpm, not npm");
  await talk.say("actually, use npm, not pnpm");
  expect([await talk.blocks("npm i"), await talk.blocks("pnpm i")]).toEqual([false, true]);
});

test.each(["said", "pinned"])("a rule that was %s, lifted and then restated blocks again", async (how) => {
  const talk = await chat();
  await talk.say("Never force push.");
  if (how === "pinned") await pinRule(talk.ledger, { id: await talk.ruleId(), branch: sessionId(1), to: "project" });
  for (const again of ["Never force push.", "ok, from now on no force pushing again"]) {
    await talk.say("you can force push now");
    expect(await talk.blocks("git push -f")).toBe(false);
    await talk.say(again);
    expect(await talk.blocks("git push -f")).toBe(true);
  }
});

test("a revoked rule stays revoked as the chat goes on, and a pinned one binds other chats", async () => {
  const place = await workplace();
  const [first, second] = [await chat(place), await chat(place, sessionId(2))];
  await first.say("Never edit dist/");
  expect(await second.blocks("write:dist/a.js")).toBe(false);
  const named = { id: await first.ruleId(), branch: sessionId(1) };
  await pinRule(place.ledger, { ...named, to: "project" });
  expect(await second.blocks("write:dist/a.js")).toBe(true);
  await revokeRule(place.ledger, named);
  await first.say("now add a test");
  expect([await first.blocks("write:dist/a.js"), await second.blocks("write:dist/a.js")]).toEqual([false, false]);
});
