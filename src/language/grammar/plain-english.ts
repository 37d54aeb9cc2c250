// A rule's text becomes plain English sentences, with its code and quotations set aside.

import { longRegex } from "../../text/long-regex.js";
import { followComplaints } from "./complaints.js";
import { followLeadIns } from "./lead-ins.js";
import { inEnglish } from "./phrasebook.js";
import { withoutTypos } from "./typos.js";
import { FILLER, PROGRAMS } from "./wording.js";

/** Text in backticks or quotes. Elsewhere `⟦0⟧` stands for the first, so that its punctuation ends no clause. */
export type Spans = readonly string[] & {
  /** Those that were in backticks, and so are surely code. */
  readonly code?: ReadonlySet<string>;
};

export interface PlainEnglish {
  readonly sentences: readonly string[];
  readonly spans: Spans;
}

/** A longer sentence is a paste, and a longer rule a document. */
const MAX_SENTENCE = 600;
const MAX_RULE = 8000;

/** The last is a command that ends in a dot, which would otherwise end the sentence. */
const SPAN =
  /`+([^`\n]+)`+|["“«「]([^"”»」\n]{1,200})["”»」]|(?<!\w)'([^'\n]{1,200})'(?!\w)|\b((?:git (?:add|restore|checkout(?: --)?)|rm -\w+) \.)(?=[\s,]|\.?$)/g;
const EMPHASIS = /(?<![\w/*])(\*\*?|__)(?=[\w⟦])([^*\n]*?[\w.!:⟧])\1(?![\w/*.])/g;
const MARKS_AT_ENDS = /^[\s>]*(?:[-*+•]\s|\d+[.)]\s)?[^\w⟦.*~/\u00c0-\u1fff\u3040-\ud7af-]*|[.!。！\s]+$/g;
const NAMES_IN_BRACKETS =
  /(?<=^|\b(?:touch(?:ing)?|edit(?:ing)?|modify|change|delete|run(?:ning)?|use|call|no) )(?:(?!(?:touch(?:ing)?|edit(?:ing)?|modify|change|delete|run(?:ning)?|use|call|no|not|never)\b)[\w-]+ ){0,3}(?:files?|folders?|director(?:y|ies)|migrations|script|configs?|stuff|commands|operations|flags|managers|(?<=(?:generated|vendored) )\w+) \((?:e\.g\.,? |i\.e\.,? |like |such as )?([^()]{1,200}?)(?:,? (?:etc\.?|\.{3}|…|and so on))?\)/i;
const EXAMPLES =
  /(?<=\b(?:run|use|do|avoid|touch|edit|modify|change|no) )(?:(?!(?:in|on|to|with|for|or|and)\b)[\w-]+ ){0,3}(?:commands|files|configs?|flags|tools|operations|stuff|things|anything(?: \w+)?),? (?:like|such as|e\.g\.,?) (?!(?:in|on|i|we|you|that|this|last|before)\b)(?=\S)/i;

/** After these, "you never push" is an order and no complaint. */
const YOU_NEVER =
  /(?<=\b(?:(?:rule|policy|remember)[\w ]{0,24}[:,]|from now on,?|going forward,?) )you (?=never |don'?t |do not )|\byou (?=don'?t ever (?:edit|touch|run|push|change) |never [^,]+, ok\?)/i;

/** "…vendor/, which you should never edit" has its object first. */
const RELATIVE_BAN =
  /(?<=(\S+),? )(?:which|that) you (?:must|should|may)(?: not| never|n'?t) (edit|touch|modify|change|delete|run)(?=$|,)/i;

const SPELLED_OUT: Readonly<Record<string, string>> = {
  u: "you",
  ur: "you're",
  youre: "you're",
  youve: "you've",
  thats: "that's",
  theres: "there's",
  w: "with",
  "w/": "with",
  ive: "I've",
  im: "I'm",
  ill: "I'll",
  til: "until",
  "'til": "until",
  till: "until",
  b4: "before",
  k: "ok",
  em: "them",
  "w/o": "without",
};
const SHORTHAND =
  /(?<=^|\s)(?:u|ur|youre|youve|thats|theres|w\/?|ive|im|ill|'?till?|b4|k|em|w\/o)(?=[\s,]|$)(?! dash)/gi;

export const isSpan = (word: string): boolean => /^⟦\d+⟧$/.test(word);
export const unshield = (text: string, spans: Spans): string => text.replace(/⟦(\d+)⟧/g, (_, at) => spans[at] ?? "");

/** A shouted sentence as it would be typed. Short flags, and files that are named in capitals, keep their case. */
const lowered = (sentence: string): string =>
  sentence.replace(/\S+/g, (word) =>
    /^(?:-[A-Z]+$|README|LICENSE|CHANGELOG|CODEOWNERS)/.test(word) ? word.replace(/\.MD\b/, ".md") : word.toLowerCase(),
  );

/** Whether each item of a list is a path, a command or a flag, and not a remark. */
const areNames = (list: string): boolean =>
  list
    .split(/, | and | or /)
    .every((item) => /^(?:⟦\d+⟧$|[\w*-]*[./]\S*$|--)|^\w+ -/.test(item) || PROGRAMS.has(item.split(" ")[0] ?? ""));

function plain(sentence: string, translate: typeof inEnglish): string {
  const english = translate(sentence.replace(MARKS_AT_ENDS, ""));
  // In "the generated files (a/, b/)" and "risky commands like `rm`", the names say which.
  return withoutTypos(/[a-z]/.test(english) ? english : lowered(english))
    .replace(NAMES_IN_BRACKETS, (all, list: string) =>
      areNames(list) ? list.replace(/,? (?:and|or) |, /g, " or ") : all,
    )
    .replace(EXAMPLES, "")
    .replace(YOU_NEVER, "")
    .replace(RELATIVE_BAN, (_, name: string, verb) => `so never ${verb} ${name.replace(/,$/, "")}`)
    .replace(/\bahead of\b(?= (?:any|every|each|\w+ing)\b)/i, "before")
    .replace(/(?<=\b(?:can|may|don'?t|never) )force-with-lease\b/i, "push --force-with-lease")
    .replace(SHORTHAND, (word) => SPELLED_OUT[word.toLowerCase()] ?? word);
}

export function plainEnglish(text: string, translate = inEnglish): PlainEnglish {
  const spans: string[] = [];
  const shielded = text
    .slice(0, MAX_RULE)
    .replace(/[‘’]/g, "'")
    .replace(/[⟦⟧]/g, " ")
    .replace(SPAN, (_, ...groups) => `⟦${spans.push(groups.slice(0, 4).find(Boolean).trim()) - 1}⟧`)
    .replace(EMPHASIS, "$2");
  const isPathName = (word: string): boolean =>
    /^(?:\S*[/.*]\S*|[A-Z][a-z]+file|LICENSE|CODEOWNERS|node_modules)$/.test(unshield(word, spans));
  const sentences = followLeadIns(shielded, isPathName)
    .filter((sentence) => sentence.length <= MAX_SENTENCE)
    .map((sentence) => plain(sentence, translate))
    .filter(Boolean);
  const code = new Set(spans.filter((span) => text.includes(`\`${span}\``)));
  return { sentences: followComplaints(sentences), spans: Object.assign(spans, { code }) };
}

const TRAILING_FILLER = longRegex(`(?:^|\\s)${FILLER}$`, "i");
const LEADING_FILLER = /^(?:ever|please|directly|manually|even|also|automatically|blindly)\s+/i;

export function withoutFiller(phrase: string): string {
  const shorter = phrase.trim().replace(/\)$/, "").replace(TRAILING_FILLER, "").replace(LEADING_FILLER, "");
  return shorter === phrase ? phrase : withoutFiller(shorter);
}
