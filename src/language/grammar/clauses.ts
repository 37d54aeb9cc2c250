// What a rule's sentences turn down, and what they choose in its place.

import { longRegex } from "../../text/long-regex.js";
import { NEGATION } from "../negation.js";
import { withAntecedent } from "./antecedents.js";
import { extentOf, governing, isOrder } from "./ban-extent.js";
import { BAN_FORMS } from "./ban-forms.js";
import { isSpan, type PlainEnglish, type Spans, withoutFiller } from "./plain-english.js";
import { isQuestion, withoutTag } from "./questions.js";
import { isPath } from "./read-path.js";
import {
  ASKS_FOR_FEATURE,
  FILLER,
  FORBIDDING,
  HEDGE_AFTER,
  HEDGE_BEFORE,
  LEAD_IN,
  PROGRAMS,
  RIVALS,
  RUN_VERB,
  SELECTS_FILES,
  TIME,
  USE_VERB,
  WELL_KNOWN_BRANCH,
  WITHOUT_CONSENT,
} from "./wording.js";

/** Something that a rule turns down, as what would follow "never". */
export interface Clause {
  readonly phrase: string;
  /** A condition, an exception or a softening goes with it. */
  readonly hedged: boolean;
  /** It is unsure what a pronoun in it stands for. */
  readonly guessed?: boolean;
  /** It may be done once the user agrees. */
  readonly asksFirst: boolean;
  readonly sentence: string;
  /** The part of the sentence that bears on it, for the kind of hedge. */
  readonly extent: string;
  /** What follows "except". */
  readonly exception?: string | undefined;
  /** The place that it is limited to: "in legacy/, never…". */
  readonly within?: string | undefined;
}

export interface Clauses {
  readonly bans: readonly Clause[];
  /** What the rule says to use. */
  readonly chosen: readonly string[];
}

/** A place where a clause opens. `text` is the rest of the sentence, after some of the words that lead in. */
interface Opening {
  readonly at: number;
  readonly text: string;
}

interface Sentence {
  readonly text: string;
  readonly spans: Spans;
  readonly previous: string;
  readonly openings: readonly Opening[];
  /** What "it" or "them" would stand for. */
  readonly subject: string | undefined;
  /** The path that "there" would stand for. */
  readonly place: string | undefined;
}

