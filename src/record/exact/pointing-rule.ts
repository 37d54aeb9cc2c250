import { type PastCall, pointedAt } from "../../guard/pointed-at.js";
import { pointingIn } from "../../language/grammar/complaints.js";
import { readRule } from "../../language/grammar/read-rule.js";
import { SURE } from "../../language/read-turn.js";
import { overlap, type Sentence } from "../../language/sentences.js";
import { detach } from "../../text/cut.js";
import type { Assertions } from "./utterance.js";

/** A message that objects to a call says so near its start. */
const MOST_SENTENCES = 5;

/** A message's rules, with the one that forbids a call of the agent's by pointing at it: "never run that again". */
export function withPointingRule(
  rules: Assertions["rules"],
  sentences: readonly Sentence[],
  calls: readonly PastCall[],
): readonly (Assertions["rules"][number] & { readonly about?: PastCall })[] {
  for (const { text, span } of calls.length > 0 ? sentences.slice(0, MOST_SENTENCES) : []) {
    const pointing = pointingIn(text);
    const about = pointing && pointedAt(pointing, calls);
    const known = rules.find((rule) => overlap(rule.span, span));
    // The words around it may have named the call already.
    if (
      !about ||
      readRule(known?.text ?? text).bans.some(
        ({ tentative, guessed, force }) => !tentative && !guessed && force !== "advises",
      )
    )
      continue;
    const rule = known ?? ({ text: detach(text), span, strength: SURE, holds: "work" } as const);
    return [...rules.filter((other) => other !== known), { ...rule, about }];
  }
  return rules;
}
