// What the user has had to say more than once. Being said again is itself a sign of a rule, so words count here that
// would be too doubtful to assert if they had come only once.
import { compileRule, describeChecks } from "../../guard/compile.js";
import { asksIn, habitIn, saysHowToWork } from "../../language/grammar/asks.js";
import { stopsCalls } from "../../language/grammar/find-bans.js";
import { lastingPart, standsAlone, statesLastingRule } from "../../language/grammar/lasting-part.js";
import { statedLifetime } from "../../language/grammar/stated-lifetime.js";
import { NEGATION, sidesOf } from "../../language/negation.js";
import { readTurn, SURE } from "../../language/read-turn.js";
import { replaces } from "../../language/replaces.js";
import { coverage, plain, topicWords } from "../../language/words.js";
import { memo } from "../../text/memo.js";
import type { Event, Ref } from "../../transcript/event.js";
import { mask } from "../../transcript/mask.js";
import { withRepeatsMasked } from "../../transcript/masking/repeats.js";
import { parseRef } from "../../transcript/ref.js";

interface Said {
  readonly ref: Ref;
  readonly text: string;
  readonly time?: string | undefined;
}

/** A sentence of the user's that may be a rule. */
export interface Stated extends Said {
  /** From 0 to 1: how surely its sentence binds beyond its request. */
  readonly keep: number;
  /** The start of its message. */
  readonly opening: string;
  readonly isInLongMessage: boolean;
}

export interface Suggestion {
  /** In the user's own words: of those times, the wording that is most like the others. */
  readonly text: string;
  /** In how many messages it was said, and in how many sessions. */
  readonly times: number;
  readonly sessions: number;
  /** The oldest first. */
  readonly said: readonly Said[];
  /** What the guard would do for it, once it is pinned. */
  readonly effect?: string | undefined;
}

const LONGEST_RULE = 300;
/** The `keep` that two sessions' statements must have together. In more sessions, the wording is enough. */
const ENOUGH = 1;
/** The share of their words that two statements of one rule have in common. */
const ALIKE = 0.6;
/** A message that opens alike so soon after was edited and sent again, or is a fork's copy. */
const RESENT = 10 * 60_000;
/** A long one was tried again, even hours later. */
const RETRIED = { length: 400, within: 24 * 3_600_000 };
const OPENING = 60;

const mayBeRule = (text: string): boolean =>
  !text.endsWith("?") &&
  (saysHowToWork(text) || stopsCalls(text) || statesLastingRule(text)) &&
  statedLifetime(text) !== "hold";

export async function statedIn(transcript: AsyncIterable<readonly Event[]>): Promise<Stated[]> {
  const stated: Stated[] = [];
  let agent: string | undefined;
  for await (const events of withRepeatsMasked(transcript)) {
    for (const event of events) {
      if (event.kind !== "message" || event.subagent) continue;
      if (event.author === "agent") agent = event.text;
      // The options of a question are in the agent's words.
      if (event.author !== "human" || event.via === "answer") continue;
      const { ref, time, via } = event;
      const masked = mask(event.text);
      const opening = masked.slice(0, OPENING);
      const { sentences } = readTurn({ text: masked, via, agent, after: agent ? "reply" : "start" });
      const isInLongMessage = masked.length > RETRIED.length;
      for (const { text: sentence, keep } of sentences)
        for (const text of sentence.length <= LONGEST_RULE ? asksIn(sentence).filter(mayBeRule) : [])
          stated.push({ ref, time, opening, isInLongMessage, text, keep });
    }
  }
  return stated;
}

const meaningOf = memo(20_000, (text) => {
  const words = topicWords(text);
  const effect = describeChecks(compileRule({ id: "", text }).filter(({ tentative }) => !tentative));
  const numbers = text.match(/\d+/g)?.join();
  return {
    words,
    numbers,
    known: new Set(words),
    effect,
    habit: habitIn(text),
    refuses: NEGATION.test(plain(text)),
    sides: sidesOf(text),
  };
});

const within = (text: string, other: string): boolean => coverage(topicWords(text), new Set(topicWords(other))) === 1;