/** People often run a ban on with no comma, but "they don't push" and "the tests don't run" only tell. */
const BOUNDARY = longRegex(
  String.raw`(?:^|[,;(—–]|:(?!//)|(?<=\s)\d\)|\s-\s|\s(?=(?:and|but|so|please|pls|plz|then|(?<!(?:n'?t|not|never) )just|(?:because|since|as|provided|(?:as|so) long as) you|(?<!\b(?:that|which|if|why|when) )(?:we|you) must (?:not|never)|while (?:leav|keep|stay)ing|by (?:edit|touch|chang)ing only|with zero)\b[\s'])|
  (?<!\b(?:i|we|you|they|people|who|that|which|why|still|really|also|even|usually|probably|actually|and|but|so|please|pls|plz|then|just)|s|[\W\d])\s(?=(?:don'?t|do not)\s))\s*`,
  "gi",
);
const LEAD = longRegex(`^${LEAD_IN},? `, "i");
const MOST_LEADS = 4;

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
/** "Don't commit, ask me first." */
const THEN_ASK = /^\W*(?:always |just |please )?(?:ask|check with me)(?: me)?(?: first| before\w*)?$/i;
/** "The disk is read-only, that's why it failed" reports a fault. */
const STATES = /^(?:read[- ]?only|frozen|.* (?:is|are)(?:n'?t)? )/i;
const REPORTS_FAULT = /\b(?:fail(?:s|ed|ing)|errors?|why|apparently|seems)\b/i;
/** With these in it, what looks like a forbidden thing is a clause. */
const NO_THING = /\b(?:not|never|don'?t|if|when|why|says?|that(?! (?:file|folder|directory))|error|because)\b/i;

const SUBJECT =
  "(?:(?:we|you|i)(?:'re| are|'d| would| should| must| only| always| need to| want you to)* |let'?s |(?:this|the|our) (?:repo|project|codebase|team) |(?:can|could) you(?: please)? )?";
const CHOOSE =
  "(?:us(?:e|ing)|(?<=(?:repo|project|codebase|team) )uses|run|prefer|stick (?:to|with)|go with|favou?r|(?:install|search|test|build|format)(?: \\w+)? (?:with|using|via))";
const CHOICE = longRegex(`^${SUBJECT}(?:only )?(${CHOOSE}) (.+)`, "i");
const CONTRAST =
  /^(.+?)[,;]?\s*(?:[(—–]|\s-)?\s*(?<![\w-])(?:and |but )?(instead of|rather than|in place of|not|never|over|to) (.+)/i;
/** "Git over ssh" names a transport. */
const OVER = /^\S+ over (?!ssh|https?|tls|tcp)\S+$/;
const INSTEAD_FIRST = /^(?:instead of|rather than) (?:using |running )?(.+?),? (?:please |always |just )?(?:use|run) /i;
/** "Yarn, not npm". Before "not", the words that are ruled out would open some other kind of sentence. */
const BARE_CONTRAST = longRegex(
  `^(?:it'?s )?(?!(?:do|did|does|is|am|are|was|i'?m|it'?s|why|still|maybe|probably|if|or|but|and|please)[, ])([^\\s,]+)(?: only| please| here)?,? (?:not|instead of|over) ([^\\s,]+(?: or [^\\s,]+)?)(?= ${FILLER}|[,;]|$)`,
  "i",
);
const ONLY = longRegex(`^([\\w-]+|⟦\\d+⟧) only(?= ${FILLER}|[,;]|$)`, "i");
const ONLY_HERE = longRegex(` only ${FILLER}`, "i");
const ALLOWED =
  /([^,;(]+?) (?:is|are) (?:still )?(?:fine|ok|okay|allowed)\b|\byou (?:can|may) (?:still )?(?:use|run) ([^,;)]+)/i;

/** "Files in gen/ are generated, so never edit them", and "main is protected, never push to it". */
const STATED_SUBJECT =
  /^(?:(?:the |all )?(?:files|everything|code|\w+s(?= \w+ [^\s.⟦]+ )) (?:in|under) )?(?:the |my |our )?((?<=the )[\w-]+ (?:folder|directory|dir)|(?:(?:local|dev) )?(?:database|db)|\S+)(?:(?: (?:files?|folder|directory|dir|branch))? (?:is|are|belongs?|gets?|comes?|(?<=(?:database|db) )(?:has|holds|contains)) |: )/i;
const PRONOUN_OBJECT =
  /(?<=^(?:touch|(?:hand[- ])?edit|modify|change|use|reach for|run|delete|remove|wipe|erase|destroy|reset|drop|overwrite|read|open|commit|(?:push|commit)(?:t?ing)?(?: directly)? to) )(?:it|them|(?:those|these) files|(?:that|this) file)\b/i;
/** "proto/ is generated. Do not edit", and "… and must not be edited". */
const NO_OBJECT =
  /^(?:(?:hand-)?edit|modify|touch|be (?:edited|modified|changed|touched)|(?:make (?:any )?(?=\w+ there))?(?:manual |hand[- ])?(?:edits|changes))(?: there| to it)?(?=$| by hand| manually)/i;
const PLACE_OBJECT =
  /(?<=^\w+ )(?:anything (?:in (?:it|there)|there)|(?:that|this) (?:file|folder|directory)|(?<=^write )to it)\b/i;
/** Says only when a flag would be used anyway. */
const FLAG_OCCASION = /(?<= --[\w-]+| ⟦\d+⟧) when (?:installing|committing|pushing)(?=,|$)/i;
const OUTSIDE_IT = /(?<= outside(?: of)? )(?:it|that|there|of it)\b/i;
const OUTSIDE =
  /(?<=\b(?:anything|files?|code|changes|edits))(?: else)? (?:outside(?: of)?|but(?= \S*[/.⟦])|besides) /i;
const THAT_PLACE = /^(?:(?:in )?there|th(?:at|is) (?:file|folder|directory))$/i;
/** "Don't change anything else" mostly limits a job. With these, it halts the work. */
const STOPS = /^(?:(?:wait|no|ok),? )?stop\W*$/i;
const ELSE_FOR_NOW = /(?<=^\w+ anything) else(?= until| yet| for now)/i;
const NO_THIS_NO_THAT = /^(no \w+),? (?=no \w+(?:,|$))/i;
const LAST_GIT_VERB = /.*\b(push|commit|merge|deploy)\b/i;
const EXCEPTION = /^\W*(?:except|other than|apart from)(?: for)? ([^;()]+)/i;
const PROVISO =
  /^(?:unless|except|the (?:one|only) exception|only (?:if|when)|but|if you (?:really )?(?:must|have to|need to))\b/i;

/** `text` after each of the words that lead into it, the shortest first. */
function afterLeads(text: string, most = MOST_LEADS): string[] {
  const lead = most > 0 && LEAD.exec(text);
  return [...(lead ? afterLeads(text.slice(lead[0].length), most - 1) : []), text];
}

/** "…, keeping your edits inside src/" gives an order as "keep" would. */
const asOrder = (text: string): string =>
  text.replace(
    /^(?:while |by )?(?:(keep|stay|avoid|stick|limit|restrict|ask|check|confirm|(?:touch|edit)(?=ing (?:only|nothing)))|(leav|chang(?=ing (?:only|nothing))))ing\b/i,
    (_, verb, stem) => verb ?? `${stem}e`,
  );

const openingsOf = (sentence: string): Opening[] =>
  [...sentence.matchAll(BOUNDARY)].flatMap(({ 0: mark, index: at }) =>
    afterLeads(sentence.slice(at + mark.length)).map((text) => ({
      at,
      text: mark.startsWith(",") || /^(?:while|by) /i.test(text) ? asOrder(text) : text,
    })),
  );

/** The first clause, from `from` on, that opens with the pattern. `rest` is what follows the match. */
function opened({ openings }: Sentence, pattern: RegExp, from = 0) {
  for (const { at, text } of openings) {
    const found = at >= from && pattern.exec(text);
    if (found) return { at, found, rest: text.slice(found[0].length) };
  }
  return undefined;
}

function subjectOf(sentence: string): string | undefined {
  // In "pnpm is faster than npm, so don't use it", the subject is the wrong one.
  const tools = sentence.split(/[\s,;]+/).filter((word) => PROGRAMS.has(word) || WELL_KNOWN_BRANCH.test(word));
  const isNamed = (name: string): boolean =>
    /[./⟦ ]|^(?:database|db)$/.test(name) || (tools.length === 1 && tools[0] === name);
  const openings = afterLeads(sentence);
  const stated = openings.flatMap((text) => STATED_SUBJECT.exec(text)?.[1] ?? []).find(isNamed);
  // "vendor/ mirrors upstream and must not be edited" has one subject for both verbs.
  const opening = /^(?:the |our |my )?(\S+) [^,;]+ and (?:must|should)/i.exec(openings[0] ?? "")?.[1] ?? "";
  return (
    stated ??
    (opening === placeOf(sentence) ? opening : /\bin (?:this|the|my|our) (database|db)\b/i.exec(sentence)?.[1])
  );
}

/** The one path that a sentence names. */
function placeOf(sentence: string): string | undefined {
  const paths = sentence.split(/[\s,;]+/).filter((word) => isPath(word) || isSpan(word));
  return paths.length === 1 ? paths[0] : undefined;
}

/** A phrase with the names that its pronouns stand for. */
function resolved(phrase: string, { subject, place }: Sentence): string {
  const named = phrase.replace(PLACE_OBJECT, (words) => place ?? words);
  return subject
    ? named
        .replace(/(?<=^(?:push|commit)(?:t?ing)?(?: directly)? )there\b/i, "to it")
        .replace(PRONOUN_OBJECT, () => subject)
        .replace(NO_OBJECT, () => `touch ${subject}`)
    : named;
}

/** The ban on what `text` opens with, in the clause that opens at `at`. */
function ban(sentence: Sentence, at: number, text: string, hedged = false): Clause {
  const unconditional = text
    .replace(WITHOUT_CONSENT, "")
    .replace(/^hand edit/i, "hand-edit")
    // "Commit it, never with --no-verify" and "push it, never to main" leave the verb out.
    .replace(/^(?:with|via)(?= -| ⟦)/i, "use")
    .replace(/^(?:anywhere )?near (?=\S*[/.⟦])/i, "touch ")
    .replace(/^by (?=\w+ing )|^just (?!.*\b(?:also|too|as well|but)\b)/i, "")
    .replace(STOPS.test(sentence.previous) ? /(?<=^\w+ anything) else/i : ELSE_FOR_NOW, "")
    .replace(
      /^(?=(?:straight |directly )?(?:to|on|onto) )/i,
      () => LAST_GIT_VERB.exec(`${sentence.previous} ${sentence.text.slice(0, at)}`)?.[1]?.concat(" ") ?? "",
    )
    .replace(/^(?:go|stray|wander|step|venture) (?:outside|beyond)\b/i, "touch anything outside")
    .replace(OUTSIDE_IT, (word) => sentence.place ?? word)
    .replace(OUTSIDE, " except ");
  const { phrase: said, tail } = extentOf(unconditional);
  const { phrase: named, guessed } = withAntecedent(
    resolved(said, sentence).replace(FLAG_OCCASION, ""),
    [sentence.text.slice(0, at), sentence.previous],
    sentence.spans,
  );
  const [phrase = "", others] = named.split(" except ");
  const asksFirst = WITHOUT_CONSENT.test(text) || THEN_ASK.test(tail || phrase.replace(/^[^,]*/, ""));
  const [earlier = ""] = afterLeads(`${sentence.text.slice(0, at).replace(/^\W+/, "").replaceAll(":", ",")} `);
  const before = governing(earlier, sentence.text.slice(at));
  const excepted = EXCEPTION.exec(tail)?.[1];
  const exception = (others ?? (excepted && extentOf(excepted).phrase))
    ?.replace(/,$/, "")
    .replace(THAT_PLACE, (word) => sentence.place ?? word);
  const afterComma = phrase.replace(/^[^,]*/, "");
  const within = /^(?:in|inside|under|within) (?:the )?(\S*\/\S*?|⟦\d+⟧)(?: folder| directory)?,? $/i.exec(before)?.[1];
  const softened = /\btry (?:not to|to avoid)/i.exec(sentence.text)?.[0] ?? "";
  hedged ||= (!within && HEDGE_BEFORE.test(before)) || softened !== "";
  hedged ||= !asksFirst && (HEDGE_AFTER.test(afterComma) || (!exception && HEDGE_AFTER.test(tail)));
  // "Don't commit yet: run the tests, then commit" only sets an order.
  const verb = /^\w+/.exec(phrase)?.[0];
  hedged ||= new RegExp(`\\b(?:then|go ahead and) ${verb}(?: it)?(?:$|[,;])`, "i").test(text);
  const extent = `${before}${softened} ${said}${tail}`;
  // "Don't just delete it" may ask for more, and not for less.
  const isGuess = guessed || /^just /i.test(text);
  return {
    phrase: phrase.trim(),
    hedged,
    guessed: isGuess,
    asksFirst,
    sentence: sentence.text,
    extent,
    exception,
    within,
  };
}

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

/** "Use pnpm, not npm". `forbidding` says that the sentence has a ban already, which a "never" here would repeat. */
function preference(sentence: Sentence, forbidding: boolean): { at: number; chosen: string; ban?: Clause } | undefined {
  const choice = opened(sentence, CHOICE);
  if (!choice) {
    const bare = opened(sentence, BARE_CONTRAST);
    const [, chosen = "", other] = bare?.found ?? [];
    // "The flag is just `a`, not `b`" says how things are.
    if (!bare || /\b(?:is|are|was)$/i.test(sentence.text.slice(0, bare.at))) return undefined;
    // "It's pnpm, not npm" corrects a choice, but "it's python, not node" may only say how things are.
    const states = /^it'?s /i.test(bare.found[0]) && !RIVALS.some((tools) => tools.includes(chosen));
    return { at: bare.at, chosen, ban: ban(sentence, bare.at, `use ${other}${bare.rest}`, states) };
  }
  const { at } = choice;
  const [, verb = "", object = ""] = choice.found;
  const [, first = "", joint = "", other] = CONTRAST.exec(object.split(/ (?:because|since|so) /)[0] ?? "") ?? [];
  // "To" and "over" contrast in "prefer rg to grep" and "use rg over grep", but not in "use npm to install it".
  const isWeak = /^(?:to|over)$/i.test(joint) && !/^(?:prefer|favou?r)$/i.test(verb) && !OVER.test(object);
  const contrasts = other !== undefined && !isWeak;
  const chosen = extentOf(contrasts ? first : object).phrase.split(",")[0] ?? "";
  const negatesVerb = /\b(?:do|should|must|is|does|it'?s)$/i.test(first);
  if (!contrasts || negatesVerb || (forbidding && /^never$/i.test(joint))) return { at, chosen };
  const scoped = / (?:in|on|for|when|if|inside|to) /i.test(withoutFiller(chosen));
  const rest = other.replace(/^(?:with|via) /i, "");
  return {
    at,
    chosen,
    ban: ban(sentence, at, USE_VERB.test(rest) || RUN_VERB.test(rest) ? rest : `use ${rest}`, scoped),
  };
}

/** "Always use pnpm" turns down the other package managers. Without "always" or "only", it may be for one request. */
function rivalsOf(sentence: Sentence, preferred: { at: number; chosen: string } | undefined): Clause[] {
  const only = opened(sentence, ONLY);
  const named = only?.found[1] ?? preferred?.chosen ?? "";
  const pick = withoutFiller(named.replace(/^only | (?:only|exclusively)\b/gi, "")).toLowerCase();
  const rivals = RIVALS.find((tools) => tools.includes(pick))?.filter((tool) => tool !== pick);
  if (!rivals) return [];
  const { text } = sentence;
  const hedged =
    !/\b(?:only|always|exclusively|from now on|going forward)\b/i.test(text) ||
    HEDGE_AFTER.test(text.replace(ONLY_HERE, ""));
  return [ban(sentence, (only ?? preferred)?.at ?? 0, `use ${rivals.join(" or ")}`, hedged)];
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
