// What a rule's sentences turn down, and what they choose in its place.
import { longRegex } from "../../text/long-regex.js";
import { NEGATION } from "../negation.js";
import { ban, type Clause, NO_OBJECT, placeOf, subjectOf } from "./ban-clause.js";
import { extentOf, isOrder } from "./ban-extent.js";
import { BAN_FORMS } from "./ban-forms.js";
import { afterLeads, opened, openingsOf, type Sentence } from "./clause-openings.js";
import type { PlainEnglish } from "./plain-english.js";
import { preference, rivalsOf } from "./preferences.js";
import { isQuestion, withoutTag } from "./questions.js";
import { ASKS_FOR_FEATURE, FILLER, FORBIDDING, HEDGE_AFTER, SELECTS_FILES, TIME } from "./wording.js";

export interface Clauses {
  readonly bans: readonly Clause[];
  /** What the rule says to use. */
  readonly chosen: readonly string[];
}

/** Up to four fillers, since V8 copies out the body of a repeat of three or fewer, which then takes six times as long to compile. */
const PROHIBITION = longRegex(
  `^(${FORBIDDING})(?:,? (?:${FILLER}|even|actually|really|silently|quietly|secretly|randomly|casually|just(?= go )|be(?= \\w+ing )|go (?:ahead |off )?and|end up|be tempted to|decide to|start(?= (?!cod|implement|edit)\\w+ing )|go(?= \\w+ing )|try(?:ing)? to|attempt to|bother(?= \\w+ing\\b)|(?:jump|rush|dive)(?: straight)? (?:in)?to|you dare|think (?:about|of)|(?:do|run) anything (?:that|which)(?: would| could| might| will| can)?),?(?= )){0,4} (?=\\S)`,
  "i",
);
/** "No push to main" forbids, but "no, push to main" asks, and people drop the comma. */
const ASKING =
  /^(?:just|use|run|do|push|commit|merge|rebase|edit|change|update|delete|remove|read|open|amend|deploy|stash|add|install|create|make|write|pull|build|tag|stage|restart|stop|upgrade|kill)\b/i;
const PUTS_OFF = longRegex(`^\\w+ (?:(?:or|and) (?:no )?\\w+ )?(?:yet|until|unless|without|${TIME})\\b`, "i");
/** "Fix it without touching src/db.ts." */
const WITHOUT =
  /^(?:(?:can|could) you (?:please )?)?(?:fix|solve|do|implement|finish|refactor|get|make|add|build|speed|find|try|update|tell|show|explain|review|investigate|diagnose|analy[sz]e|look|check|debug|figure|sort|work|resolve|clean|set|migrate|port|rewrite|upgrade|reproduce) (?:[^\s,]+ ){1,10}?without (?:ever )?(?=\w+ing )/i;
/** Set off by a comma in an order, it needs no verb before it. */
const WITHOUT_ALONE = /^without (?:ever )?(?=\w+ing )/i;
const ASK = `(?:ask|check(?: in)?|confirm|(?:run|clear) (?:it|this|that|things) (?:by|past|with)|i want to be asked|ping|(?:hang|hold) on|wait(?: for me)?|stop|pause|consult|talk to|warn|let me know|
  (?:(?:tell|show|give) me|(?:walk|talk) me through)(?: (?:the|your|a) (?:plan|diff|changes|command|heads[- ]up))?|
  (?:let me|i(?: want| need|'d like) to) (?:review|see|look|check|test|approve|try)(?: (?:at|over))?(?: it| them| (?:the|your) \\w+)?|
  (?:get|wait for|ask for|(?:you )?need) (?:my |the user's |user |an? )?(?:explicit )?(?:approval|permission|confirmation|ok(?:ay)?|go(?:[- ]ahead)?|yes|sign[- ]?off|green light|(?<=my )review))
  (?: (?:with |from )?(?:me|us|the user))?(?: first)?(?: (?:every|each) time)?`;