/** From 0 to 1. Two rules for which the guard would do the same are one, whatever their words. */
function likeness(one: string, other: string): number {
  const [a, b] = [meaningOf(one), meaningOf(other)];
  const common = a.words.filter((word) => b.known.has(word)).length;
  const shared = (2 * common) / (a.words.length + b.words.length || 1);
  if (a.effect !== undefined && a.effect === b.effect) return Math.max(ALIKE, shared);
  if (a.habit !== undefined && a.habit === b.habit) return Math.max(ALIKE, shared);
  if (shared < ALIKE || (common < 2 && shared < 1) || a.refuses !== b.refuses || a.numbers !== b.numbers) return 0;
  if (a.effect && b.effect && !within(a.effect, b.effect) && !within(b.effect, a.effect)) return 0;
  const opposed = a.sides.asked.includes(b.sides.denied ?? "") && b.sides.asked.includes(a.sides.denied ?? "");
  return opposed || replaces(one, other) ? 0 : shared;
}

const sessionOf = ({ ref }: Said): string | undefined => parseRef(ref)?.session;

/** Within one session, people repeat the limits of that job too. */
function isSaidEnough(times: readonly Stated[]): boolean {
  if (times.length < 2) return false;
  if (times.some(({ text }) => lastingPart({ text }))) return true;
  const sessions = new Set(times.map(sessionOf)).size;
  return sessions > 2 || (sessions === 2 && times.reduce((sum, { keep }) => sum + keep, 0) >= ENOUGH);
}

function isRepeat(later: Stated, earlier: Stated): boolean {
  const gap = Date.parse(later.time ?? "") - Date.parse(earlier.time ?? "");
  return (
    later.ref === earlier.ref ||
    (later.opening === earlier.opening && gap < (later.isInLongMessage ? RETRIED.within : RESENT))
  );
}

/** Each wording with all the times that it or its like was said, the best supported first. `all` is in order of time. */
function groupsIn(all: readonly Stated[]) {
  const byWord = new Map<string, number[]>();
  const keysOf = (text: string): string[] =>
    [...meaningOf(text).words, meaningOf(text).effect ?? [], meaningOf(text).habit ?? []].flat();
  for (const [at, { text }] of all.entries())
    for (const key of keysOf(text)) byWord.get(key)?.push(at) ?? byWord.set(key, [at]);
  const groups = [...new Set(all.map(({ text }) => text))].flatMap((text) => {
    const near = [...new Set(keysOf(text).flatMap((key) => byWord.get(key) ?? []))].sort((a, b) => a - b);
    const alike = near.flatMap((at) => all[at] ?? []).filter((one) => likeness(text, one.text) > 0);
    const times = alike.filter((one, at) => !alike.slice(0, at).some((earlier) => isRepeat(one, earlier)));
    if (!isSaidEnough(times) || !(standsAlone(text) || meaningOf(text).effect)) return [];
    return [
      {
        text,
        alike,
        times,
        support: times.reduce((sum, one) => sum + (1 + one.keep) * likeness(text, one.text) ** 2, 0),
      },
    ];
  });
  return groups.sort((a, b) => b.support - a.support);
}

/** The rules that were said more than once, still stand, and are not among `pinned`. The best supported come first. */
export function suggestRules(stated: readonly Stated[], pinned: readonly string[] = []): Suggestion[] {
  const all = stated.toSorted((a, b) => (a.time ?? "").localeCompare(b.time ?? ""));
  const taken = new Set<Stated>();
  const suggestions: Suggestion[] = [];
  for (const { text, alike, times } of groupsIn(all)) {
    if (alike.some((one) => taken.has(one))) continue;
    for (const one of alike) taken.add(one);
    const since = all.slice(all.findLastIndex((one) => alike.includes(one)) + 1);
    if (since.some((later) => later.keep >= SURE && replaces(later.text, text))) continue;
    if (pinned.some((rule) => alike.some((one) => likeness(rule, one.text) > 0))) continue;
    const said = times.map(({ ref, text, time }) => ({ ref, text, time }));
    const sessions = new Set(said.map(sessionOf)).size;
    suggestions.push({ text, times: said.length, sessions, said, effect: meaningOf(text).effect });
  }
  return suggestions;
}
