// Finds which of the ledger's rules the user's words end. The fold does this for the rules that it holds, but the
// ledger also has rules that were added by command, pinned, or dropped from the fold for room.
import { endedBy } from "../../guard/ends-rule.js";
import type { Saying } from "../../guard/saying.js";
import { replaces } from "../../language/replaces.js";
import { wording } from "../../language/wording-key.js";
import type { Fold } from "../../record/fold.js";
import type { Quote } from "../../record/record.js";
import { ruleId } from "../entries.js";
import { isLiftable, type RuleInForce } from "./rule.js";

/**
 * Gives a function that finds the words which ended a rule. `heard` has a list for each new message: the sayings before
 * it, and then its own.
 */
export function liftsIn(fold: Fold, heard: readonly (readonly Saying[])[]): (rule: RuleInForce) => Quote | undefined {
  const folded = fold.exact().rules;
  const place = { root: fold.state().sources.at(-1)?.cwd ?? "/" };
  const fresh = new Set(heard.map((sayings) => sayings.at(-1)?.ref));
  const byId = new Map(folded.flatMap((rule) => (rule.liftedBy ? [[ruleId(rule), rule.liftedBy]] : [])));
  const byWording = new Map(folded.map((rule) => [wording(rule.text), rule]));

  function newlyLifted(rule: RuleInForce): Quote | undefined {
    const held = byWording.get(wording(rule.text));
    if (held && (!held.liftedBy || fresh.has(held.liftedBy.ref))) return held.liftedBy;
    for (const sayings of heard) {
      const replacing = rule.kept && sayings.at(-1)?.rules.find(({ text }) => replaces(text, rule.text));
      const text = replacing ? replacing.text : endedBy(rule, sayings, place);
      if (text !== undefined) return { ref: sayings.at(-1)?.ref ?? "", text };
    }
    return undefined;
  }

  return (rule) => (isLiftable(rule) ? (newlyLifted(rule) ?? byId.get(rule.id)) : undefined);
}
