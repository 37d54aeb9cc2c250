// How people take a rule back by speaking of the rule itself: "forget what I said about vendor/", "that ban is lifted".
import { longRegex } from "../../text/long-regex.js";
import { anyOf, coverage, topicWords } from "../words.js";
import { withoutReach } from "./keeping.js";
import { type Spans, unshield } from "./plain-english.js";
import { GENERAL_WORDS } from "./wording.js";

export interface TakeBack {
  readonly said: string;
  /** What the rule is about. With none, it is the one at hand. */
  readonly words: readonly string[];
  /**
   * - `last`: "scratch that" is about whatever was said last, which may be no rule.
   * - `rule`: "drop that rule" is about a rule, however long ago it was said.
   * - `rules`: "drop those rules".
   * - `all`: "drop all the rules".
   * - `asking`: "stop asking me" is only about a rule that requires a yes.
   */
  readonly of: "last" | "rule" | "rules" | "all" | "asking";
}

const RULE_NOUN = "rule|restriction|instruction|ban|constraint|limitation";
export const RULE = `(?:one(?= about)|${RULE_NOUN}|hold(?= is|'s))s?`;
const THE = "(?:my|the|that|this|(?:(?:all|both) (?:of )?)?(?:those|these)|(?:all|both)(?: (?:of )?(?:my|the))?)";
const DROP = `forget|ignore|disregard|don'?t worry|scratch|scrap|drop(?:ping)?|lift(?:ing)?|revok(?:e|ing)|cancel(?:l?ing)?|remov(?:e|ing)|never ?mind|nvm|tak(?:e|ing) back|
  delete|undo|ditch|unpin|stop (?:remembering|following|applying|enforcing)|get rid of|retir(?:e|ing)|withdraw(?:ing)?|rescind(?:ing)?|clear|unlearn`;
const DROPPED = "lifted|over|off|gone|cancell?ed|void|dropped|revoked|withdrawn|rescinded|scrapped";
const HAS_ENDED = `(?: no longer (?:appl(?:y|ies)|holds?|stands?|matters?)| (?:doesn'?t|does not|don'?t|do not) (?:apply|matter) (?:any ?more|now)| (?:is|are) no longer (?:needed|necessary|relevant|in (?:force|effect|place))|
  (?: is| are|'s| (?:has|have) been| got)(?: now| hereby)? (?:${DROPPED})(?! by| the)| (?:has )?(?:ended|expired)|
  was (?:only|just) (?:for|meant for) (?:yesterday|earlier|that|the \\w+))`;
/** The words that say which rule stay within their clause. */
const WHICH = "([^,;]{0,60}?)";

const opensClause = (source: string): RegExp =>
  longRegex(
    `(?:^|[,;:] |\\b(?:i'?m|i am|i|\\w+ly|hereby|you can|just|please|ok|okay|actually|and|so|oh|wait|also|on (?:reflection|second thoughts?)|well|hm+|fine|yeah|then|now|let'?s|btw) )${source}`,
    "i",
  );

const OF_A_RULE = [
  `(?:${DROP})(?: about)? (?:what i (?:said|told you)|${THE} ${WHICH}${RULE})(?: earlier| before)?(?:(?: about| on| against| regarding| re)? ([^,;]+))?(?=[,;]|$)`,
  `(?:${THE} |^(?!(?:if|when|once|until|no|which|what) )(?=\\S+ ${RULE})|^(?=${RULE}))${WHICH}${RULE}(?: (?:about|on|against) ([^,;]+?))?${HAS_ENDED}`,
  `${RULE} (?:lifted|cancell?ed|dropped|revoked)(?=[,;]|$)`,
  `consider ${THE} ${WHICH}${RULE} (?:${DROPPED})`,
  `(?:my|that) ${WHICH}${RULE} (?:was|is) [^,;]+[,;] (?:so |just |you can )*(?:${DROP}) it\\W*$`,
  `(?:the|our) (?:\\w+ )?(freeze|embargo)${HAS_ENDED}`,
  "(?:i'?ve |i have |i )?changed my mind (?:about|on) ([^,;]+)",
  "(?:never ?mind|nvm|forget) (?:about )?the ((?:\\S+ ){1,4})(?:thing|part|bit)\\b",
  `the ((?:\\S+ ){1,3})thing${HAS_ENDED}`,
  "i (?:no longer (?:mind|care about|object to) ([^,;]+)|(?:don'?t|do not) (?:mind|care about) ([^,;]+?) any ?more)",
  "(?:you )?(?:no longer (?:need|have) to (?!ask|check)([^,;]+)|(?:don'?t|do not) (?:need|have) to (?!ask|check)([^,;]+?) any ?more)",
].map(opensClause);
const OF_THE_LAST = opensClause(
  "(?:scratch that|never ?mind that|(?:forget|ignore|disregard|cancel|revoke) (?:that|this)|(?:forget|ignore|disregard|undo|cancel|revoke) my (?:last|previous) message|i take (?:that|it) back|that no longer applies|that (?:doesn'?t|does not) apply any ?more)(?=[,;]|$)",
);
const SEVERAL = longRegex(`\\b(?:(all)|both|those|these) (?:\\w+ ){0,3}(?:${RULE_NOUN})s\\b`, "i");

