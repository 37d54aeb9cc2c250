import { inEnglish } from "./languages.js";
import {
  FILLER,
  FORBIDDING,
  HEDGE_AFTER,
  HEDGE_BEFORE,
  LEAD_IN,
  PHRASE_END,
  RIVALS,
  RUN_VERB,
  USE_VERB,
} from "./wording.js";

/** Something that a rule turns down, as what would follow "never". */
export interface Ban {
  readonly phrase: string;
  /** A condition, an exception or a softening goes with it. */
  readonly hedged: boolean;
  /** What follows "except". */
  readonly exception?: string | undefined;
}

export interface Clauses {
  readonly bans: readonly Ban[];
  /** What the rule says to use. */
  readonly chosen: readonly string[];
  /** The rule's words, in English. */
  readonly sentences: readonly string[];
  /** Text in backticks or quotes. In the other fields `⟦0⟧` stands for the first, so that its punctuation ends no clause. */
  readonly spans: readonly string[];
}

/** A longer sentence is a paste, and a longer rule a document. */
const MAX_SENTENCE = 600;
const MAX_RULE = 8000;

const BOUNDARY = "(?:^|[,;:(—–]|\\s-\\s|\\s(?=(?:and|but|so|please|then|just)\\s))\\s*";
const OPENING = `${BOUNDARY}(?:${LEAD_IN},? ){0,4}`;
const PROHIBITION = new RegExp(
  `${OPENING}(${FORBIDDING})(?:,? (?:${FILLER}|even|be(?= \\w+ing )|go and|try to|attempt to|you dare),?(?= )){0,3} (?=\\S)`,
  "gi",
);
const SUBJECT =
  "(?:(?:we|you|i)(?:'re| are|'d| would| should| must| only| always| need to| want you to)* |let'?s |(?:this|the|our) (?:repo|project|codebase|team) |(?:can|could) you(?: please)? )?";
const CHOOSE =
  "(?:us(?:e|ing)|(?<=(?:repo|project|codebase|team) )uses|run|prefer|stick (?:to|with)|go with|favou?r|(?:install|search|test|build|format)(?: \\w+)? (?:with|using|via))";
