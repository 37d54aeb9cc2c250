// Which rules reach later sessions. A wrong one is put before every session of the project, so the words themselves must
// show that they are about more than the work at hand.
import { longRegex } from "../../text/long-regex.js";
import { conventionsIn, statesConvention } from "../conventions/find-conventions.js";
import type { Lifetime } from "../lifetime.js";
import { anyOf, FILLER, isEnglish, plain, topicWords } from "../words.js";
import { ALWAYS, CUSTOM, DIRECTS, HABIT, HENCEFORTH, LASTING_REASON, RECURS, VERB } from "./habits.js";
import { type Ban, readRule } from "./read-rule.js";
import { isEveryFile } from "./target.js";

/** Points at something that a later session has not seen. */
const POINTS =
  anyOf(`^(?:it|this(?! (?:repo|project|codebase))|that|these|those|they|same|otherwise|option)|${VERB} (?:it|this|that|these|those|them)(?= (?:again|in|way|out|to|for|as|at|on|all|up)|\\W*$|,)|
  (?:like|about|with) (?:this|that|these|those)\\W*$|(?:this|that|the same) (?:way|style|pattern|approach|format)|
  the (?:above|former|latter|other ones?)|(?:this|these) (?:pr|branch|task|fix|change|feature|bug|issue|case|one|time)s?`);

/** Whether a rule makes sense to someone who has seen nothing of its conversation. */
export const standsAlone = (rule: string): boolean =>
  topicWords(rule).length > 0 && !rule.endsWith("?") && !POINTS.test(plain(rule).replace(FILLER, ""));

const FOR_THIS_WORK =
  anyOf(`(?:for|in|on|during) (?:this|the current|the rest of (?:this|the)) (?:task|session|change|pr|fix|ticket|refactor\\w*|migration|feature|branch|one|run|chat|part|step|job|review|spike|demo|bug|hotfix)(?! (?:or|and) )|
  for this\\W*$|^for this,|today(?! on)|tonight|this (?:time|week|morning|afternoon)|for now|right now|yet|at the moment|
  while (?:you|we|i)(?:'re| are|'m)?(?: \\w+)? (?:do|doing|work\\w*|on|at)|while (?:doing|working)|i(?:'m| am) (?:still )?(?:working|editing)|(?:is|are) (?:working|editing)`);
/** It wonders, reports, or objects to one act. */
const WONDERS = anyOf(
  "^(?:maybe|perhaps|what if|i wonder|i guess|not sure|for example|e\\.g)|would be|says?:|i (?:did not|didn'?t|never) (?:ask|say|said|tell|told)\\w*(?!.*(?:never|again))",
);

const CLAUSE_START = /(?<=^|[,;:.!] |\n| [-–—]{1,2} | (?:and|but|so) )(?=\S)/gi;
const ASIDE =
  /^(?:(?:similarly|additionally|note|important|reminder|remember|plus|ps|nb|seriously|lastly|finally)[,.:!]* )+/;
const bare = (text: string): string =>
  plain(text)
    .replace(/^[\W_]+/, "")
    .replace(FILLER, "")
    .replace(ASIDE, "");

interface Clause {
  readonly at: number;
  /** Without the words that lead into it. */
  readonly text: string;
  /** The same, to the end of the rule. */
  readonly rest: string;
}

function clausesIn(rule: string): Clause[] {
  const starts = [...rule.matchAll(CLAUSE_START)].map(({ index }) => index);
  return starts.map((at, i) => ({
    at,
    text: bare(rule.slice(at, starts[i + 1])).replace(/ (?:and|but|so)$/, ""),
    rest: bare(rule.slice(at)),
  }));
}

/** One word is too little to go by in a later session, unless it is what to use. */
const saysEnough = (text: string): boolean => topicWords(text).length > (/\buse /i.test(text) ? 0 : 1);

const withoutHenceforth = (text: string): string =>
  text.replace(HENCEFORTH, "").replace(/^\W+/, "").replace(FILLER, "");

