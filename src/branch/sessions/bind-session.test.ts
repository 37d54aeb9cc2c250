import { expect, test } from "vitest";
import { sessionId, workplace } from "../../../test/branch.js";
import { session } from "../../../test/session.js";
import { captureEvents } from "../capture/capture.js";
import { revokeRule } from "../rules/change-rules.js";
import { releaseBranch } from "./bind-session.js";
import { unfinishedWork } from "./find-branch.js";

const VENDOR = "Never edit anything under vendor/.";
const [A, B] = [sessionId(1), sessionId(2)];
const first = () => session({ id: A }).user(`Fix the double charge in refunds. ${VENDOR}`).edit("src/refunds.ts");
const claim = (ledger, session) =>
  ledger.as({ kind: "tool", id: "t", session }).propose({
    id: `from-${session}`,
    branch: A,
    operations: [{ op: "put", id: `seen-${session}`, kind: "fact", text: "The retry charges twice." }],
  });

test("a compaction keeps the branch, and a fresh start makes a new one", async () => {
  const { capture, rules } = await workplace();
  const made = first();
  await capture(made);
  expect((await capture(made.compact("Refunds are being fixed.").user("go on"))).branch).toBe(A);
  expect((await capture(session({ id: B }).user("Update the changelog"))).branch).toBe(B);
  expect([await rules(A), await rules(B)]).toEqual([[VENDOR], []]);
});

test("a session that opens with a handoff continues its branch, and the old agent is refused", async () => {
  const { ledger, capture, rules, handoff } = await workplace();
  await capture(first());
  const opening = await handoff(A);
  await releaseBranch(ledger, A);
  expect((await claim(ledger, A)).check).toBe("writer");
  expect((await capture(session({ id: B }).user(opening).agent("Continuing."))).branch).toBe(A);
  expect((await claim(ledger, B)).disposition).toBe("commit");
  expect(await rules(A)).toEqual([VENDOR]);
});

test("a handoff that comes later, or from a ledger that is not this one, continues nothing", async () => {
  const [here, there] = [await workplace(), await workplace()];
  await here.capture(first());
  const opening = await here.handoff(A);
  expect((await here.capture(session({ id: B }).user("Review this note").agent("Send it.").user(opening))).branch).toBe(
    B,
  );
  expect((await there.capture(session({ id: B }).user(opening))).branch).toBe(B);
  expect(await there.rules(B)).toEqual([VENDOR]);
});

test("a session that opens with an accepted plan continues the branch that planned it", async () => {
  const { capture, rules } = await workplace();
  const plan = "# Key charges on the refund id\n\n1. Add refundKeyFor\n2. Use it in the retry";
  await capture(first().reject("ExitPlanMode", { plan }));
  await capture(
    session({ id: sessionId(3) })
      .user("Unrelated work")
      .agent("Key charges on the refund id, you say?"),
  );
  const next = session({ id: B }).user(`Implement the following plan:\n\n${plan}`, { planContent: plan });
  expect((await capture(next)).branch).toBe(A);
  expect(await rules(A)).toContain(VENDOR);
});

test("a fenced session's agent is still archived, and its user's next message forks the branch, once", async () => {
  const { ledger, capture, rules, handoff } = await workplace();
  const old = first();
  await capture(old);
  await capture(session({ id: B }).user("continue 11111111"), { branch: A });
  expect(await capture(old.agent("A late thought."))).toMatchObject({ branch: A, added: 1 });
  const forked = await capture(old.user("Never use lodash."));
  expect(forked.forkedFrom).toBe(A);
  expect([await rules(A), await rules(forked.branch)]).toEqual([[VENDOR], [VENDOR, "Never use lodash."]]);
  expect(await handoff(forked.branch)).toContain("src/refunds.ts");
  const later = await capture(old.agent("Fine.").user("and the docs"), { branch: A });
  expect([later.branch, later.forkedFrom]).toEqual([forked.branch, undefined]);
  expect((await ledger.verify()).ok).toBe(true);
});

