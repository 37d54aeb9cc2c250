// The application's own rules, from its system prompt. There are many, so only those that bear on the request get room.

import { coverage, topicWords } from "../../language/words.js";
import type { WorkRecord } from "../../record/record.js";
import { inQuotes } from "../../text/markdown.js";
import { ruleName } from "../item-names.js";
import type { Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";

/** Offers the rules that share the request's words, and the strong ones that stand under no topic of their own. */
export function addOperatorRules(page: Page, record: WorkRecord): void {
  const rules = record.exact.rules.filter(({ author }) => author === "operator");
  const { goal, request, effects, lastStep } = record.resume;
  const recent = record.exact.said.slice(-4).flatMap(({ passages }) => passages);
  const asked = new Set(
    topicWords(
      [
        goal?.text,
        ...recent,
        ...(request?.passages ?? []),
        lastStep?.text,
        ...effects.slice(-2).map(({ key }) => key.split("(")[0]),
      ].join(" "),
    ),
  );
  const wordsOf = rules.map((rule) => topicWords(`${rule.topic ?? ""} ${rule.text}`));
  // A word that most rules have tells none of them apart.
  const rarity = (word: string): number =>
    Math.log(1 + rules.length / wordsOf.filter((words) => words.includes(word)).length);
  const scores = wordsOf.map(
    (words) =>
      words.filter((word) => asked.has(word)).reduce((sum, word) => sum + rarity(word), 0) /
      Math.sqrt(words.length + 4),
  );
  const best = Math.max(...scores, 1e-9);
  const share = shareOf("operator");
  rules.forEach((rule, i) => {
    const general = rule.topic === rules[0]?.topic;
    const bearing = (scores[i] ?? 0) / best + 0.25 * coverage(topicWords(rule.topic ?? ""), asked);
    const worth = Math.max(bearing, general ? 0.9 : 0) * (0.3 + 0.7 * rule.strength);
    const priority = worth < 0.3 ? PRIORITY.unasked : PRIORITY.operatorRule - 25 + 30 * worth;
    page.add({
      section: "operator",
      priority,
      share,
      text: page.bullet({ ref: rule.ref, text: inQuotes(rule.text) }),
      covers: [ruleName(rule)],
    });
  });
}
