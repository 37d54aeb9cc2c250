// What one sentence of the user's permits or takes back. A question, a quotation and a plan for some other day do neither.
import { longRegex } from "../../text/long-regex.js";
import { memo } from "../../text/memo.js";
import { affirms } from "../negation.js";
import { anyOf, FILLER, hasForeignWords, isEnglish, plain, topicWords } from "../words.js";
import type { Clause } from "./ban-clause.js";
import { clausesOf } from "./clauses.js";
import { inActiveVoice, PARTICIPLES } from "./passive.js";
import { asksInOtherLanguage, permissionInEnglish } from "./phrasebook.js";
import { plainEnglish, type Spans, unshield } from "./plain-english.js";
import { withPronounNamed } from "./pronouns.js";
import { asOrder, isAboutCode, pathsIn, readRequest, type Wanted } from "./read-request.js";
import { RULE, type TakeBack, takeBacksIn } from "./take-backs.js";
import { isEveryFile } from "./target.js";

/**
 * - `once`: "just this once". Nothing of it is left for a later request.
 * - `request`: an order, or a permission that does not say for how long.
 * - `now`: "you can push now", which takes a ban back.
 * - `always`: "from now on", which also takes back "ask me first".
 */
export type Duration = "once" | "request" | "now" | "always";

export type Single = "surely" | "perhaps" | undefined;

export interface Permission {
  /** The sentence that gives it. */
  readonly said: string;
  readonly wanted: readonly Wanted[];
  readonly lasts: Duration;
  /** It is said as a permission ("you can", "go ahead and"), and not as a mere order. */
  readonly grants?: boolean;
  /** It is for one call, `surely` ("one time") or `perhaps` ("just this once"), and not for as many as the request takes. */
  readonly single?: Single;
  /** The stem of its first word. */
  readonly verb?: string | undefined;
  /** Its object is a pronoun, or "that one". */
  readonly points?: boolean | undefined;
  /** The user still wants to be asked each time. */
  readonly ifAsked?: boolean;
  /** Its topic words, the verb first, for a rule that names no call. */
  readonly words: readonly string[];
}

export interface Permitting {
  readonly permissions: readonly Permission[];
  readonly takeBacks: readonly TakeBack[];
}

/** Ends a clause, unless "and" only joins two things. */
const CLAUSE_END = /[,;:] | [-–—] | (?:so|but|then) |(?<!go ahead) (?:and|&) (?!the |remote\b|⟦|\S*[/.]\S)/i;
const LEAD_IN = `ugh+|lol|hm+|oh|ah|well|meh|dude|wait|(?:nvm|never ?mind)(?= you | it| go ahead| feel free)|yup|right|ok(?:ay)?|alright|yes|yeah|yep|sure|fine|great|cool|good(?! to )|nice|perfect|lgtm|thanks|and|but|so|then|now|also|just|please|
  pls|plz|actually|finally|first|next|instead|always|from now on|going forward|(?:this|for) (?:once|(?:one )?time|one)|as an? (?:one[- ]off|exception)|exceptionally|in (?:this|that) case|on second thoughts?|for (?:now|today|the rest of (?:the|this) \\w+)|i guess|i suppose|eh|(?:for|on|in) this(?: \\w+)?(?: alone| only)?|let'?s|(?:can|could|would|will) you|
  (?:it'?s |is the )?time (?:to|for(?: an?)?)|(?:(?:we'?re|we are|you'?re|i'?m) )?(?:ready|good|cleared|all clear|green light) (?:to|for|on)(?: the)?|(?:mind|try)(?= \\w+ing)|try (?:to|and)|go on and|(?:go ahead|proceed) with(?: the)?|
  i think|(?:you |we )?m(?:ight|ay) as well|(?:i want|i need|i'?d like) you to|(?:we|you) (?:should|need to|have to|must)|go(?= (?!ahead|for|with|live|on|outside|beyond)\\w)`;
