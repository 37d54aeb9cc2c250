import { endedBy } from "../../guard/ends-rule.js";
import type { Saying } from "../../guard/saying.js";
import { findBans, guessesIn, stopsCalls } from "../../language/grammar/find-bans.js";
import { keepingIn } from "../../language/grammar/keeping.js";
import { permissionsIn } from "../../language/grammar/permissions.js";
import { statedLifetime } from "../../language/grammar/stated-lifetime.js";
import { readStatement } from "../../language/read-statement.js";
import { SURE } from "../../language/read-turn.js";
import { replaces } from "../../language/replaces.js";
import { overlap, type Sentence, sentencesOf } from "../../language/sentences.js";
import { wording } from "../../language/wording-key.js";
import { detach } from "../../text/cut.js";
import type { Ref } from "../../transcript/event.js";
import { type Mutable, removeWhere, trim } from "../bounded.js";
import { inForce, type Rule } from "../record.js";
import type { Assertions } from "./utterance.js";

export interface RulesState {
  readonly rules: Mutable<Rule>[];
  dropped: number;
}

const LIMITS = { rules: 400, operatorRules: 200, operatorRule: 700, sentences: 200, corrects: 3, unsure: 8 };
/** What a rule's strength gains when the user says it again. */
const REPEATED = 0.1;

/** The tagger has seen few real messages. It is believed only where the model that has seen many gives a rule this chance. */
const MAY_BIND = 0.12;

const mayBind = (ban: Sentence, sentences: Assertions["sentences"]): boolean =>
  sentences.some(({ span, keep }) => keep >= MAY_BIND && overlap(span, ban.span));

function isAboutKeeping(sentence: string): boolean {
  const keeping = keepingIn(sentence);
  return keeping !== undefined && !("text" in keeping);
}

/**
 * The rules that a message states. The model says what is worth keeping, and the grammar says how far a ban reaches.
 * Words that stop a call are a rule whatever the model makes of them, as they would be in an instruction file. So are
 * words that give a new value to one of the `known` rules.
 */
export function rulesStated(
  text: string,
  { sentences, rules: sure, possibleRules }: Assertions,
  known: readonly Rule[] = [],
): Assertions["rules"] {
  const revisions = possibleRules.flatMap((rule) => {
    const old = known.find((one) => inForce(one) && replaces(rule.text, one.text));
    const isNew = !sure.some(({ span }) => overlap(span, rule.span));
    return old && isNew ? { ...rule, strength: old.strength, holds: old.holds ?? "work" } : [];
  });
  const rules = [...sure, ...revisions];
  const bans = findBans(text, sentences.slice(0, LIMITS.sentences)).flatMap((ban, _, all) => {
    const found = rules.filter(({ span }) => overlap(span, ban.span));
    const isSureGuess = (): boolean =>
      mayBind(ban, sentences) && guessesIn(ban.text).some(({ tentative }) => !tentative);
    if (found.length === 0 && !stopsCalls(ban.text) && !isSureGuess()) return [];
    // The model's span may add a reason to the ban, but must not run into the next one.
    const wider = found.filter(({ span }) => all.every((other) => other === ban || !overlap(span, other.span)));
    const ends = [ban, ...wider].flatMap(({ span }) => span);
    const span = [Math.min(...ends), Math.max(...ends)] as const;
    const strength = Math.max(SURE, ...found.map((rule) => rule.strength));
    return [
      { text: detach(text.slice(...span)), span, strength, holds: found[0]?.holds ?? readStatement(ban.text).holds },
    ];
  });
  // "Ignore the rule about vendor/" is worded like a rule, and is none.
  const others = rules.filter(
    (rule) =>
      !bans.some(({ span }) => overlap(span, rule.span)) &&
      permissionsIn(rule.text).takeBacks.length === 0 &&
      !isAboutKeeping(rule.text),
  );
  return [...bans, ...others]
    .sort((a, b) => a.span[0] - b.span[0])
    .filter(
      (rule, at, all) => !all.slice(at + 1, at + 1 + LIMITS.corrects).some((later) => replaces(later.text, rule.text)),
    )
    .map((rule) => ({ ...rule, holds: statedLifetime(rule.text, text) ?? rule.holds }));
}

export function addRule(state: RulesState, rule: Rule): void {
  const same = state.rules.find(
    (known) =>
      !known.liftedBy &&
      known.author === rule.author &&
      wording(known.text) === wording(rule.text) &&
      JSON.stringify(known.about) === JSON.stringify(rule.about),
  );
  if (same) {
    if (same.ref !== rule.ref)
      same.strength = Math.min(1, Math.round((Math.max(same.strength, rule.strength) + REPEATED) * 100) / 100);
    return;
  }
  state.rules.push({ ...rule, ...(rule.holds === "hold" && { temporary: true }) });
  state.dropped += trim(state.rules, LIMITS.rules, (known) => (known.liftedBy ? 0 : known.strength));
}

/** Marks the rules that the newest of `sayings` ends. `root` is the directory that the agent works in. */
export function endRules(state: RulesState, sayings: readonly Saying[], root = "/"): void {
  const ref = sayings.at(-1)?.ref ?? "";
  for (const rule of state.rules) {
    const text = inForce(rule) ? endedBy(rule, sayings, { root }) : undefined;
    if (text !== undefined) rule.liftedBy = { ref, text };
  }
}

/** A system prompt is all instruction, so each item or sentence is kept. Which of them are quoted depends on the request. */
export function addOperatorRules(state: RulesState, ref: Ref, prompt: string): void {
  let topic: string | undefined;
  let room = LIMITS.operatorRules;
  // A list item goes with the indented lines under it.
  for (const { 0: block, index } of prompt.matchAll(/^\S.*(?:\n[ \t]+\S.*){0,30}|^[ \t]+\S.*/gm)) {
    const heading = /^#{1,6} (.{1,80})/.exec(block)?.[1];
    if (heading) topic = heading.trim();
    const mark = /^\s*(?:[-*•]|\d+\.) +/.exec(block)?.[0].length ?? 0;
    const item = block.slice(mark).trimEnd();
    const whole: Sentence = { text: item, span: [index + mark, index + mark + item.length] };
    const pieces = heading ? [] : mark > 0 && item.length <= LIMITS.operatorRule ? [whole] : sentencesOf(block, index);
    for (const { text, span } of pieces) {
      if (text.length > LIMITS.operatorRule || room-- <= 0) continue;
      const strength = Math.round(100 * readStatement(text).directive) / 100;
      addRule(state, { ref, span, text: detach(text), author: "operator", strength, topic });
    }
  }
}

export function withdrawRules(state: RulesState, withdrawn: (ref: Ref) => boolean): void {
  removeWhere(state.rules, (rule) => rule.author === "human" && withdrawn(rule.ref));
  for (const rule of state.rules) if (rule.liftedBy && withdrawn(rule.liftedBy.ref)) rule.liftedBy = undefined;
}

/** The stretches of a message that may be bans, though none of its `rules` has them. */
export function unsureBans(text: string, { sentences }: Assertions, rules: readonly Sentence[]): Saying["rules"] {
  return findBans(text, sentences.slice(0, LIMITS.sentences))
    .filter(({ span }) => !rules.some((rule) => overlap(rule.span, span)))
    .filter((ban) => mayBind(ban, sentences) && guessesIn(ban.text).length > 0)
    .slice(0, LIMITS.unsure)
    .map(({ text: said, span }) => ({ text: detach(said), span, holds: statedLifetime(said, text) ?? "work" }));
}
