import { expect, test } from "vitest";
import { sessionId, workplace } from "../../test/branch.js";
import { callFor, PLACE } from "../../test/guard.js";
import { session } from "../../test/session.js";
import { judgeCall } from "./guard/judge-call.js";
import { pinRule, revokeRule } from "./rules/change-rules.js";
import { rulesInForce } from "./rules/rules-in-force.js";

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
  };
}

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
