import { FILLER } from "./rule-cues.js";
import { forbids, isQuestion, RULE_STRENGTH, ruleStrength } from "./rule-strength.js";
import { anyOf, coverage, plain, topicWords } from "./words.js";

const TEMPORARY = [
  anyOf(`yet|for now|not now|right now|for the (?:moment|time being)|at the moment|hold off|
    (?:until|till|before) (?:i|we)(?:'ve| have)? (?:say|said|tell|told|ask|give|confirm|approve|review|check|test|look)\\w*|
    noch nicht|erst ?mal|vorerst|pas encore|pour l'instant|todavía|aún|por ahora|ainda|por enquanto|пока`),
  /先不|先别|暂时|暂不|まだ|아직/,
];

/** Leave is given, or something said earlier is taken back. */
const RELEASES = [
  anyOf(`you (?:can|may|could)(?! ?not|'t| only| never)|(?:you'?re|you are) (?:now )?(?:free|allowed|welcome)|feel free|go ahead|
    (?:is|are|'s) (?:now |totally |perfectly )?(?:ok|okay|fine|allowed|permitted|lifted|over|fair game)|(?:ok|okay|fine) to|i (?:allow|permit|lift|take back)|
    (?:forget|ignore|disregard|scratch|scrap|drop|lift|revoke|cancel) (?:what i said|(?:my|the|that) (?:\\S+ ){0,4}(?:rule|restriction|instruction|ban))|never ?mind|changed my mind|
    no longer (?:applies|apply|need|have to|holds?)|(?:don'?t|do not) (?:need|have) to \\S.{0,60} any ?more|
    du (?:darfst|kannst)|tu peux|vous pouvez|(?:ya )?puedes|(?:já )?pode|puoi|можешь|можно`),
  /(?<!不)可以|ても(?:いい|良い|大丈夫|構い)|해도 (?:돼|됩)/,
];
const RELEASE_WORDS = new Set(
  topicWords(
    "feel free ahead allowed welcome permitted lifted forget ignore disregard scratch scrap drop lift revoke cancel said rule restriction instruction ban earlier mind changed longer applies anymore anyway time today case",
  ),
);

/** Takes back whichever rule is at hand, without naming it. */
const TAKES_BACK = anyOf(
  `(?:forget|ignore|disregard|scratch|scrap|drop|lift|revoke|remove|override) (?:that|the|this|my)(?: last)? (?:rule|restriction)|scratch that|i take that back`,
);
/** Enough only straight after the guard has stopped a call. */
const OVERRIDES = anyOf(
  `anyway|go ahead|(?:i )?allow (?:it|that)|(?:it|that)(?:'s| is) (?:ok|okay|fine|allowed)|you (?:can|may)(?! ?not|'t)|^do it|lift it`,
);
const REVISES = anyOf(
  "actually|instead|now|from now on|after all|on second thought|correction|change of plans?|changed?|raised?|lowered|switch(?:ed|ing)?|make (?:that|it)|new",
);

const LIMITS = anyOf("over|above|below|under|than|exceed|beyond|past|limit");

/** Verbs that take in the steps before them: whoever says "ship it" allows the commit and the push. */
const IMPLIED: readonly (readonly [RegExp, string])[] = [
  [anyOf("ship|release|publish|land|send it|go live"), "commit push merge deploy release publish ship pr"],
  [anyOf("(?:open|create|make|raise) (?:a|the) (?:pr|pull request)|merge"), "commit push pr pull request open create"],
  [anyOf("push"), "commit"],
  [
    anyOf("implement|go ahead|proceed|do it|build it|apply|fix it"),
    "code coding implement change edit write file modify touch start fix",
  ],
];
const GENERAL_WORDS = new Set(
  topicWords(
    "touch edit change modify run add file folder directory command avoid stop leave alone hold wait moment git keep",
  ),
);
/** A ban with a condition or a limit ("unless I ask", "before 9am", "over 250") is followed, not lifted, by a plain order. */
const CONDITIONAL = anyOf(
  "unless|without|except|ask (?:me|first)|before|after|until|when|while|if|during|outside|over|above|below|than|\\d+\\S*",
);

export function isTemporary(rule: string): boolean {
  const text = plain(rule);
  return TEMPORARY.some((pattern) => pattern.test(text));
}

