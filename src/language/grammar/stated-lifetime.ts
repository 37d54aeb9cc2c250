import type { Lifetime } from "../lifetime.js";
import { affirms } from "../negation.js";
import { anyOf, looseCoverage, plain, topicWords } from "../words.js";
import { readRule } from "./read-rule.js";
import { isEveryFile, isFreeze } from "./target.js";
import { DATE } from "./wording.js";

const HOLDS = [
  anyOf(`yet|for now|not now|right now|rn|atm|for the (?:moment|time being)|for a (?:bit|while|moment|minute|sec)|at the moment(?! of)|hold off|hold the|wait with|at this (?:stage|point)|in this (?:step|pass|round|phase|turn)|to (?:begin|start) with|initially|in the meantime|too (?:early|soon)|not ready|i(?:'?ll| will) (?:do|handle|take care|commit|push|merge|deploy)|^let me \\w+(?! know)|wait for my|until (?:tonight|tomorrow|later)|(?:until|till?|
    before) (?:i|we)(?:'?ve| have|'m| am)? (?:agree|decid|discuss|talk|settle|say|said|tell|told|ask|give|confirm|approve|review|check|test|look|see|read|done|ready)\\w*|
    i(?: want to|'d like to| need to|'ll| will) (?:review|look|check|see|test)[^.]{0,30} first|
    noch nicht|erst ?mal|vorerst|pas encore|pour l'instant|todavía|aún|por ahora|ainda|por enquanto|пока`),
  /先不|先别|暂时|暂不|まだ|아직/,
];
/** An end that the user does not bring about. Asking for the act once does not bring it forward, so this is no hold. */
const HAS_OWN_END =
  anyOf(`(?:until|till|before|through) (?:the )?(?:${DATE}|next week|weekend)|freeze (?:is|lasts|until)|(?:release|code|deploy\\w*) freeze|
  (?:until|till) (?!(?:i|we|you)(?!\\w)|tonight|tomorrow|later|then|further|asked|told|my|morning)\\S*[^\\s.] \\S+`);
const LASTS = [
  anyOf(`never|ever|always|from now on|going forward|in (?:the )?future|under no circumstances?|every (?:session|time)|
    (?:in|for) (?:this|our) (?:repo|repository|project|codebase)|nunca|jam[aá]s|jamais|niemals|siempre|sempre|toujours|immer|никогда|всегда`),
  /永远|永遠|以后|今后|絶対|今後|절대|앞으로/,
];
const NEVER_BESIDE = anyOf("never|ever");
/** Asks the agent to look and report. A ban on changes beside it is for that request. */
const ONLY_LOOKS =
  anyOf(`(?:just|only) (?:tell|report|review|investigate|explain|describe|list|look|read|analy[sz]e|plan|answer|suggest)|
  ^(?:please |can you |could you )?(?:review|investigate|explain|analy[sz]e|audit|diagnose|explore|look (?:at|into|over|through))`);

const ENDS_A_JOB =
  /\w(?:,| but| and) (?:don'?t|do not) (?:commit|push)(?: or (?:commit|push))?(?: it| this)?(?:\W*$| but )/;

/** How long a rule holds, where its own words, or the `message` that it came in, leave no doubt. */
export function statedLifetime(rule: string, message = rule): Lifetime | undefined {
  const text = plain(rule);
  if (HAS_OWN_END.test(text)) return "work";
  // In "never force push, and don't push yet", the end of the hold must not take the other ban along.
  if (HOLDS.some((pattern) => pattern.test(text)))
    return NEVER_BESIDE.test(text) && readRule(rule).subjects.length > 1 ? "work" : "hold";
  if (LASTS.some((pattern) => pattern.test(text))) return "lasting";
  const { bans } = readRule(rule);
  // "When I ask for a review, change nothing" holds at each review, whatever is asked for in between.
  if (bans.length > 0 && bans.every(({ during }) => during)) return "work";
  // In "write the plan, don't commit", what is not to be committed is that job.
  if (ENDS_A_JOB.test(text) && bans.length > 0 && bans.every(({ force }) => force === "forbids")) return "hold";
  const changes = bans.flatMap(({ target }) => (target.kind === "path" && target.access !== "read" ? target : []));
  const freezes = changes.some(isFreeze);
  // "Only touch src/" is the extent of the work, and puts nothing off.
  if (!freezes && changes.some(isEveryFile)) return "work";
  return freezes || (changes.length > 0 && ONLY_LOOKS.test(plain(message.slice(0, 600)))) ? "hold" : undefined;
}

const WONDERS = anyOf(
  "if|when|once|until|till|whether|will|should|must|needs?|make|get|check|wait\\w*|see|hope\\w*|almost|soon",
);

/** Whether `sentence` reports what a rule waits for: "CI is green now", under "don't push until CI is green". */
export function meetsConditionOf(rule: string, sentence: string): boolean {
  const awaited = /\b(?:until|till) (?!(?:i|we|you)\b)([^,;.]+)/i.exec(rule)?.[1];
  const words = awaited ? topicWords(awaited) : [];
  if (words.length < 2 || readRule(rule).orders.length > 0) return false;
  return (
    sentence.split(/[,;] /).some((clause) => looseCoverage(words, topicWords(clause)) === 1) &&
    affirms(sentence) &&
    !WONDERS.test(plain(sentence))
  );
}