const PERMITS = `(?:you|we) (?:can|may|could)|(?:you'?re|you are) (?:now )?(?:free|allowed|welcome|permitted|clear|ok) to|feel free to|
  (?:it'?s |it is )?(?:now |totally |perfectly |probably )?(?:ok|okay|fine|safe|allowed) (?:for you |now )?to|(?:it'?s |it is )(?:ok|okay|fine) if you|
  i (?:allow|permit|authori[sz]e) you to|(?:you have|you'?ve got|i give you) (?:my )?(?:permission|approval|ok|blessing|go[- ]ahead) (?:to|for)|i(?:'m| am) (?:happy|fine|ok) (?:for you to|with you)|i don'?t mind if you|permission granted to|you get(?= (?:one|a single) )`;
const OPENING = longRegex(`^(?:(?:${PERMITS}|go ahead and|${LEAD_IN}) ){1,8}`, "i");
const ALLOWS = anyOf(PERMITS);
const GRANTS = anyOf(`${PERMITS}|go ahead and`);
/** Permission as a statement: "force pushing is fine on this branch", "vendor/ is fair game". */
const IS_ALLOWED = longRegex(
  String.raw`^(.+?)(?: is| are|'s) (?:(?:now|totally|perfectly) )?(?:ok|okay|fine|(?:allowed|permitted)(?! to)|fair game|editable|unlocked|all yours|free(?= now| again| to edit)|safe(?= to)|(?<=are )back on(?=$)|
  (?:no longer|not) (?:off[- ]limits|read[- ]only|frozen|banned|forbidden))(?: to (\w+))?(?! as\b(?! well))(.*)`,
  "i",
);
/** "It can be committed", "get it committed", "I want this pushed". */
const PASSIVE = longRegex(
  String.raw`^(?:(?:get|have|i(?: want| need|'d like)) ((?:\S+ ){1,3}?)|((?:\S+ ){1,3}?)(?:can|may) (?:now |all )?(?:be|get) )(${PARTICIPLES})`,
  "i",
);
const SWITCHED = /^we(?:'ve| have|'re| are)? (?:switch|mov|migrat|go)\w* (?:back |over )?to (.+)/i;
const NO_NEED_TO_ASK =
  /^(?:you )?(?:(?:don'?t|do not|no longer|no) (?:need|have) to (?:ask|check with)|stop asking)(?: me)?(?: any ?more)? (?:before|to|about) (?:you )?(.+)/i;

const NEGATED = anyOf("not|never|\\w+n't|dont|cant|no|^(?:without|hold|pause|postpone|defer|sit on)");
const DESCRIBES = anyOf(
  "^\\w*[^s\\W]s|^\\w+[^e]ed|^(?!bring)\\w+ing|is|are|was|were|has|failed|fails|(?<=^\\w+ )(?:got|gets|went|goes|came|took|takes|had|will|would)|(?<=^\\w+ (?!what|all|every|any)\\w+ )(?:should|must)(?= be)|^push back|(?<=^(?:commit|push|pr|merge|release|deploy|build) (?!the|all|any|my|our|your)\\S+ )(?:looks|seems|needs|says|shows|broke|breaks|\\w+ed(?= (?:this|that|the|an?|it)\\b))|^(?:i|i'\\w+|it|he|she|they|someone|did|why|what|how)",
);
/** An order for some other day asks for nothing yet. One that waits only for the agent's own work does. */
const PUT_OFF =
  anyOf(`later|tomorrow|(?:one|some) ?day|at some point|(?:just|but) not (?:today|yet|now|right now)\\W*$|next week|eventually|^before|(?:after(?! all\\b(?! the| of))|(?<!this |for )once(?! *$|[,;]| (?:now|more|only|and|to|so)\\b)|when|if)(?! (?:you|that|done|ready|needed|possible|
  necessary|finished|(?:it|that) helps|(?:it|they|everything|(?:all |the )*tests?|ci|lint)(?:'s| pass| (?:is|are) green| looks| works)\\w*))`);
/** "You can deploy, but ask me first" leaves the last word with the user. */
const IF_ASKED = anyOf(
  "(?:but|just|provided|(?:as|so) long as|if)(?: only)?(?: if)?(?: you)?(?: always| please)? (?:ask|check (?:with|in)|confirm with|get my|run it (?:by|past) me)|(?:if|when|once|after|as long as) i (?:approve|say|agree|ok|confirm|give)|with my (?:ok|approval|permission|go[- ]ahead)",
);
const POLITE_REQUEST =
  /(?:^|[,;] |\b(?:ok|so|now|and|then|please) )(?:can|could|would|will) you\b(?! (?:be able|ever|even))/i;
const QUALIFIED = anyOf("but|except|as long as|provided|only");
const ONCE = anyOf(
  "once|(?:this|one) time|^one|for one|you get (?:one|a single)|one[- ]off|exception(?:ally)?|just this|for this|this one|for now|today",
);
const ONE_CALL = anyOf(
  "(?<!this )once(?=\\W*$|,| (?:now|more|only|and)\\b)|(?<!this )one time|(?:this one|for one|get one|a single|^one) (?:commit|push|merge|deploy|run|force[- ]?push)",
);
const ONE_OCCASION = anyOf("this (?:once|one time|one(?=\\W*$|,))|one[- ]off");
export const singleIn = (said: string): Single =>
  ONE_CALL.test(said) ? "surely" : ONE_OCCASION.test(said) ? "perhaps" : undefined;
const NOW = anyOf("now|any ?more|again|no longer|after all|fair game");
const ALWAYS = anyOf(
  "from now on|from here on|going forward|in (?:the )?future|whenever|any ?time|always|freely|as needed|without asking|(?:all|as (?:much|often) as) you (?:want|like)",
);
const REVISES = anyOf("actually|instead|after all|backwards|other way a?round|correction");
/** "You can push this to main now" is about one push. */
const POINTS = /^\S+(?: push)? (?:this|that|it|these|those)\b/i;

const MAY_REACH_ON = longRegex(
  String.raw`[^\x00-\x7f\u2000-\u206f]|\b(?:${RULE}|freeze|embargo|said|told|mind|nvm|forget|scratch|back|no longer|any ?more|ask|check(?:ing)? (?:with|in)|confirm\w*|again|(?:each|every) time|all you|yours|needed|can|may|you could|
  free|allow\w*|permi\w+|authori\w+|welcome|ok|okay|fine|safe|clear|fair game|editable|unlocked|off[- ]limits|only|from (?:now|here) on|going forward|
  future|whenever|any ?time|always|asking|use|we(?:'ve| have|'re| are)? (?:switch|mov|migrat|go)\w*|darfst|kannst|peux|pouvez|puedes|pode|puoi)\b`,
  "i",
);

/** The phrase that a clause asks for or permits, from its verb on. */
function phraseOf(clause: string, sentence: string): { phrase: string; lasts: Duration } | undefined {
  const opening = OPENING.exec(clause)?.[0] ?? "";
  const [passive, wanted, subject, verbs = ""] = PASSIVE.exec(clause.slice(opening.length)) ?? [];
  if (passive) {
    const active =
      inActiveVoice((wanted ?? subject ?? "").trim(), verbs) + clause.slice(opening.length + passive.length);
    return phraseOf(subject ? `you can ${active}` : active, sentence);
  }
  const words = clause.slice(opening.length).replace(/\W+$/, (end) => end.replace(/[^⟧/*]/g, ""));
  const takesGerund = /(?:with|mind|try) $/i.test(opening);
  const text = takesGerund ? asOrder(words) : words;
  const [, unasked] = NO_NEED_TO_ASK.exec(text) ?? [];
  if (unasked) return { phrase: unasked.replace(/ any ?more$/i, ""), lasts: "always" };
  const [, allowed] = /^i(?:'ll| will)? allow (?:the )?([@\w./-]+)$/i.exec(text) ?? [];
  if (allowed) return { phrase: `use ${allowed}`, lasts: "request" };
  const [, chosen] = SWITCHED.exec(text) ?? [];
  if (chosen) return { phrase: `use ${chosen}`, lasts: "now" };

  const [, thing, verb, rest = ""] =
    opening === "" || !ALLOWS.test(opening.toLowerCase())
      ? (IS_ALLOWED.exec(text.replace(/(?<=\b(?:is|are))n'?t\b/i, " not")) ?? [])
      : [];
  const allows = thing !== undefined || ALLOWS.test(opening.toLowerCase());
  const main = text.toLowerCase().split(/ (?:after|once|when|if|because|since|that|which|where|what|as) /)[0] ?? "";
  if (
    thing === undefined &&
    (NEGATED.test(main.replace(/ --\S+/g, "")) || (!allows && !takesGerund && DESCRIBES.test(main)))
  )
    return undefined;
  if (PUT_OFF.test(sentence.replace(/(?:ok|okay|fine|mind) if you/, "").replace(IF_ASKED, ""))) return undefined;

  const isPlace = /^\S*[/.]\S*$|^⟦/.test(thing ?? "");
  // "src/ is fine" and "the deploy is fine" may only say that nothing is wrong with them.
  const mayBeVerdict = (isPlace && !thing?.startsWith("⟦")) || /^(?:the|your|our|my) /i.test(thing ?? "");
  const corrects = isPlace && /(?:don'?t|do not|never) \w+ \S*[/.]|[/.]\w* is the one to/.test(sentence);
  if (mayBeVerdict && !corrects && !verb && /\b(?:is|are) (?:ok|okay|fine)\b(?! too| as well)/i.test(text))
    return undefined;
  const touches =
    (isPlace && !thing?.startsWith("⟦")) || /fair game|editable|unlocked|yours|limits|only|frozen/i.test(text);
  const implied = verb ?? (touches ? "touch" : /^[\w@-]+$/.test(thing ?? "") && !/ing$/.test(thing ?? "") ? "use" : "");
  const whole =
    thing === undefined
      ? text
      : `${implied} ${thing.replace(/^(?:an? )?(?:(?:normal|regular|ordinary|plain) )?/i, "")}`.trim();
  const phrase = whole
    .replace(/^(?:one|a single) /i, "")
    .replace(
      /,? (?:just |only )?(?:(?:this|one|this one) time|this once|once|without asking(?: me)?|whenever.*|(?:all|as (?:much|often) as) you (?:want|like)|any ?time|freely|as needed|from (?:now|here) on(?: out)?|going forward|if (?:you )?(?:need|have|want|must|necessary|(?:it|that) helps).*|after all|instead(?: of .*)?)(?= |$)/gi,
      "",
    );
  if (ONCE.test(sentence)) return { phrase, lasts: "once" };
  if (ALWAYS.test(sentence) && !POINTS.test(phrase)) return { phrase, lasts: "always" };
  const isGeneral = allows
    ? NOW.test(clause.toLowerCase()) ||
      (thing !== undefined && /^(?: (?:with|by) me| here| in this (?:repo|project)\w*)?$/.test(rest))
    : /^use /i.test(phrase) && REVISES.test(sentence);
  return { phrase, lasts: isGeneral && !POINTS.test(phrase) ? "now" : "request" };
}

/** The same calls, where it is not sure that they were meant. */
export const hinted = (wanted: readonly Wanted[]): Wanted[] => wanted.map(({ target }) => ({ target, fit: "hints" }));

const WANTS = anyOf(
  "(?:i|we) (?:do |really |also )?(?:need|want)|needs?|should|has to|have to|must|wrong|broken|outdated|(?:is|are) (?:fine|ok|okay)(?! as)",
);
const RELENTS = anyOf(
  "you (?:can|may) (?:do|have|work)|(?:can|may) go|(?:get|put|send) (?:it|this) (?:on|in|to|onto|into)|all yours|i(?:'m| am) (?:done|finished) (?:with|in)|anyway|(?:fine|okay)(?! as)|allowed(?! to)|i(?:'ll| will)? allow|exception|i was wrong|you(?:'ll| will) (?:have|need) to|(?:what|whatever(?: \\w+)?|as) you (?:want|like|need)|away|^\\w+ it,? just",
);
/** Whether a sentence puts its act off, or keeps it for the speaker. */
export const putsOff = (sentence: string): boolean =>
  PUT_OFF.test(plain(sentence)) || /\bi(?:'ll| will) |\bmyself\b|\btonight\b/.test(plain(sentence));

/** Whether a sentence has the tone of giving way, whatever it is about. */
export const soundsPermissive = (sentence: string): boolean =>
  affirms(sentence) &&
  !/\b(?:rule|ban) (?:stays|stands|still)\b/i.test(sentence) &&
  RELENTS.test(plain(sentence)) &&
  !PUT_OFF.test(plain(sentence));

/** Whether it asks for a change, and names no file. */
export const changesSomething = ({ wanted }: Permission): boolean => wanted.some(({ target }) => isEveryFile(target));

/** "/commit-push-pr" asks for what its name says. */
const slashCommand = (sentence: string): string =>
  sentence.replace(/^\/(?:[\w-]+:)?([\w-]+)(?= |$)/, (_, name: string) =>
    /^(?:create|open)-pr$/.test(name) ? "open a PR," : `${name.split(/[-_]/).join(", ")},`,
  );

/** "If staging looks healthy, you can push": the guard cannot tell whether it does. */
function conditionalIn(english: string, said: string, spans: Spans): Permission[] {
  const phrase = PERMITS_IF.exec(english)?.slice(1).find(Boolean);
  return phrase && !NEGATED.test(phrase)
    ? [{ said, wanted: hinted(readRequest(phrase, spans)), lasts: "request", words: [] }]
    : [];
}
const PERMITS_IF = longRegex(
  String.raw`\b(?:if|once|when|as long as) .+?(?:\b(?:${PERMITS}|go ahead and) |, (?:then )?(?=push|commit|merge|deploy))([^,;]+)|(?:\b(?:${PERMITS}|go ahead and) |^(?=push|commit|merge|deploy))([^,;]+?),? (?:if|once|when|as long as) `,
  "i",
);

/** "Why don't you push" may suggest a push, or ask for a reason. */
function suggestedIn(said: string): Permission[] {
  const phrase = SUGGESTS.exec(plain(said).replace(FILLER, ""))?.[1];
  return phrase ? [{ said, wanted: hinted(readRequest(asOrder(phrase), [])), lasts: "request", words: [] }] : [];
}
const SUGGESTS =
  /^(?:why (?:don'?t (?:you|we)|not)|(?:how|what) about(?: you| we)?|(?:can|could|shall|should) we) (?:(?:just|also|please) )?([^,;?]+)/;

/** From here on the words are someone else's, or are what the user wants explained. */
const NOT_ASKED_FOR =
  /(?<!\b(?:i|you)(?: just| already)? )\b(?:(?:said|says|wrote|suggest(?:s|ed)):|was like[:,]).*|\b(?:thinks|said to|how (?:to|i|we|you would)|what (?:if|would)) [^,;]*/i;
/** "In a.ts, change the timeout." */
const PLACE_FIRST = /^in (\S+[./]\S+|⟦\d+⟧), ([^,;]+)/i;

/** The sentence as plain English, unless it only asks a question. */
function requestIn(said: string) {
  const { sentences, spans } = plainEnglish(withPronounNamed(slashCommand(said)), permissionInEnglish);
  const english = sentences
    .join(", ")
    .replace(NOT_ASKED_FOR, "")
    .replace(PLACE_FIRST, "$2 in $1")
    .replace(/(?<=\bpush), (?=(?:on|to) \S+$)/i, " ")
    .replace(/(?: with(?: the| this)?(?: commit)? (?:message|msg):?|(?<=\b(?:as|message|-m))) ⟦\d+⟧/, "");
  if (/[?？]$/.test(english) && !POLITE_REQUEST.test(english)) return undefined;
  const lower = english.toLowerCase().replace(/\?+$/, "");
  return { sentences, spans, english, lower };
}

/** False for a sentence that surely takes nothing back and permits nothing for good. It is far quicker than reading it. */
export const mayReachOn = memo(500, (said): boolean => {
  const request = MAY_REACH_ON.test(said) && requestIn(said);
  if (!request) return false;
  const { spans, english, lower } = request;
  const durations = english.split(CLAUSE_END).map((clause) => phraseOf(clause.trim(), lower)?.lasts);
  return durations.includes("now") || durations.includes("always") || takeBacksIn(said, english, spans).length > 0;
});

/** What a sentence forbids runs on over its commas ("don't commit, push or merge"), and "check in with me before…" is no request. */
function isPartOf({ phrase, asksFirst }: Clause, request: string): boolean {
  const banned = phrase.toLowerCase();
  return (
    (/ (?:or|and) /.test(banned) && banned.includes(request)) || (asksFirst && ` ${request}`.includes(` ${banned}`))
  );
}

export const permissionsIn = memo(500, (said): Permitting => {
  const request = requestIn(said);
  if (!request) return { permissions: suggestedIn(said), takeBacks: [] };
  const { sentences, spans, english, lower } = request;
  const { bans } = clausesOf({ sentences, spans });
  const mayOnlyTell = !isEnglish(said) && !asksInOtherLanguage(said);
  const permissions = english.split(CLAUSE_END).flatMap((clause): Permission[] => {
    const { phrase, lasts } = phraseOf(clause.trim(), lower) ?? {};
    if (!phrase || !lasts || bans.some((ban) => isPartOf(ban, phrase.toLowerCase()))) return [];
    const wanted = readRequest(phrase, spans);
    // "Commit ist fehlgeschlagen" opens like an English order, and is none.
    if (mayOnlyTell && hasForeignWords(english.slice(english.indexOf(clause))))
      return [{ said, wanted: hinted(wanted), lasts: "request", words: [] }];
    const grants = GRANTS.test(clause.toLowerCase()) || IS_ALLOWED.test(clause);
    if (IF_ASKED.test(lower))
      return grants ? [{ said, wanted, lasts: lasts === "once" ? lasts : "always", ifAsked: true, words: [] }] : [];
    const isNarrowed =
      QUALIFIED.test(lower.slice(lower.indexOf(clause.toLowerCase()) + clause.length)) && lasts !== "once";
    return [
      {
        said,
        wanted,
        grants,
        verb: isAboutCode(phrase) ? undefined : topicWords(/^\w*/.exec(unshield(phrase, spans))?.[0] ?? "")[0],
        points: POINTS.test(phrase),
        single: lasts === "once" ? singleIn(lower) : undefined,
        lasts: isNarrowed ? "request" : lasts,
        words: topicWords(unshield(phrase, spans)),
      },
    ];
  });
  // Words that are not understood may still ask for a change to the file that they name.
  const wants = !PUT_OFF.test(lower) && (WANTS.test(lower) || permissions.some(changesSomething));
  const open = english.split(CLAUSE_END).filter((clause) => !NEGATED.test(clause.toLowerCase()));
  const named = wants ? pathsIn(bans.length === 0 ? english : open.join(", "), spans) : [];
  if (named.length > 0) permissions.push({ said, wanted: hinted(named), lasts: "request", words: [] });
  if (bans.length === 0 && permissions.every(({ words, ifAsked }) => words.length === 0 && !ifAsked))
    permissions.push(...conditionalIn(english, said, spans), ...suggestedIn(said));
  return { permissions, takeBacks: takeBacksIn(said, english, spans) };
});
