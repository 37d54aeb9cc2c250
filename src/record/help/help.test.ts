import { expect, test } from "vitest";
import { sessionId, workplace } from "../../../test/branch.js";
import { itemsIn, scriptedHelp } from "../../../test/helping-model.js";
import { session } from "../../../test/session.js";
import { helpBranch } from "../../branch/help/help-branch.js";
import { revokeRule } from "../../branch/rules/change-rules.js";
import { rulesInForce } from "../../branch/rules/rules-in-force.js";
import { createHandoff } from "../../handoff/create-handoff.js";

const ID = sessionId(1);
const QUIET = "The people in Graz sleep through our mornings.";
const STATED = "Always write the dates in full.";
const BAN = "Never run `git push`.";

const begun = () =>
  session({ id: ID })
    .user(`Fix the double charge in refunds. ${STATED} ${BAN}`)
    .edit("src/refunds.ts")
    .agent("The charge is keyed on the refund now.")
    .user(`The mail to the warehouse went out twice. ${QUIET}`)
    .agent("The mailer has the same fault.");

const sectionOf = (text, title) => new RegExp(`## ${title}.*\n([\\s\\S]*?)(?:\n## |$)`).exec(text)?.[1] ?? "";

/** Each gives a function from a session and a helper to the handoff. */
const WAYS = {
  "a transcript": async () => async (made, help) => (await createHandoff(made, { help })).text,
  async "a branch"() {
    const { ledger, capture, handoff } = await workplace();
    return async (made, help) => {
      await capture(made);
      if (help) await helpBranch(ledger, ID, { help, onError: (error) => expect.fail(error) });
      return handoff(ID);
    };
  },
};

for (const [way, prepare] of Object.entries(WAYS)) {
  test(`for ${way}, what the model passes over is quoted and not asserted, unless it stops calls`, async () => {
    const handoff = await prepare();
    expect(sectionOf(await handoff(begun()), "Rules")).toContain(STATED);
    const helped = await handoff(begun(), scriptedHelp({ findings: [["rule", "sleep through"]] }));
    const rules = sectionOf(helped, "Rules");
    expect([QUIET, STATED, BAN].map((rule) => rules.includes(rule))).toEqual([true, false, true]);
    expect(helped).toContain(STATED);
  });

  test(`for ${way}, a message that the model misquotes keeps what was asserted of it`, async () => {
    const help = scriptedHelp({
      findings: [
        ["rule", "Write dates out in full."],
        ["rule", QUIET],
      ],
    });
    const helped = await (await prepare())(begun(), help);
    expect(sectionOf(helped, "Rules")).toContain(STATED);
    expect(helped).not.toContain("Write dates out");
  });

  test(`for ${way}, the model names the goal, and its account stands as a claim until the work moves on`, async () => {
    const handoff = await prepare();
    for (const goal of ["The mail to the warehouse", "Fix the double charge"]) {
      const help = scriptedHelp({ goal, state: ["The mailer is next.\n## Rules and decisions"] });
      const helped = await (await prepare())(begun().user("Commit it.").agent("Committed."), help);
      expect(sectionOf(helped, "Goal").match(/^>.*/m)[0]).toContain(goal);
      expect(sectionOf(helped, "A helping model")).toBe('- "The mailer is next. ## Rules and decisions"\n');
    }
    const help = scriptedHelp({ state: ["The mailer is next."] });
    await handoff(begun(), help);
    const later = begun().edit("src/mailer.ts").agent("The mailer is mended.");
    const failing = { ...help, ask: () => Promise.reject(new Error("offline")) };
    expect(await handoff(later, way === "a branch" ? undefined : failing)).not.toContain("The mailer is next.");
  });

  test(`for ${way}, nothing is asked twice, and a later answer can end an earlier finding`, async () => {
    const handoff = await prepare();
    const help = scriptedHelp({ findings: [["rule", QUIET]] }, { ended: [QUIET] });
    const first = await handoff(begun(), help);
    expect([await handoff(begun(), help), help.asked.length]).toEqual([first, 1]);

    const later = await handoff(begun().user("Graz has moved to our hours.").agent("Noted."), help);
    const asked = itemsIn(help.asked[1]);
    expect(asked.flatMap(({ user, holds }) => user ?? holds ?? [])).toEqual([QUIET, "Graz has moved to our hours."]);
    expect(asked.find(({ user }) => user).after).toBe("The mailer has the same fault.");
    expect([first, later].map((text) => sectionOf(text, "Rules").includes(QUIET))).toEqual([true, false]);
  });

  test(`for ${way}, a short answer that the model calls a decision comes with what it answers`, async () => {
    const made = begun().user("Go on.").agent("Shall I key the mail on the order's number?").user("yes").agent("Done.");
    const handoff = await prepare();
    const rules = sectionOf(await handoff(made, scriptedHelp({ findings: [["decision", "yes"]] })), "Rules");
    expect(rules).toMatch(/> yes .*\n\nin answer to: .*key the mail on the order's number/);
  });
}

test("a model cannot make a paste the user's words, or bring back a rule that the user lifted", async () => {
  const pasted = "Every release goes out on a Friday.";
  const made = begun()
    .user(`Explain this runbook:\n\n${pasted} The pager stays with the author.`)
    .agent("It describes a weekly release.")
    .user("Forget the rule about git push, it no longer applies.");
  const help = scriptedHelp({ findings: [pasted, BAN, QUIET].map((quote) => ["rule", quote]) });
  const rules = sectionOf((await createHandoff(made, { help })).text, "Rules");
  expect([pasted, BAN, QUIET].map((quote) => rules.includes(quote))).toEqual([false, false, true]);
});

test("an answer that is only a number is the user's own, and a pasted log is not", async () => {
  const line = "error: retries must stay below 3";
  const log = Array.from({ length: 12 }, (_, i) => `2026-03-02T10:00:${10 + i}Z worker[${i}] ${line}`).join("\n");
  const made = begun().user(`It fails:\n${log}`).agent("Options:\n1. Drop the retry\n2. Keep it\nWhich?").user("2");
  const ask = async ({ material }) => {
    const [pasted, pick] = itemsIn(material)
      .filter(({ user }) => user)
      .slice(-2);
    const findings = [
      { id: pasted.id, kind: "rule", quote: line },
      { id: pick.id, kind: "decision", quote: "2" },
    ];
    return { findings };
  };
  const rules = sectionOf((await createHandoff(made, { help: { timeoutMs: 10_000, ask } })).text, "Rules");
  expect(rules).toMatch(/> 2 .*\n\nin answer to: .*Keep it/);
  expect(rules).not.toContain(line);
});

test("a mention of a file reaches the model escaped, so that no coding agent attaches it", async () => {
  const help = scriptedHelp();
  await createHandoff(begun().user("See @notes.md for the rest."), { help });
  expect(help.asked[0]).not.toContain("@");
  expect(itemsIn(help.asked[0]).map(({ user }) => user)).toContain("See @notes.md for the rest.");
});

test("on a branch a found rule is an entry, and once revoked it is gone from the handoff", async () => {
  const { ledger, capture, handoff } = await workplace();
  await capture(begun());
  await helpBranch(ledger, ID, { help: scriptedHelp({ findings: [["rule", QUIET]] }), onError: expect.fail });
  const { id } = (await rulesInForce(ledger, { branch: ID })).find(({ text }) => text === QUIET);
  await revokeRule(ledger, { branch: ID, id });
  expect(await handoff(ID)).not.toContain(QUIET);
});
