import { expect, test } from "vitest";
import { RULE_STRENGTH, ruleStrength } from "./rule-strength.js";

// These sentences are model-written for this test.
const RULES = [
  "never rebase a branch that has been reviewed",
  "please don't reformat files you aren't changing",
  "Could you stop rewriting my comments?",
  "we use vitest, not jest",
  "Dates are always ISO 8601.",
  "keep the old endpoint around for the mobile app",
  "the build must work offline",
  "I'd rather have small commits than one big one",
  "check with me before you email a customer",
  "no mocks in the billing tests",
  "generated/ is read-only",
  "Invoices may not leave this network.",
  "Don't bother me with typos in the drafts.",
  "this project doesn't use an ORM",
  "we're not migrating the mailer this month",
  "we don't use bower anymore",
  "we no longer use grunt, the scripts are in package.json",
  "i told you not to edit the snapshots",
  "change of plan: use deno, not bun",
  "if we reconnect, the listeners should still be there, no?",
  "Verwende niemals sudo auf diesem Rechner.",
  "Ne modifie jamais le dossier de migrations.",
  "No toques la configuración de producción.",
  "Никогда не удаляй ветки без спроса.",
  "以后所有注释都用中文。",
  "本番のデータベースには触らないでください。",
  "운영 서버는 건드리지 마세요.",
];
const PASSING = [
  "fix the failing test",
  "why is the build so slow?",
  "looks good",
  "i don't understand what this error means",
  "don't worry about it",
  "the button doesn't work on my phone",
  "now add a logout link",
  "We should rename it to something shorter.",
  "can you check whether the readme is current",
  "no, the other file",
  "No duplicates found.",
  "Yes, everything is correct.",
  "I remember there being two ports.",
  "the cache may not be warm",
  "Max memory: 22.1 GB.",
  "这个问题修好了吗？",
];

test.each(RULES)("a rule: %s", (text) => expect(ruleStrength(text)).toBeGreaterThanOrEqual(RULE_STRENGTH));

test.each(PASSING)("no rule: %s", (text) => expect(ruleStrength(text)).toBeLessThan(RULE_STRENGTH));

test("a plain statement about the setting ranks above a request and a question", () => {
  const statement = ruleStrength("The printer driver lacks duplex support.");
  expect(statement).toBeGreaterThan(ruleStrength("Update the printer driver."));
  expect(statement).toBeGreaterThan(ruleStrength("Does the printer driver support duplex?"));
});
