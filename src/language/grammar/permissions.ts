// What one sentence of the user's permits or takes back. A question, a quotation and a plan for some other day do neither.
import { longRegex } from "../../text/long-regex.js";
import { memo } from "../../text/memo.js";
import { anyOf, topicWords } from "../words.js";
import { clausesOf } from "./clauses.js";
import { withoutReach } from "./keeping.js";
import { permissionInEnglish } from "./phrasebook.js";
import { plainEnglish, type Spans, unshield } from "./plain-english.js";
import { isPath } from "./read-path.js";
import { pathsIn, readRequest, type Wanted } from "./read-request.js";
import { isEveryFile } from "./target.js";

/**
 * - `once`: "just this once". Nothing of it is left for a later request.
 * - `request`: an order, or a permission that does not say for how long.
 * - `now`: "you can push now", which takes a ban back.
 * - `always`: "from now on", which also takes back "ask me first".
 */
export type Duration = "once" | "request" | "now" | "always";

export interface Permission {
  /** The sentence that gives it. */
  readonly said: string;
  readonly wanted: readonly Wanted[];
  readonly lasts: Duration;
  /** It is said as a permission ("you can", "go ahead and"), and not as a mere order. */
  readonly grants?: boolean;
  /** Its topic words, the verb first, for a rule that names no call. */
  readonly words: readonly string[];
}

/** "Forget what I said about vendor/". With no words, it is about the rule at hand. */
export interface TakeBack {
  readonly said: string;
  readonly words: readonly string[];
}

export interface Permitting {
  readonly permissions: readonly Permission[];
  readonly takeBacks: readonly TakeBack[];
}

/** Ends a clause, unless "and" only joins two things. */
const CLAUSE_END = /[,;:] | [-–—] | (?:so|but|then) |(?<!go ahead) (?:and|&) (?!the |⟦|\S*[/.]\S)/i;
const LEAD_IN = `ugh+|hm+|oh|ah|well|meh|dude|wait|yup|right|ok(?:ay)?|alright|yes|yeah|yep|sure|fine|great|cool|good|nice|perfect|lgtm|thanks|and|so|then|now|also|just|please|
  pls|plz|actually|finally|first|next|instead|always|from now on|going forward|(?:this|for) (?:once|(?:one )?time|one)|as an? (?:one[- ]off|exception)|exceptionally|in (?:this|that) case|i guess|i suppose|eh|for this(?: \\w+)?|let'?s|(?:can|could|would|will) you|
  (?:it'?s )?time (?:to|for an?)|(?:(?:we'?re|we are|you'?re|i'?m) )?(?:ready|good|cleared) (?:to|for)|(?:go ahead|proceed) with(?: the)?|
  i think|(?:i want|i need|i'?d like) you to|(?:we|you) (?:should|need to|have to|must)|go(?= (?!ahead|for|with|live|on)\\w)`;
const PERMITS = `(?:you|we) (?:can|may|could)|(?:you'?re|you are) (?:now )?(?:free|allowed|welcome|permitted|clear|ok) to|feel free to|
  (?:it'?s |it is )?(?:now |totally |perfectly |probably )?(?:ok|okay|fine|safe|allowed) (?:for you |now )?to|(?:it'?s |it is )(?:ok|okay|fine) if you|
  i (?:allow|permit|authori[sz]e) you to|(?:you have|i give you) (?:my )?(?:permission|approval|ok) to|i don'?t mind if you|permission granted to`;
