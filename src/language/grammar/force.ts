// How firmly a ban holds, going by how much of it was understood.
import type { CommandPattern } from "../../shell/command-pattern.js";
import type { Clause } from "./ban-clause.js";
import { namesEnvironment } from "./environments.js";
import { withoutFiller } from "./plain-english.js";
import { isEveryFile, type Referent, type Target } from "./target.js";
import { CONDITION, SOFTENING } from "./wording.js";

/**
 * - `forbids`: every word was understood, and nothing hedges it.
 * - `asks-first`: the same, but the user's yes gets round it.
 * - `depends`: it holds under a condition that the guard cannot check, or for only some of its target.
 * - `advises`: it is softened, or is about something that a call does not show, such as the state of the code.
 */
export type Force = "forbids" | "asks-first" | "depends" | "advises";

const STATES_CONDITION = /\b(?:if|unless|when|whenever|while|until|till|during|except|mode|before)\b/i;
/** Says why or how a thing would be done, which no call shows: "to silence the warning", "behind my back". */
const CIRCUMSTANCE =
  /^(?:(?:just|only|in order) to|to (?:make|get|fix|silence|hide|avoid|force|work|speed|save|resolve|satisfy)|as an? |behind|from your|for (?:it|this|that)$|on (?:this|my|your) )/i;
/** Sets an order between two steps: "don't commit without running the tests". */
const ORDER = /\b(?:nothing gets|before(?= (?:\w+ing|you|it|they)\b|$)|after|without (?!asking)\w+ing|then)\b/i;

/** Says where, how much or how often, which leaves most uses alone: "no npm in the client", "more than once". */
const LEAVES_MOST =
  /^(?:in(?:side)? (?!my |our |this )|so |too |more |as (?!well)|every |each |twice|unnecessarily|like |since |me$|your |on top |to an? )/i;

const isRoutine = ({ programs, words }: CommandPattern): boolean =>
  programs[0] === "git" && /^(?:commit|push|add|)$/.test(words[0]?.[0] ?? "");

/** How far a ban that is not sure may still go. */
function doubtfulForce({ extent }: Clause, { rest, tentative }: Referent, target: Target): Force {
  // An application's tools come with conditions of their own, which only the application can check.
  if (tentative || target.kind === "tool" || SOFTENING.test(extent) || ORDER.test(extent)) return "advises";
  if (isEveryFile(target)) return "depends";
  // "Don't commit secrets" is about what is committed, and "no npm in the client" about a place that a call seldom shows.
  const isWhole = rest === "" || STATES_CONDITION.test(rest.split(" ")[0] ?? "");
  // In "don't commit the translations yet", they are the work at hand.
  const isPutOff = /^(?:(?:the|these|this|my|your|pr) |#?\d)/i.test(rest) && /\b(?:yet|for now|until)\b/i.test(extent);
  const isUncheckable =
    CIRCUMSTANCE.test(rest) ||
    namesEnvironment(rest) ||
    (target.kind === "path" && /^(?:in|for|on|at) (?:my|our|this) /i.test(rest));
  // "Don't ssh into the build box" is about some uses of ssh, and this may be one. Every commit would raise the same doubt.
  const isOneUse = target.kind === "command" && !isRoutine(target.pattern) && rest !== "" && !LEAVES_MOST.test(rest);
  return isOneUse || (isWhole && STATES_CONDITION.test(extent)) || isPutOff || isUncheckable ? "depends" : "advises";
}

export function forceOf(clause: Clause, referent: Referent, target: Target): Force {
  // "Without --check" is part of the command, where the referent has taken it in.
  const phrase = referent.label.includes(" without ") ? clause.phrase.replace(/ without /i, " ") : clause.phrase;
  const conditional = CONDITION.test(withoutFiller(phrase.replace(/, (?!.*\b(?:or|and)\b).*/, "")));
  // The usual signs of an act are enough to ask about it, where the user wanted to be asked.
  const isVague = referent.loose && !clause.asksFirst;
  if (clause.hedged || conditional || isVague || referent.rest !== "") return doubtfulForce(clause, referent, target);
  return clause.asksFirst ? "asks-first" : clause.guessed ? "depends" : "forbids";
}