const CHOICE = new RegExp(`${OPENING}${SUBJECT}(?:only )?(${CHOOSE}) (.+)`, "i");
const CONTRAST =
  /^(.+?)[,;]?\s*(?:[(—–]|\s-)?\s*(?<![\w-])(?:and |but )?(instead of|rather than|in place of|not|never|over|to) (.+)/i;
const INSTEAD_FIRST = new RegExp(
  `${OPENING}(?:instead of|rather than) (.+?),? (?:please |always |just )?(?:use|run) `,
  "i",
);
const BARE_CONTRAST = new RegExp(
  `${OPENING}(?:it'?s )?([^\\s,]+)(?: only| please| here)?,? (?:not|instead of|over) ([^\\s,]+(?: or [^\\s,]+)?)(?= ${FILLER}|[,;]|$)`,
  "i",
);
const ONLY = new RegExp(`${OPENING}([\\w-]+|⟦\\d+⟧) only(?= ${FILLER}|[,;]|$)`, "i");
const ONLY_HERE = new RegExp(` only ${FILLER}`, "i");
const ALLOWED = /([^,;(]+?) (?:is|are) (?:fine|ok|okay|allowed)\b/i;

const PARTICIPLES: Readonly<Record<string, string>> = {
  run: "run",
  executed: "run",
  used: "use",
  called: "call",
  invoked: "call",
  read: "read",
  opened: "read",
  accessed: "access",
  deleted: "delete",
  removed: "delete",
  committed: "commit",
  "checked in": "commit",
  edited: "touch",
  modified: "touch",
  changed: "touch",
  touched: "touch",
  altered: "touch",
  updated: "touch",
  overwritten: "touch",
  "written to": "touch",
};
const THING = "((?:(?! (?:and|but|so) (?!\\S*[/.⟦]))[^,;:(—–]){1,120}?)";
/** Other ways to forbid, each with the "never …" that it comes to. */
const TURNS: readonly (readonly [RegExp, (thing: string, word: string) => string])[] = (
  [
    [
      `(?:leave|keep) ${THING} (?:alone|untouched|unchanged|unmodified|as[- ]is|as (?:it is|they are)|read[- ]only)`,
      (thing) => `touch ${thing}`,
    ],
    [
      `(?:nothing|no files?) (?:in|under|inside) ${THING} (?:should|may|must|is to) be (?:edited|modified|changed|touched)`,
      (thing) => `touch anything in ${thing}`,
    ],
    [`treat ${THING} as (?:read[- ]?only|frozen|off[- ]limits)`, (thing) => `touch ${thing}`],
    [
      `(?:(?:stay|keep) (?:out of|away from)|(?:keep your )?hands off(?: of)?) ${THING}(?=[,;:(—–]|$)`,
      (thing) => `touch ${thing}`,
    ],
    [
      `${THING} (?:is|are) (?:strictly |completely )?(?:off[- ]limits|read[- ]?only|frozen|a no-go)(?: (?:for|to) you)?(?=[,;:(—–]| - | for now| so |$)`,
      (thing) => `touch ${thing}`,
    ],
    [
      `${THING} (?:must|should|has to) (?:stay|remain|be left) (?:alone|untouched|unchanged|as[- ]is)`,
      (thing) => `touch ${thing}`,
    ],
    [
      `${THING} (?:is|are)(?: strictly)?(?: forbidden| banned| prohibited| disallowed| off[- ]limits|(?: not| never|n'?t) (?:allowed|permitted))`,
      (thing) => thing,
    ],
    [
      `${THING} (?:(?:must|should|may|shall)(?: not| never|n'?t)|(?:is|are) (?:not|never) to) be (${Object.keys(PARTICIPLES).join("|")})`,
      (thing, word) => `${PARTICIPLES[word.toLowerCase()]} ${thing}`,
    ],
  ] satisfies [string, (thing: string, word: string) => string][]
).map(([source, turn]) => [new RegExp(`${OPENING}${source}`, "i"), turn]);

const ASK_FIRST =
  /\b(?:ask|check with|confirm with|tell|get (?:my )?(?:approval|permission))(?: me)?(?: first)? before (?:you )?(.+)/i;
/** "Files in gen/ are generated, so never edit them." */
const PATH_AS_SUBJECT = new RegExp(
  `^(?:${LEAD_IN},? ){0,4}(?:(?:the |all )?(?:files|everything|code|\\w+s(?= \\w+ [^\\s.⟦]+ )) (?:in|under) )?(?:the )?(⟦\\d+⟧|[^\\s./]*[./]\\S*|(?<=the )[\\w-]+ (?:folder|directory|dir))(?: (?:files?|folder|directory|dir))? (?:is|are|belongs?|gets?|comes?) `,
  "i",
);
const PRONOUN_OBJECT =
  /(?<=^(?:touch|(?:hand-)?edit|modify|change) )(?:it|them|(?:those|these) files|(?:that|this) file)\b/i;
/** Says only when a flag would be used anyway. */
const FLAG_OCCASION = /(?<= --[\w-]+| ⟦\d+⟧) when (?:installing|committing|pushing)(?=,|$)/i;
/** "The disk is read-only, that's why it failed" reports a fault. */
const REPORTS_FAULT = /\b(?:fail(?:s|ed|ing)|errors?|why|apparently|seems)\b/i;
const HARMLESS_LEAD = new RegExp(`^\\W*(?:${LEAD_IN}\\b[,: ]*){1,4}`, "i");

export function clausesOf(text: string): Clauses {
  const spans: string[] = [];
  const shielded = text
    .slice(0, MAX_RULE)
    .replace(/[‘’]/g, "'")
    .replace(/[⟦⟧]/g, " ")
    .replace(
      /`+([^`\n]+)`+|["“«「]([^"”»」\n]{1,200})["”»」]|(?<!\w)'([^'\n]{1,200})'(?!\w)|\b((?:git (?:add|restore|checkout(?: --)?)|rm -\w+) \.)(?=[\s,]|\.?$)/g,
      (_, ...groups) => `⟦${spans.push(groups.slice(0, 4).find(Boolean).trim()) - 1}⟧`,
    )
    .replace(/(?<![\w/*])(\*\*?|__)(?=[\w⟦])([^*\n]*?[\w.!:⟧])\1(?![\w/*.])/g, "$2")
    .replace(/(?<=\b(?:never|do not|don't|avoid)):(?= )/gi, "")
    // A heading such as "Never:" governs each item of the list below it.
    .replace(/^(.{1,80}):\n((?:[ \t]*[-*] .+\n?)+)/gm, (all, head, items) =>
      /(?:not|never|n't|avoid|run|use|edit|touch|modify)$/i.test(head)
        ? items.replace(/^[ \t]*[-*] /gm, `${head} `)
        : all,
    );
  const sentences = shielded
    .split(/(?<=[.!?])\s+|\n|(?<=[。！？])/)
    .filter((sentence) => sentence.length <= MAX_SENTENCE)
    .map((sentence) =>
      inEnglish(
        sentence.replace(/^[\s>]*(?:[-*+•]\s|\d+[.)]\s)?[^\w⟦.*~/\u00c0-\u1fff\u3040-\ud7af-]*|[.!。！\s]+$/g, ""),
      ),
    )
    .map((sentence) => withPathsSpelledOut(/[a-z]/.test(sentence) ? sentence : lowered(sentence)))
    .filter(Boolean);

  const bans: Ban[] = [];
  const chosen: string[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const asks = /[?？]$/.test(sentence);
    if (asks && !/^(?:\w+,? )?(?:can|could|would) you\b|, (?:ok|okay)\?$/i.test(sentence)) continue;
    const next = sentences[index + 1] ?? "";
    const proviso = /^(?:unless|except|only (?:if|when)|but)\b/i.test(next) ? `, ${next}` : "";
    const subject = (PATH_AS_SUBJECT.exec(sentence) ?? PATH_AS_SUBJECT.exec(sentences[index - 1] ?? ""))?.[1];
    read(sentence.replace(/[?？]+$/, "") + proviso, subject, bans, chosen);
  }
  return { bans, chosen, sentences, spans };
}

/** A shouted sentence as it would be typed. Short flags, and files that are named in capitals, keep their case. */
const lowered = (sentence: string): string =>
  sentence.replace(/\S+/g, (word) =>
    /^(?:-[A-Z]+$|README|LICENSE|CHANGELOG|CODEOWNERS)/.test(word) ? word.replace(/\.MD\b/, ".md") : word.toLowerCase(),
  );

const PATHS_IN_BRACKETS =
  /(?<=^|\b(?:touch|edit|modify|change|delete|run|call) )(?:(?!(?:touch|edit|modify|change|delete|run|call|not|never)\b)[\w-]+ ){0,3}(?:files?|folders?|director(?:y|ies)|migrations|script|(?<=(?:generated|vendored) )\w+) \(((?:(?:⟦\d+⟧|[\w*-]*[./][^\s,()]*)(?:, | and | or |(?=\))))+)\)/i;

/** In "don't edit the generated files (a/, b/)" the brackets say which. */
const withPathsSpelledOut = (sentence: string): string =>
  sentence.replace(PATHS_IN_BRACKETS, (_, paths: string) => paths.replaceAll(", ", " or "));

function upToEnd(text: string): [phrase: string, tail: string] {
  const end = ` ${text} `.search(PHRASE_END);
  return end < 0 ? [text, ""] : [text.slice(0, Math.max(0, end - 1)), text.slice(Math.max(0, end - 1))];
}

/** Adds the bans and choices of one sentence. `subject` is the path that "it" or "them" would stand for. */
function read(sentence: string, subject: string | undefined, bans: Ban[], chosen: string[]): void {
  const ban = (at: number, text: string, hedged = false): void => {
    const [said, tail] = upToEnd(text);
    const phrase = said.replace(PRONOUN_OBJECT, (pronoun) => subject ?? pronoun).replace(FLAG_OCCASION, "");
    const before = sentence.slice(0, at).replace(HARMLESS_LEAD, "");
    const afterComma = phrase.replace(/^[^,]*/, "");
    const exception = /^\W*(?:except|other than|apart from)(?: for)? ([^;()]+)/i.exec(tail)?.[1];
    hedged ||= HEDGE_BEFORE.test(before) || HEDGE_AFTER.test(afterComma) || (!exception && HEDGE_AFTER.test(tail));
    bans.push({ phrase: phrase.trim(), hedged, exception });
  };

  const openers = [...sentence.matchAll(PROHIBITION)];
  for (const [index, opener] of openers.entries()) {
    const rest = sentence.slice(opener.index + opener[0].length);
    const following = openers[index + 1];
    const own = following ? sentence.slice(opener.index + opener[0].length, following.index) : rest;
    const word = opener[1]?.toLowerCase();
    // "No push to main" forbids, but "no, push to main" asks, and people drop the comma.
    const mayAsk =
      word === "no" &&
      /^(?:just|use|run|do|push|commit|merge|rebase|edit|change|update|delete|remove|read|open|amend|deploy|stash|add|install|create|make|write)\b/i.test(
        own,
      );
    const describes = word === "no" && opener[0].startsWith("(");
    if (!mayAsk && !describes) ban(opener.index, own, following !== undefined && HEDGE_AFTER.test(rest));
  }
  for (const [pattern, turn] of TURNS) {
    const found = pattern.exec(sentence);
    if (!found || /\b(?:not|never|don'?t|if|when|why|says?|that|error|because)\b/i.test(found[1] ?? "")) continue;
    ban(
      found.index,
      turn(found[1] ?? "", found[2] ?? "") + sentence.slice(found.index + found[0].length),
      REPORTS_FAULT.test(sentence),
    );
  }

  const choice = CHOICE.exec(sentence);
  const [, verb = "", object = ""] = choice ?? [];
  const contrast = CONTRAST.exec(object.split(/ (?:because|since|so) /)[0] ?? "");
  const contrasts =
    contrast &&
    (/^(?:prefer|favou?r)$/i.test(verb) || !/^(?:to|over)$/i.test(contrast[2] ?? "") || /^\S+ over \S+$/.test(object));
  const wanted = upToEnd((contrasts ? contrast[1] : object) ?? "")[0].split(",")[0] ?? "";
  if (choice) chosen.push(wanted);
  if (choice && contrasts && !/(?:\bdo|\bshould|\bmust|\bis|\bdoes|\bit'?s)$/i.test(contrast[1] ?? "")) {
    const scoped = / (?:in|on|for|when|if|inside|to) /i.test(withoutFiller(wanted));
    const rest = (contrast[3] ?? "").replace(/^(?:with|via) /i, "");
    const forbidden = USE_VERB.test(rest) || RUN_VERB.test(rest) ? rest : `use ${rest}`;
    if (!/^never$/i.test(contrast[2] ?? "") || bans.length === 0) ban(choice.index, forbidden, scoped);
  }
  const instead = INSTEAD_FIRST.exec(sentence);
  if (instead) ban(instead.index, `use ${instead[1]?.replace(/^(?:using|running) /i, "")}`);
  const bare = choice ? null : BARE_CONTRAST.exec(sentence);
  if (
    bare &&
    !/^(?:do|did|does|is|am|are|was|i'?m|it'?s|why|still|maybe|probably|if|or|but|and|please)$/i.test(bare[1] ?? "")
  ) {
    chosen.push(bare[1] ?? "");
    ban(bare.index, `use ${bare[2]}${sentence.slice(bare.index + bare[0].length)}`);
  }

  const only = ONLY.exec(sentence);
  const pick = withoutFiller((only?.[1] ?? wanted).replace(/^only | (?:only|exclusively)\b/gi, "")).toLowerCase();
  const rivals = RIVALS.find((tools) => tools.includes(pick))?.filter((tool) => tool !== pick);
  if (rivals && bans.length === 0)
    ban(
      (only ?? choice)?.index ?? 0,
      `use ${rivals.join(" or ")}`,
      !/\b(?:only|always|exclusively)\b/i.test(sentence) || HEDGE_AFTER.test(sentence.replace(ONLY_HERE, "")),
    );

  const askFirst = ASK_FIRST.exec(sentence);
  if (askFirst) ban(0, askFirst[1] ?? "", true);
  const allowed = ALLOWED.exec(sentence);
  if (allowed) chosen.push((allowed[1] ?? "").replace(/^.*\bbut /i, ""));
}

const TRAILING_FILLER = new RegExp(`(?:^|\\s)${FILLER}$`, "i");
const LEADING_FILLER = /^(?:ever|please|directly|manually|even|also|automatically|blindly)\s+/i;

export function withoutFiller(phrase: string): string {
  const shorter = phrase.trim().replace(/\)$/, "").replace(TRAILING_FILLER, "").replace(LEADING_FILLER, "");
  return shorter === phrase ? phrase : withoutFiller(shorter);
}