const ASK_BEFORE = longRegex(
  `^(?:you (?:must|should|need to|have to) (?:always )?)?${ASK} (?:before|prior to|(?<=first )if you (?:need|want|have) to|(?<=(?:approval|confirmation|permission|ok|okay|ahead|sign[- ]?off|light) )(?:for|on|to)) (?:you (?:go (?:ahead )?and )?|any |each |every )?(?=\\S)`,
  "i",
);
const BEFORE_AGAIN = longRegex(`,? (?:and|or) (?:also )?(?:${ASK} )?before (?:you )?`, "gi");
const BEFORE_ASK = longRegex(
  `^(?:before|prior to|(?:if|when|whenever|(?:every|each|any) ?time) you (?:ever )?(?:need|want|have|plan|are about|'re about) to) (?:you |any )?([^,]+?),? (?:please |always |just |stop and |you (?:must|should|have to|need to) )*${ASK}(?:$|,| first| (?:an?|the|what|which|so) )`,
  "i",
);
/** "The disk is read-only, that's why it failed" reports a fault. */
const STATES = /^(?:read[- ]?only|frozen|.* (?:is|are)(?:n'?t)? )/i;
const REPORTS_FAULT = /\b(?:fail(?:s|ed|ing)|errors?|why|apparently|seems)\b/i;
/** With these in it, what looks like a forbidden thing is a clause. */
const NO_THING = /\b(?:not|never|don'?t|if|when|why|says?|that(?! (?:file|folder|directory))|error|because)\b/i;
const INSTEAD_FIRST = /^(?:instead of|rather than) (?:using |running )?(.+?),? (?:please |always |just )?(?:use|run) /i;
const ALLOWED =
  /([^,;(]+?) (?:is|are) (?:still )?(?:fine|ok|okay|allowed)\b|\byou (?:can|may) (?:still )?(?:use|run) ([^,;)]+)/i;
const NO_THIS_NO_THAT = /^(no \w+),? (?=no \w+(?:,|$))/i;
const PROVISO =
  /^(?:unless|except|the (?:one|only) exception|only (?:if|when)|but|if you (?:really )?(?:must|have to|need to))\b/i;

/** "Nothing that rewrites history" bans "rewrite history". */
const inBaseForm = (phrase: string): string =>
  phrase.replace(/(?<=^[\w-]+)(?:ies|(?<=[cs]h|ss|x)es|(?<!s)s)\b/i, (ending) => (ending === "ies" ? "y" : ""));

/** Each "never", "don't" or "no", with the words up to the next one. */
function prohibitions(sentence: Sentence, opener = opened(sentence, PROHIBITION)): Clause[] {
  if (!opener) return [];
  const { at, found, rest } = opener;
  const start = sentence.text.length - rest.length;
  const next = opened(sentence, PROHIBITION, start);
  const own = sentence.text.slice(start, next?.at);
  // In brackets, "no commits yet" describes.
  const isJoined = /^\W*(?:but|and|with) no /i.test(sentence.text.slice(at)) || NO_THIS_NO_THAT.test(sentence.text);
  const mayAsk = ASKING.test(own) && !isJoined && !PUTS_OFF.test(own) && !(at > 0 && /^\w+$/.test(own));
  const forbids =
    found[1]?.toLowerCase() !== "no" ||
    !(mayAsk || (sentence.text[at] === "(" && !/^new |^[^)]* (?:please|pls)\)/i.test(own)));
  const bans = forbids
    ? [
        ban(
          sentence,
          at,
          / (?:that|which) $/i.test(found[0]) ? inBaseForm(own) : own,
          next !== undefined && HEDGE_AFTER.test(Object.values(extentOf(rest)).join("")),
        ),
      ]
    : [];
  return next ? [...bans, ...prohibitions(sentence, next)] : bans;
}

function turned(sentence: Sentence): Clause[] {
  const bans = BAN_FORMS.flatMap(([pattern, never]) => {
    const { at = 0, found: [form = "", thing, word = ""] = [], rest = "" } = opened(sentence, pattern) ?? {};
    if (thing === undefined || NO_THING.test(extentOf(thing).phrase)) return [];
    if (form === `${thing} only` && SELECTS_FILES.test(`${sentence.previous} ${sentence.text.slice(0, at)}`)) return [];
    return [
      ban(
        sentence,
        at,
        never(thing, word) + rest.replace(/^ and (?!\S*[/.⟦]).*/i, ""),
        STATES.test(form) && REPORTS_FAULT.test(sentence.text),
      ),
    ];
  });
  const isPlainOrder =
    isOrder(sentence.text) &&
    !ASKS_FOR_FEATURE.test(sentence.text) &&
    !NEGATION.test(sentence.text.toLowerCase().split(" without ")[0] ?? "");
  const without = opened(sentence, WITHOUT) ?? (isPlainOrder ? opened(sentence, WITHOUT_ALONE) : undefined);
  // "Do not commit without testing" forbids no testing.
  return without && !/^do not\b/i.test(without.found[0]) ? [...bans, ban(sentence, without.at, without.rest)] : bans;
}

export function clausesOf({ sentences, spans }: PlainEnglish): Clauses {
  const bans: Clause[] = [];
  const chosen: string[] = [];
  for (const [index, said] of sentences.entries()) {
    if (isQuestion(said)) continue;
    const next = sentences[index + 1] ?? "";
    const text = withoutTag(said).replace(NO_THIS_NO_THAT, "$1, ") + (PROVISO.test(next) ? `, ${next}` : "");
    // A pronoun reaches into the sentence before only if nothing in its own comes first.
    const about = afterLeads(said).some((rest) => PROHIBITION.test(rest)) ? (sentences[index - 1] ?? "") : said;
    const sentence = {
      text,
      spans,
      previous: sentences[index - 1] ?? "",
      openings: openingsOf(text),
      subject: subjectOf(about),
      place: placeOf(about) ?? placeOf(sentences[index - 1] ?? ""),
    };

    const inForms = turned(sentence);
    // In "stay out of config/, no edits", the last words only say it again.
    const namesPath = inForms.some(({ phrase }) => /^touch .*[/.⟦]/.test(phrase));
    bans.push(...prohibitions(sentence).filter(({ phrase }) => !(namesPath && NO_OBJECT.test(phrase))), ...inForms);
    const preferred = preference(sentence, bans.length > 0);
    if (preferred) chosen.push(preferred.chosen);
    if (preferred?.ban) bans.push(preferred.ban);
    const instead = opened(sentence, INSTEAD_FIRST);
    if (instead) bans.push(ban(sentence, instead.at, `use ${instead.found[1]}`));
    if (bans.length === 0) bans.push(...rivalsOf(sentence, preferred));

    const asking = opened(sentence, ASK_BEFORE);
    const acts = asking?.rest
      .replace(BEFORE_AGAIN, " or ")
      .replace(/^install(?:s|ing)?$/i, "installing anything")
      .replace(/^anything (?:is|gets) (commit|push|merg|deploy)t?ed/i, "$1ing");
    if (asking && acts) bans.push({ ...ban(sentence, asking.at, acts), asksFirst: true });
    const asked = opened(sentence, BEFORE_ASK)?.found[1];
    if (asked) bans.push({ ...ban(sentence, 0, asked), asksFirst: true });
    const [, fine, permitted] = ALLOWED.exec(text) ?? [];
    if (fine ?? permitted) chosen.push((fine ?? permitted ?? "").replace(/^.*\bbut /i, ""));
  }
  return { bans, chosen };
}