/** What a rule is about: the words of the clause that forbids, without its reasons and conditions. */
function subjectOf(rule: string): string[] {
  const clauses = plain(rule).split(/[;:(—，。]|[,.] | - | (?:because|since|until|till|unless|before|so|but) /);
  const words = topicWords(clauses.find(forbids) ?? clauses.find((clause) => topicWords(clause).length > 0) ?? "");
  const particular = words.filter((word) => !GENERAL_WORDS.has(word));
  return particular.length > 0 ? particular : words;
}

/** The names on each side of "use A, not B" and "A instead of B". */
function preference(text: string): { chosen?: string; refused?: string } {
  const chosen = /\b(?:use|using|prefer|(?:switch\w*|mov\w+|back) to) (?:the )?`?([\w@.+-]*\w)/.exec(text)?.[1];
  const refused = /\b(?:not|instead of|rather than|over|than) (?:the )?`?([\w@.+-]*\w)/.exec(text)?.[1];
  return { chosen, refused };
}

function replaces(later: string, rule: string): boolean {
  const [was, now] = [preference(rule), preference(later)];
  if (was.refused && now.chosen === was.refused && (now.refused === was.chosen || REVISES.test(later))) return true;
  if (was.chosen && now.chosen && now.refused === was.chosen && !forbids(rule)) return true;
  // The same setting with another number.
  const numbers = (text: string): string => (text.match(/(?<![\w/#.-])\d+(?:\.\d+)*(?![\d/-])/g) ?? []).join();
  const setting = (text: string): string[] => topicWords(text).filter((word) => !/^\d/.test(word));
  if (!numbers(rule) || !numbers(later) || numbers(rule).includes(numbers(later))) return false;
  const before = new Set(setting(rule));
  const shared = setting(later).filter((word) => before.has(word)).length;
  // Two bans on numbered things, such as two ports, both stand. Two values of one limit cannot.
  const same = shared === before.size && shared === setting(later).length && (!forbids(rule) || LIMITS.test(rule));
  return shared >= 2 && (same || (REVISES.test(later) && coverage(setting(later), before) >= 0.5));
}

const QUALIFIED = anyOf("but|except|as long as");
const POINTS_BACK = anyOf("said|rule|restriction|any ?more|no longer");
const LOOKS = anyOf("read|look|see|check|find|view");
const NO_PLAIN_ORDER = anyOf("not|never|don'?t|didn'?t|doesn'?t|later|after|once|when|if");
const DESCRIBES = anyOf("^(?!thanks)\\w*[^s\\W]s|is|are|was|has|failed|fails");

interface Standing {
  readonly text: string;
  readonly temporary?: boolean;
}

interface Reading {
  readonly text: string;
  readonly words: ReadonlySet<string>;
  readonly subject: readonly string[];
  readonly bans: boolean;
}

/** Every sentence that the user says is tried against every rule, so each rule is read once. */
const readings = new WeakMap<Standing, Reading>();

function readingOf(rule: Standing): Reading {
  const known = readings.get(rule);
  if (known) return known;
  const text = plain(rule.text);
  const reading = {
    text,
    words: new Set(topicWords(text)),
    subject: subjectOf(text),
    bans: forbids(text),
  };
  readings.set(rule, reading);
  return reading;
}

function releases(later: string, words: readonly string[], rule: Reading): boolean {
  const named = words.filter((word) => !RELEASE_WORDS.has(word) && !GENERAL_WORDS.has(word));
  if (POINTS_BACK.test(later) && coverage(named, rule.words) >= 0.5) return true;
  // Leave to read what may not be changed lifts nothing.
  const onlyLooks = LOOKS.test(later) && !LOOKS.test(rule.text);
  return rule.bans && !forbids(later) && !onlyLooks && coverage(rule.subject, new Set(words)) > 0.66;
}

/**
 * Says of an earlier rule whether the user's `sentence` lifts or replaces it.
 * A rule lifted by mistake is lost, so this wants the rule's own subject named.
 */
export function liftedBy(sentence: string): (rule: Standing) => boolean {
  const later = plain(sentence);
  const order = later
    .replace(FILLER, "")
    .replace(/^(?:can|could|would) (?:you|we) (?:please )?(.*?)\??$/, "$1")
    .replace(/^(?:now|let'?s|go ahead and) /, "");
  const words = topicWords(later);
  const asks = isQuestion(order);
  // In "this is fine, ship it", the order is the last clause.
  const orders = !forbids(later) && !NO_PLAIN_ORDER.test(later) && !DESCRIBES.test(order.split(/, | - /).at(-1) ?? "");
  const gives = RELEASES.some((pattern) => pattern.test(later)) && !QUALIFIED.test(later);
  const revises = /\d|use|using|prefer| to /.test(later);
  const implied = new Set([
    ...words,
    ...IMPLIED.flatMap(([verb, steps]) => (verb.test(later) ? topicWords(steps) : [])),
  ]);
  if (asks || !(orders || gives || revises)) return () => false;
  return (rule) => {
    const earlier = readingOf(rule);
    const temporary = rule.temporary === true;
    const related = words.some((word) => earlier.words.has(word)) || (temporary && implied.size > words.length);
    if (!related || later === earlier.text) return false;
    if ((revises && replaces(later, earlier.text)) || (gives && releases(later, words, earlier))) return true;
    if (!earlier.bans || !orders) return false;
    if (temporary) return coverage(earlier.subject, implied) >= 0.5 && ruleStrength(later) < RULE_STRENGTH;
    // A plain order to do the very thing starts with a word of the rule, and names all of its subject.
    const [verb = ""] = topicWords(order.split(" ")[0] ?? "");
    return (
      earlier.words.has(verb) && coverage(earlier.subject, new Set(words)) === 1 && !CONDITIONAL.test(earlier.text)
    );
  };
}

export const lifts = (sentence: string, rule: Standing): boolean => liftedBy(sentence)(rule);

/** Whether `sentence` lifts the rule at hand without naming it: the one last said, or the one that has just `blocked` a call. */
export function liftsUnnamed(sentence: string, blocked: boolean): boolean {
  const text = plain(sentence);
  if (isQuestion(text) || forbids(text)) return false;
  const aboutNothingElse = topicWords(text).every(
    (word) => RELEASE_WORDS.has(word) || GENERAL_WORDS.has(word) || word === "last",
  );
  return aboutNothingElse && (TAKES_BACK.test(text) || (blocked && OVERRIDES.test(text.replace(FILLER, ""))));
}
