// How much of a sentence belongs to a ban. People chain a job, a ban, its reason and the next job with commas, and a
// condition in one of those says nothing about the others.
import { longRegex } from "../../text/long-regex.js";
import { VERB } from "./habits.js";
import { EVERYDAY, HEDGE_BEFORE, LEAD_IN, PHRASE_END, PROGRAMS } from "./wording.js";

const FINITE =
  "(?:is|are|was|were|has|have|had|will|would|can|does|did|takes?|took|costs?|owns?|needs|gets|got|\\w+n't|\\w+'(?:s|re|ll|d|ve))";
/** These tie what follows a comma to the ban. */
const DEPENDENT =
  /^(?:(?:and|but) )?(?:or|nor|unless|if|when(?:ever)?|while|until|before|after|without|except|only|at least|other than|apart from|any(?!way)\w*|every\w*|no)\b/i;
/** A statement has a subject, or a finite verb near its start. "Even a small one" only adds weight. */
const STATEMENT = longRegex(
  String.raw`^(?:and )?(?:(?:i|we|you|it|they|he|she|there|people|someone|somebody|nobody|(?:not )?even|then|theres)\b|(?:that|this|those|these)(?:'s| \w+s\b)|anyways?\b|each \w+ \w+s |
  (?:(?!(?:that|which|who|or|if|when|unless) )[^\s,]+ ){0,5}?${FINITE}(?= |$))`,
  "i",
);
const OPENS_WITH_VERB = longRegex(
  `^(?:${LEAD_IN},? ){0,3}(?:${VERB}|get|take|bring|try|show|find|figure|convert|prepare|replace|refactor|migrate|port)(?= )`,
  "i",
);
/** A verb that the lists do not know shows in what follows it: "benchmark the import", "note whatever you changed". */
const TAKES_OBJECT =
  /^[a-z]+(?<!ing|s) (?:the|an?|me|it|them|that|this|up|out|any|all|my|your|what\w*|how|before|after|with)\b/i;

function isName(text: string): boolean {
  const [first = ""] = text.split(" ");
  return /^[^\sa-z]|[/.]/i.test(first) || (PROGRAMS.has(first) && !EVERYDAY.test(first));
}

export const isOrder = (text: string): boolean => OPENS_WITH_VERB.test(text) || TAKES_OBJECT.test(text);

/** Whether ", and `last`" closes a list of `earlier` items, as in "never commit, push, and open a PR". */
function closesList(earlier: readonly string[], last: string): boolean {
  if (isName(last)) return true;
  if (earlier.length < 2) return false;
  return !isOrder(last) || (last.split(" ").length <= 3 && isOrder(`${earlier.at(-1)} `));
}

export interface Extent {
  /** What is forbidden. */
  readonly phrase: string;
  /** Its reason, and any exception to it. The next order is left out. */
  readonly tail: string;
}

/** Divides the words that follow "never". */
export function extentOf(text: string): Extent {
  const parts = text.split(", ");
  const closed = (at: number): string => parts.slice(0, at).join(", ");
  const remark = parts.findIndex((part, at) => at > 0 && !DEPENDENT.test(part) && STATEMENT.test(part));
  const next = parts.findIndex((part, at) => {
    if (
      at > 0 &&
      /^(?:ask|check with|confirm)\b.* before \w/i.test(part) &&
      !/ before (?:you do|doing)(?: so| it| that)?$/i.test(part)
    )
      return true;
    if (at > 0 && /^anyways?\b/i.test(part)) return true;
    // "Don't edit it, regenerate it" says what to do in its place.
    if (at > 0 && /^\w+ (?:it|them) \w/i.test(part) && isOrder(part) && !/\bor\b/i.test(parts.slice(at).join()))
      return true;
    const order =
      at > 0 &&
      !DEPENDENT.test(part) &&
      /^(?:and then|and|then) (?!(?:ask|check with)\b(?!.* before \w))(.+)/i.exec(part)?.[1];
    return (
      order && (/^(?:and )?then/i.test(part) || (remark > 0 && remark <= at) || !closesList(parts.slice(0, at), order))
    );
  });
  const own = next < 0 ? text : closed(next);
  const found = ` ${own} `.search(PHRASE_END);
  const end = Math.min(
    found < 0 ? own.length : Math.max(0, found - 1),
    remark < 0 ? own.length : closed(remark).length,
  );
  return { phrase: own.slice(0, end), tail: own.slice(end) };
}

const LEADS = longRegex(`^(?:${LEAD_IN},? )+`, "i");
const REPORTS = /\b(?:(?<!to )says?|example|e\.g|suppose)\b/i;
const OPENS_WITH_HEDGE =
  /^\W*(?:\w+ly |only |even |sometimes )?(?:if|when|whenever|where|unless|while|once|after|before|until|during|maybe|perhaps|probably|ideally|generally|usually|normally|in|on|for|of|among|inside|within|under|with)\b/i;

/**
 * Of the words `before` a ban, those that may limit it. In "restart it if you need to, but never delete the volumes"
 * the condition has a clause of its own. `rest` is the sentence from the ban on.
 */
export function governing(before: string, rest: string): string {
  if (!HEDGE_BEFORE.test(before) || REPORTS.test(before)) return before;
  const turns = /^(?:\W*(?:but|and)|[,;] just)\b/i.test(rest) || /\b(?:but|and)\W*$/i.test(before);
  const isComplete = (part: string): boolean => {
    const bare = part.replace(LEADS, "");
    // "It broke after the merge" only says when.
    if (
      STATEMENT.test(bare) &&
      !OPENS_WITH_HEDGE.test(bare) &&
      !HEDGE_BEFORE.test(bare.replace(/\b(?:after|before|during) the\b/gi, ""))
    )
      return true;
    const hasOwnVerb = isOrder(bare) && !/^(?:make sure|be |try to )|\b(?:that|and|but) (?:if|when)\b/i.test(bare);
    return (
      !OPENS_WITH_HEDGE.test(bare) && (hasOwnVerb || (turns && !/\b(?:that|and|but|is) (?:if|when)\b/i.test(bare)))
    );
  };
  return before
    .split(/(?<=[,;] )/)
    .filter((part) => !isComplete(part))
    .join("");
}