const OPENING = longRegex(`^(?:(?:${PERMITS}|go ahead and|${LEAD_IN}) ){1,8}`, "i");
const ALLOWS = anyOf(PERMITS);
const GRANTS = anyOf(`${PERMITS}|go ahead and`);
/** Permission as a statement: "force pushing is fine on this branch", "vendor/ is fair game". */
const IS_ALLOWED = longRegex(
  String.raw`^(.+?)(?: is| are|'s) (?:(?:now|totally|perfectly) )?(?:ok|okay|fine|allowed|permitted|fair game|editable|unlocked|
  (?:no longer|not) (?:off[- ]limits|read[- ]only|frozen|banned|forbidden))(?: to (\w+))?(?! as\b)(.*)`,
  "i",
);
const SWITCHED = /^we(?:'ve| have|'re| are)? (?:switch|mov|migrat|go)\w* (?:back |over )?to (.+)/i;
const NO_NEED_TO_ASK =
  /^(?:you )?(?:don'?t|do not|no longer|no) (?:need|have) to (?:ask|check with)(?: me)?(?: any ?more)? (?:before|to|about) (?:you )?(.+)/i;

const NEGATED = anyOf("not|never|\\w+n't|dont|cant|no");
const DESCRIBES = anyOf(
  "^\\w*[^s\\W]s|^\\w+[^e]ed|^(?!bring)\\w+ing|is|are|was|were|has|failed|fails|^(?:i|i'\\w+|it|he|she|they|someone|did|why|what|how)",
);
/** An order for some other day asks for nothing yet. One that waits only for the agent's own work does. */
const PUT_OFF =
  anyOf(`later|tomorrow|next week|eventually|^before|(?:after|(?<!this |for )once(?! *$)|when|if)(?! (?:you|that|done|ready|needed|possible|
  necessary|finished|(?:it|they|everything|(?:all |the )*tests?|ci|lint)(?:'s| pass| (?:is|are) green| looks| works)\\w*))`);
const POLITE_REQUEST =
  /(?:^|[,;] |\b(?:ok|so|now|and|then|please) )(?:can|could|would|will) you\b(?! (?:be able|ever|even))/i;
const QUALIFIED = anyOf("but|except|as long as|provided|only");
const ONCE = anyOf("once|this (?:one )?time|one[- ]off|exception(?:ally)?|just this|for this|this one|for now|today");
const NOW = anyOf("now|any ?more|again|no longer|after all|fair game");
const ALWAYS = anyOf(
  "from now on|from here on|going forward|in (?:the )?future|whenever|any ?time|always|freely|without asking",
);
const REVISES = anyOf("actually|instead|after all");
/** "You can push this to main now" is about one push. */
const POINTS = /^\S+(?: push)? (?:this|that|it|these|those)\b/i;

const RULE = "(?:one(?= about)|rule|restriction|instruction|ban|constraint|limitation)s?";
const TAKES_BACK = [
  `(?:forget|ignore|disregard|scratch|scrap|drop|lift(?:ing)?|revoke|cancel|remove|never ?mind|nvm|take back|delete|undo|ditch|unpin|stop (?:remembering|following|applying|enforcing)|get rid of|retire|clear|unlearn)(?: about)? (?:what i (?:said|told you)|(?:my|the|that|this) (.{0,60}?)${RULE})(?: earlier| before)?(?:(?: about| on| against| regarding| re)? ([^,;]+))?(?=[,;]|$)`,
  `(?:my|the|that|this) (.{0,60}?)${RULE}(?: (?:about|on|against) (.+?))? (?:no longer (?:applies|holds)|(?:doesn'?t|does not) apply any ?more|is (?:now )?(?:lifted|over|gone|cancell?ed|void))`,
  "(?:i'?ve |i have |i )?changed my mind (?:about|on) ([^,;]+)",
  "(?:never ?mind|nvm|forget) (?:about )?the ((?:\\S+ ){1,4})(?:thing|part|bit)\\b",
  "(?:you )?(?:no longer (?:need|have) to (?!ask|check with)([^,;]+)|(?:don'?t|do not) (?:need|have) to (?!ask|check with)([^,;]+?) any ?more)",
  "(?:scratch that|never ?mind that|(?:forget|ignore|disregard|undo|cancel|revoke)(?<!undo(?= (?:that|this)(?!.*\\brule))) (?:that|this|my (?:last|previous) message)|i take (?:that|it) back)(?=[,;]|$)",
].map((source) =>
  longRegex(
    `(?:^|[,;] |\\b(?:i'?m|i am|i|you can|just|please|ok|okay|actually|and|so|oh|also|on (?:reflection|second thoughts?)|well|hm+|fine|yeah|then|now|let'?s|btw) )${source}`,
    "i",
  ),
);
const ABOUT_NOTHING = new Set(topicWords("last earlier previous old whole said rule time today"));

const MAY_REACH_ON = longRegex(
  String.raw`[^\x00-\x7f\u2000-\u206f]|\b(?:${RULE}|said|told|mind|nvm|forget|scratch|back|no longer|any ?more|ask|check with|you (?:can|may|could)|we (?:can|may)|
  free|allow\w*|permi\w+|authori\w+|welcome|ok|okay|fine|safe|clear|fair game|editable|unlocked|off[- ]limits|only|from (?:now|here) on|going forward|
  future|whenever|any ?time|always|asking|use|we(?:'ve| have|'re| are)? (?:switch|mov|migrat|go)\w*|darfst|kannst|peux|pouvez|puedes|pode|puoi)\b`,
  "i",
);

function takeBackIn(english: string, spans: Spans): string[] | undefined {
  const found = TAKES_BACK.map((pattern) => pattern.exec(withoutReach(english))).find(Boolean);
  return found
    ? topicWords(unshield(found.slice(1).join(" "), spans)).filter((word) => !ABOUT_NOTHING.has(word))
    : undefined;
}

/** The phrase that a clause asks for or permits, from its verb on. */
function phraseOf(clause: string, sentence: string): { phrase: string; lasts: Duration } | undefined {
  const opening = OPENING.exec(clause)?.[0] ?? "";
  const text = clause.slice(opening.length).replace(/\W+$/, (end) => end.replace(/[^⟧/*]/g, ""));
  const [, unasked] = NO_NEED_TO_ASK.exec(text) ?? [];
  if (unasked) return { phrase: unasked.replace(/ any ?more$/i, ""), lasts: "always" };
  const [, chosen] = SWITCHED.exec(text) ?? [];
  if (chosen) return { phrase: `use ${chosen}`, lasts: "now" };

  const [, thing, verb, rest = ""] =
    opening === "" || !ALLOWS.test(opening.toLowerCase())
      ? (IS_ALLOWED.exec(text.replace(/(?<=\b(?:is|are))n'?t\b/i, " not")) ?? [])
      : [];
  const allows = thing !== undefined || ALLOWS.test(opening.toLowerCase());
  const main = text.toLowerCase().split(/ (?:after|once|when|if|because|since|that|which|where|what|as) /)[0] ?? "";
  if (thing === undefined && (NEGATED.test(main.replace(/ --\S+/g, "")) || (!allows && DESCRIBES.test(main))))
    return undefined;
  if (PUT_OFF.test(sentence.replace(/(?:ok|okay|fine|mind) if you/, ""))) return undefined;

  const isPlace = /^\S*[/.]\S*$|^⟦/.test(thing ?? "");
  // "src/ is fine" may only say that it needs no work.
  if (isPlace && !verb && /\b(?:is|are) (?:ok|okay|fine)\b/i.test(text) && !thing?.startsWith("⟦")) return undefined;
  const touches = (isPlace && !thing?.startsWith("⟦")) || /fair game|editable|unlocked|limits|only|frozen/i.test(text);
  const implied = verb ?? (touches ? "touch" : /^[\w@-]+$/.test(thing ?? "") && !/ing$/.test(thing ?? "") ? "use" : "");
  const whole = thing === undefined ? text : `${implied} ${thing}`.trim();
  const phrase = whole.replace(
    /,? (?:just |only )?(?:this (?:one )?time|this once|once|without asking(?: me)?|whenever .*|any ?time|freely|if (?:you )?(?:need|have|want|must|necessary).*|after all|instead(?: of .*)?)(?= |$)/gi,
    "",
  );
  if (ONCE.test(sentence)) return { phrase, lasts: "once" };
  if (ALWAYS.test(sentence) && !POINTS.test(phrase)) return { phrase, lasts: "always" };
  const isGeneral = allows
    ? NOW.test(clause.toLowerCase()) || (thing !== undefined && rest === "")
    : /^use /i.test(phrase) && REVISES.test(sentence);
  return { phrase, lasts: isGeneral && !POINTS.test(phrase) ? "now" : "request" };
}

/** The same calls, where it is not sure that they were meant. */
export const hinted = (wanted: readonly Wanted[]): Wanted[] => wanted.map(({ target }) => ({ target, fit: "hints" }));

const WANTS = anyOf(
  "(?:i|we) (?:do |really |also )?(?:need|want)|needs?|should|has to|have to|must|wrong|broken|outdated|(?:is|are) (?:fine|ok|okay)(?! as)",
);
const changesSomething = ({ wanted }: Permission): boolean => wanted.some(({ target }) => isEveryFile(target));

/** "/commit-push-pr" asks for what its name says. */
const slashCommand = (sentence: string): string =>
  sentence.replace(/^\/(?:[\w-]+:)?([\w-]+)(?= |$)/, (_, name: string) =>
    /^(?:create|open)-pr$/.test(name) ? "open a PR," : `${name.split(/[-_]/).join(", ")},`,
  );

/** In "there is a conflict in a.sql, you can edit it", the file is the one that the sentence has named. */
function withFileNamed(english: string, spans: Spans): string {
  const found = /(?<=\b(?:edit|change|modify|touch|update|patch|fix) )(?:it|that file|that one)\b/i.exec(english);
  const paths = english
    .slice(0, found?.index ?? 0)
    .split(/[\s,;()]+/)
    .filter((word) => isPath(unshield(word, spans)));
  return found && paths.length === 1
    ? english.slice(0, found.index) + paths[0] + english.slice(found.index + found[0].length)
    : english;
}

/** "If staging looks healthy, you can push": the guard cannot tell whether it does. */
function conditionalIn(english: string, said: string, spans: Spans): Permission[] {
  const phrase = (PERMITS_IF.exec(english) ?? MAY_BE_DONE.exec(english))
    ?.slice(1)
    .find(Boolean)
    ?.replace(/^merg$/i, "merge");
  return phrase && !NEGATED.test(phrase)
    ? [{ said, wanted: hinted(readRequest(phrase, spans)), lasts: "request", words: [] }]
    : [];
}
const MAY_BE_DONE =
  /\b(?:can|could|may|ready to) (?:probably |now |all )?(?:be|get) (commit|push|merg|deploy|publish)t?ed\b/i;
const PERMITS_IF = longRegex(
  String.raw`\b(?:if|once|when|as long as) .+?(?:\b(?:${PERMITS}|go ahead and) |, (?:then )?(?=push|commit|merge|deploy))([^,;]+)|(?:\b(?:${PERMITS}|go ahead and) |^(?=push|commit|merge|deploy))([^,;]+?),? (?:if|once|when|as long as) `,
  "i",
);

/** The sentence as plain English, unless it only asks a question. */
function requestIn(said: string) {
  const { sentences, spans } = plainEnglish(slashCommand(said), permissionInEnglish);
  const english = withFileNamed(sentences.join(", "), spans).replace(
    /(?: with(?: the| this)?(?: commit)? (?:message|msg):?|(?<=\b(?:as|message|-m))) ⟦\d+⟧/,
    "",
  );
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
  return durations.includes("now") || durations.includes("always") || takeBackIn(english, spans) !== undefined;
});

export const permissionsIn = memo(500, (said): Permitting => {
  const request = requestIn(said);
  if (!request) return { permissions: [], takeBacks: [] };
  const { sentences, spans, english, lower } = request;
  const words = takeBackIn(english, spans);
  // What the sentence forbids runs on over its commas: "don't commit, push or merge".
  const forbidden = clausesOf({ sentences, spans }).bans.map(({ phrase }) => phrase.toLowerCase());
  const permissions = english.split(CLAUSE_END).flatMap((clause): Permission[] => {
    const { phrase, lasts } = phraseOf(clause.trim(), lower) ?? {};
    if (
      !phrase ||
      !lasts ||
      forbidden.some((banned) => / (?:or|and) /.test(banned) && banned.includes(phrase.toLowerCase()))
    )
      return [];
    const wanted = readRequest(phrase, spans);
    const isNarrowed =
      QUALIFIED.test(lower.slice(lower.indexOf(clause.toLowerCase()) + clause.length)) && lasts !== "once";
    return [
      {
        said,
        wanted,
        grants: GRANTS.test(clause.toLowerCase()),
        lasts: isNarrowed ? "request" : lasts,
        words: topicWords(unshield(phrase, spans)),
      },
    ];
  });
  // Words that are not understood may still ask for a change to the file that they name.
  const wants = !PUT_OFF.test(lower) && (WANTS.test(lower) || permissions.some(changesSomething));
  const open = english.split(CLAUSE_END).filter((clause) => !NEGATED.test(clause.toLowerCase()));
  const named = wants ? pathsIn(forbidden.length === 0 ? english : open.join(", "), spans) : [];
  if (named.length > 0) permissions.push({ said, wanted: hinted(named), lasts: "request", words: [] });
  if (forbidden.length === 0 && permissions.every(({ words }) => words.length === 0))
    permissions.push(...conditionalIn(english, said, spans));
  return { permissions, takeBacks: words ? [{ said, words }] : [] };
});