function kindOf(words: string): TakeBack["of"] {
  const [several, all] = SEVERAL.exec(words) ?? [];
  if (several) return all ? "all" : "rules";
  // Code has these too.
  return /constraint|limitation|\b(?:gone|off|over)\b/i.test(words) ? "last" : "rule";
}

const ASK = "(?:ask|check(?=(?:ing)? (?:with|in|first))|confirm(?=(?:ing)? with))";
const NOT_NEEDED = "(?:(?:don'?t|do not|no longer|no) (?:need|have)|needn'?t)";
/** Its group holds what the asking was about. */
const NO_ASKING = opensClause(
  `(?:you )?(?:(?:${NOT_NEEDED}(?: to)?|don'?t|do not)(?: keep| bother)? ${ASK}(?:ing)?|(?:stop|quit) ${ASK}ing|${NOT_NEEDED} (?:for )?my (?:approval|permission|ok|go[- ]ahead|sign[- ]off))
  (?: in)?(?: with)?(?: me)?(?: first| for (?:permission|approval))?(?: any ?more| again| (?:each|every) time)?(?: (?:before|to|about|for) (?:you )?([^,;]+?))?(?: any ?more| again| from now on)?(?=[,;]| and | just |$)`,
);
const FOR_GOOD = anyOf(
  "any ?more|no longer|again|stop|quit|keep asking|(?:each|every) time|from (?:now|here) on|going forward|in (?:the )?future",
);

const ABOUT_NOTHING = new Set(
  topicWords("last earlier previous old whole said gave given set told mentioned rule time today"),
);
const wordsOf = (found: RegExpExecArray, spans: Spans): string[] =>
  topicWords(unshield(found.slice(1).join(" "), spans)).filter((word) => !ABOUT_NOTHING.has(word));

/** What a sentence takes back. `english` is the sentence `said` in plain English. */
export function takeBacksIn(said: string, english: string, spans: Spans): TakeBack[] {
  const text = withoutReach(english);
  const rules = OF_A_RULE.flatMap((pattern): TakeBack[] => {
    const found = pattern.exec(text);
    return found ? [{ said, words: wordsOf(found, spans), of: kindOf(found[0]) }] : [];
  });
  if (rules.length > 0) return rules;
  const asking = FOR_GOOD.test(english.toLowerCase()) && NO_ASKING.exec(text);
  if (asking) return [{ said, words: wordsOf(asking, spans), of: "asking" }];
  return OF_THE_LAST.test(text) ? [{ said, words: [], of: "last" }] : [];
}

/** After "the linter has a rule on unused imports", "drop that rule" is about that one. */
export function speaksOfOtherRule(agent: string, rule: string): boolean {
  const [sentence] =
    /[^.?!\n]*(?<!\b(?:your|that|this) )\b(?:rule|constraint|restriction)s?\b[^.?!\n]*/i.exec(agent) ?? [];
  return (
    sentence !== undefined &&
    coverage(
      topicWords(rule).filter((word) => !GENERAL_WORDS.has(word)),
      new Set(topicWords(sentence)),
    ) === 0 &&
    !/\b(?:noted|understood|your?)\b/i.test(agent)
  );
}

/** Whether the words put right what was said before, and do not add to it. */
export const misspoke = (said: string): boolean =>
  /^(?:(?:sorry|oops|no|wait|my bad),? )+i meant\b(?!.*\b(?:also|too|as well)\b)/i.test(said);

const STILL_HOLDS = new RegExp(
  `(.*)\\b(?:${RULE_NOUN}|request|one)s?(?: (?:about|on) (.+?))? (?:still (?:stands?|appl(?:y|ies)|holds?)|stands?|stays?)\\b`,
  "i",
);

/** Whether a sentence says that the rule, or part of it, is to stay. */
export function upholds(sentence: string, rule: string): boolean {
  const [, before = "", about] = STILL_HOLDS.exec(sentence) ?? [];
  const which = about ?? before.split(/[,;] /).at(-1) ?? "";
  return (
    (/\bother $/i.test(which) && /,? and /.test(rule)) || coverage(topicWords(which), new Set(topicWords(rule))) > 0.5
  );
}

/** Whether the agent's words may ask to have a rule dropped. */
export const asksAboutRule = (agent: string): boolean => /\b(?:rule|ban|restriction)s?\b[^.]*\?/i.test(agent);