test("a handoff continues the branch that wrote it, not the one that its work began on", async () => {
  const { capture, handoff } = await workplace();
  const taken = session({ id: B }).user("continue 11111111").agent("Continuing.");
  await capture(first());
  await capture(taken, { branch: A });
  await capture(session({ id: sessionId(3) }).user("continue 22222222"), { branch: A });
  const forked = await capture(taken.user("Never use lodash."));
  expect(forked.branch).not.toBe(A);
  expect((await capture(session({ id: sessionId(4) }).user(await handoff(forked.branch)))).branch).toBe(forked.branch);
});

test("a session that has begun can be moved to the work that the user names", async () => {
  const { capture, handoff } = await workplace();
  await capture(first());
  const fresh = session({ id: B }).user("hello").agent("Hello.");
  await capture(fresh);
  expect((await capture(fresh.user("Never use lodash."), { branch: A })).branch).toBe(A);
  expect(await handoff(A)).toMatch(/22222222[\s\S]*Never use lodash\. \[3\]/);
});

const opened = (id, more) => ({
  kind: "session",
  author: "host",
  ref: `${id}:0`,
  session: id,
  format: "codex",
  ...more,
});
const said = (ref, text, author = "human") => ({ kind: "message", author, ref, text });

test("a host's fork repeats its parent's words without doubling a rule or reviving a revoked one", async () => {
  const { ledger, rules } = await workplace();
  const words = [VENDOR, "Never use lodash."];
  const { newRules } = await captureEvents(ledger, [opened("p"), ...words.map((text, i) => said(`p:${i + 1}`, text))]);
  await revokeRule(ledger, { id: newRules[1].id });
  const copy = [...words, "Don't push yet."].map((text, i) => said(`f:${i + 2}`, text));
  await captureEvents(ledger, [opened("f", { forkedFrom: "p" }), ...copy]);
  expect((await ledger.entries({ branch: "f", kinds: ["rule"] })).map(({ text }) => text)).toEqual([
    VENDOR,
    "Don't push yet.",
  ]);
  await captureEvents(ledger, [said("f:5", "You can edit vendor/ now.")]);
  expect([await rules("p"), await rules("f")]).toEqual([[VENDOR], ["Don't push yet."]]);
});

test("a subagent's session joins its parent's branch, and is searchable without changing the handoff", async () => {
  const { ledger, capture, handoff } = await workplace();
  await capture(first());
  const before = await handoff(A);
  const events = [
    opened("sub", { parent: A }),
    said("sub:1", "Find the callers", "host"),
    said("sub:2", "Only checkout calls it.", "agent"),
  ];
  expect((await captureEvents(ledger, events)).branch).toBe(A);
  expect(await handoff(A)).toBe(before);
  expect(await ledger.archive.search({ query: "checkout", branch: A })).toHaveLength(1);
  const alone = await workplace();
  await captureEvents(alone.ledger, events);
  expect(await alone.handoff("sub")).toContain("Codex session sub");
});

test("a fresh session hears of unfinished work, and not of finished work or its own", async () => {
  const { ledger, capture } = await workplace();
  const made = first();
  await capture(made);
  expect(await unfinishedWork(ledger)).toMatch(/Fix the double charge.*`continue 11111111`/);
  expect(await unfinishedWork(ledger, { except: A })).toBeUndefined();
  await capture(made.run("npm test").agent("Fixed, and the tests pass."));
  expect(await unfinishedWork(ledger)).toBeUndefined();
});

test("a session cannot pin its rules by taking the name of the project's branch", async () => {
  const { ledger, rules } = await workplace();
  const { newRules } = await captureEvents(ledger, [said("@project:1", VENDOR)]);
  expect([newRules.length, await rules(undefined)]).toEqual([1, []]);
});

test("a session that only spoke of rules has no unfinished work", async () => {
  const { ledger, capture } = await workplace();
  const made = session({ id: A }).user("From now on never touch docs/api/.");
  await capture(made);
  expect(await unfinishedWork(ledger)).toBeUndefined();
  await capture(made.agent("Noted.").user("forget the rule about docs/api"));
  expect(await unfinishedWork(ledger)).toBeUndefined();
});
