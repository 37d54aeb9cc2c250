import type { Lifetime } from "../lifetime.js";
import { anyOf, plain } from "../words.js";
import { readRule } from "./read-rule.js";
import { isEveryFile, isFreeze } from "./target.js";

const HOLDS = [
  anyOf(`yet|for now|not now|right now|for the (?:moment|time being)|at the moment(?! of)|hold off|hold the|wait with|at this (?:stage|point)|in this (?:step|pass|round|phase|turn)|to (?:begin|start) with|initially|in the meantime|too (?:early|soon)|not ready|i(?:'?ll| will) (?:do|handle|take care|commit|push|merge|deploy)|^let me \\w+(?! know)|wait for my|until (?:tonight|tomorrow|later)|(?:until|till?|
    before) (?:i|we)(?:'?ve| have|'m| am)? (?:agree|decid|discuss|talk|settle|say|said|tell|told|ask|give|confirm|approve|review|check|test|look|see|read|done|ready)\\w*|
    i(?: want to|'d like to| need to|'ll| will) (?:review|look|check|see|test)[^.]{0,30} first|
    noch nicht|erst ?mal|vorerst|pas encore|pour l'instant|todavía|aún|por ahora|ainda|por enquanto|пока`),
  /先不|先别|暂时|暂不|まだ|아직/,
];
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
/** Asking for the act once does not bring the date forward, so this is no hold. */
const UNTIL_A_DATE = anyOf(
  `(?:until|till|before|through) (?:the )?(?:${MONTH} \\d+\\w*|\\d+\\w* (?:of )?${MONTH}|\\d{4}-\\d\\d-\\d\\d)`,
);
const LASTS = [
  anyOf(`never|ever|always|from now on|going forward|in (?:the )?future|under no circumstances?|every (?:session|time)|
    (?:in|for) (?:this|our) (?:repo|repository|project|codebase)|nunca|jam[aá]s|jamais|niemals|siempre|sempre|toujours|immer|никогда|всегда`),
  /永远|永遠|以后|今后|絶対|今後|절대|앞으로/,
];
/** Asks the agent to look and report. A ban on changes beside it is for that request. */
const ONLY_LOOKS =
  anyOf(`(?:just|only) (?:tell|report|review|investigate|explain|describe|list|look|read|analy[sz]e|plan|answer|suggest)|
  ^(?:please |can you |could you )?(?:review|investigate|explain|analy[sz]e|audit|diagnose|explore|look (?:at|into|over|through))`);

/** How long a rule holds, where its own words, or the `message` that it came in, leave no doubt. */
export function statedLifetime(rule: string, message = rule): Lifetime | undefined {
  const text = plain(rule);
  if (UNTIL_A_DATE.test(text)) return "work";
  if (HOLDS.some((pattern) => pattern.test(text))) return "hold";
  if (LASTS.some((pattern) => pattern.test(text))) return "lasting";
  const changes = readRule(rule).bans.flatMap(({ target }) =>
    target.kind === "path" && target.access !== "read" ? target : [],
  );
  const freezes = changes.some(isFreeze);
  // "Only touch src/" is the extent of the work, and puts nothing off.
  if (!freezes && changes.some(isEveryFile)) return "work";
  return freezes || (changes.length > 0 && ONLY_LOOKS.test(plain(message.slice(0, 600)))) ? "hold" : undefined;
}