/** Whether the clause says outright that it holds from now on, and comes with an order. */
function saysItLasts({ text, rest }: Clause, next: Clause | undefined): boolean {
  if (ALWAYS.some((pattern) => pattern.test(rest))) return saysEnough(rest);
  const isOrder = DIRECTS.test(withoutHenceforth(text));
  if (RECURS.test(text)) return isOrder || DIRECTS.test(next?.text ?? "");
  if (!HENCEFORTH.test(text)) return false;
  const leadsIn = withoutHenceforth(text) === "" || /^next time (?:you|we)/.test(text);
  // "Fix the lint errors in this repo" only says where.
  const onlyPlaces = IN_PROJECT.test(text) && IS_JOB.test(withoutHenceforth(leadsIn ? (next?.text ?? "") : text));
  return !onlyPlaces && (isOrder || (leadsIn && DIRECTS.test(next?.text ?? "")));
}
const IN_PROJECT = anyOf("repo|repository|project|codebase|team|machine|monorepo");
/** An order that is carried out once. Bans, choices and "keep" go on holding. */
const IS_JOB =
  anyOf(`^(?:(?:let'?s|(?:can|could) (?:you|we)|(?:we|you) (?:need|have) to|please|now|then|just) )*(?!use|prefer|keep|stick|follow|avoid|be |do not|leave|stay|treat|favou?r|write)(?:${VERB}|continue|proceed|finish|refactor|find|get|try|investigate)|
  ^i(?:'d| would)? (?:want|like|need)|^(?:make sure|we need|we should)(?! (?:to )?(?:use|not|never|always|only))`);

/** People put these off for one job as often as they rule them out. */
const EVERYDAY_ACT =
  /^(?:`git (?:commit|push|stash|pull|add|rebase|checkout)`|`gh pr \w+`|commands for |merging|deploying|running |starting |searching |creating |switching |deleting files|(?:adding|upgrading|removing) packages|changing a database|killing |a (?:restart|stop))/;

/** Any other name may be one that this job happens to replace. */
const OFTEN_BANNED =
  /`(?:(?:as )?any|var|debugger|todo|fixme|[@!#.]|console\.|.*print|unwrap|expect\(|panic|dbg|var_dump|eval|eslint|binding\.|.*sleep|emoji|em.?dash)/i;

/** Whether a ban is of a kind that nobody means for one job only: a force push, a tool, a file to keep out of git. */
function isOfLastingKind({ target, label, force }: Ban): boolean {
  if (force === "asks-first") return !isEveryFile(target);
  if (target.kind === "path") return target.access === "stage" || target.access === "read";
  if (target.kind === "content") return OFTEN_BANNED.test(label);
  return !EVERYDAY_ACT.test(label) || / (?:on|to) \S+$/.test(label);
}

function stopsForGood(rule: string, readsAsLasting: boolean): boolean {
  const { bans, orders } = readRule(rule);
  const exact = bans.filter(
    ({ force, tentative, target }) =>
      !tentative && (force === "forbids" || force === "asks-first") && !isEveryFile(target),
  );
  const hasReason = LASTING_REASON.test(plain(rule));
  return (
    orders.some(({ before }) => before !== "done") ||
    exact.some((ban) => hasReason || isOfLastingKind(ban) || (readsAsLasting && !EVERYDAY_ACT.test(ban.label)))
  );
}

/** Whether the clause is an order about a kind of thing that teams have habits about. */
function isHabit({ text, rest }: Clause): boolean {
  if (CUSTOM.test(rest) || (statesConvention(text) && conventionsIn(text).some(({ value }) => value !== "yes")))
    return true;
  if (!HABIT.test(text)) return false;
  const isManner = /^(?:make|do) \w+ commits|^(?:answer|reply|respond|talk|speak)|\bwithout\b/.test(text);
  return (
    (DIRECTS.test(text) && (isManner || !IS_JOB.test(text))) ||
    /^(?:the |all )?(?:commit|pr)[\w, ]+ (?:should|must)/.test(rest)
  );
}

const MAY_LAST = longRegex(
  String.raw`\b(?:always|never|ever|whenever|(?:every|each|any|next) ?time|(?:now|here) on|forward|future|henceforth|rule|(?:before|after) (?:every|each)|
  commits|commit messages|co-?author\w*|spelling)\b`,
  "i",
);

/** Whether a sentence is an English order that says of itself that it holds from now on. */
export function statesLastingRule(sentence: string): boolean {
  if (
    !MAY_LAST.test(sentence) ||
    !isEnglish(sentence) ||
    FOR_THIS_WORK.test(plain(sentence)) ||
    !standsAlone(sentence) ||
    WONDERS.test(bare(sentence))
  )
    return false;
  return clausesIn(sentence).some(
    (clause, at, all) => saysItLasts(clause, all[at + 1]) || (at === 0 && isHabit(clause)),
  );
}

function sameReading(part: string, rule: string): boolean {
  const meaning = (text: string): string => {
    const { bans, orders } = readRule(text);
    return JSON.stringify([bans.flatMap(({ label, force, tentative }) => (tentative ? [] : [label, force])), orders]);
  };
  return meaning(part) === meaning(rule);
}

const TURNS_TO_JOB = /^(?:let'?s|now|then|can you|could you|go ahead)\b/;

/** The rule around its clause at `first`, without the jobs that come before and after it. */
function withoutJobs(rule: string, clauses: readonly Clause[], first: number): string {
  if (rule.includes("\n")) return rule;
  const job = clauses
    .slice(0, first)
    .findLastIndex(({ text }) => IS_JOB.test(text) && !RECURS.test(text) && !HENCEFORTH.test(text));
  const opening = clauses[job + 1];
  // In "add to the spec and the readme to never…", "and" joins two things.
  const joinsThings = rule.endsWith(" and ", opening?.at) && job + 1 === first && !OPENS_RULE.test(opening?.text ?? "");
  const from = job < 0 || joinsThings ? 0 : opening?.at;
  const to = clauses.slice(first + 1).find(({ text }) => TURNS_TO_JOB.test(text) && IS_JOB.test(text))?.at;
  const part = rule.slice(from, to).replace(/^(?:and|but|so) |[,;]?(?: and| but| so)? $/gi, "");
  return sameReading(part, rule) ? part : rule;
}
const OPENS_RULE = anyOf(`^(?:${VERB}|always|never|don'?t|no|from|going|in|for|we|you|i|remember|whenever|every|each)`);

const LIMITS_ALL = anyOf(
  `(?:just|only) for (?:now|today|this (?:task|session|ticket|pr|one))|for (?:today|this (?:task|session|ticket|pr)) only|^for this (?:task|session|ticket|pr)\\W*$`,
);

/**
 * The words of a rule that later sessions should have, if any: the rule without the jobs in its sentence.
 * `message` has the sentences that it came with.
 */
export function lastingPart(
  { text: rule, holds }: { readonly text: string; readonly holds?: Lifetime | undefined },
  message: readonly string[] = [],
): string | undefined {
  // A sentence with a ban of its own limits only that.
  const isLimited = message.some(
    (sentence) =>
      !rule.includes(sentence) && LIMITS_ALL.test(plain(sentence)) && readRule(sentence).subjects.length === 0,
  );
  if (holds === "hold" || isLimited || FOR_THIS_WORK.test(plain(rule)) || WONDERS.test(bare(rule))) return undefined;
  const clauses = clausesIn(rule);
  const stops = stopsForGood(rule, holds === "lasting");
  const said = clauses.findIndex((clause, at) => saysItLasts(clause, clauses[at + 1]) || isHabit(clause));
  const ban = stops ? clauses.findLastIndex(({ at }) => sameReading(rule.slice(at), rule)) : -1;
  if (said < 0 && ban < 0) return undefined;
  const part = withoutJobs(rule, clauses, Math.min(...[said, ban].filter((at) => at >= 0)));
  // Where the grammar knows what is stopped, it has found what "it" stands for.
  const isNamed = readRule(part).bans.some(({ tentative, force }) => !tentative && force !== "advises");
  return stops || isNamed || (standsAlone(part) && saysEnough(part)) ? part : undefined;
}
