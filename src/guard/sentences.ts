// A rule's text becomes plain English sentences, with its code and quotations set aside.
import { inEnglish } from "./languages.js";
import { FILLER } from "./wording.js";

/** Text in backticks or quotes. Elsewhere `⟦0⟧` stands for the first, so that its punctuation ends no clause. */
export type Spans = readonly string[];

export interface Sentences {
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
const HEADED_LIST = /^(.{1,80}):\n((?:[ \t]*[-*] .+\n?)+)/gm;
const GOVERNING_HEAD = /(?:not|never|n't|avoid|run|use|edit|touch|modify)$/i;
const MARKS_AT_ENDS = /^[\s>]*(?:[-*+•]\s|\d+[.)]\s)?[^\w⟦.*~/\u00c0-\u1fff\u3040-\ud7af-]*|[.!。！\s]+$/g;
const PATHS_IN_BRACKETS =
  /(?<=^|\b(?:touch|edit|modify|change|delete|run|call) )(?:(?!(?:touch|edit|modify|change|delete|run|call|not|never)\b)[\w-]+ ){0,3}(?:files?|folders?|director(?:y|ies)|migrations|script|(?<=(?:generated|vendored) )\w+) \(((?:(?:⟦\d+⟧|[\w*-]*[./][^\s,()]*)(?:, | and | or |(?=\))))+)\)/i;
const EXAMPLES =
  /(?<=\b(?:run|use|touch|edit|modify|change|no) )(?:(?!(?:in|on|to|with|for|or|and)\b)[\w-]+ ){0,3}(?:commands|files|flags|tools|operations),? (?:like|such as) (?=\S)/i;

export const isSpan = (word: string): boolean => /^⟦\d+⟧$/.test(word);
export const unshield = (text: string, spans: Spans): string => text.replace(/⟦(\d+)⟧/g, (_, at) => spans[at] ?? "");

/** A shouted sentence as it would be typed. Short flags, and files that are named in capitals, keep their case. */
const lowered = (sentence: string): string =>
  sentence.replace(/\S+/g, (word) =>
    /^(?:-[A-Z]+$|README|LICENSE|CHANGELOG|CODEOWNERS)/.test(word) ? word.replace(/\.MD\b/, ".md") : word.toLowerCase(),
  );

function plain(sentence: string): string {
  const english = inEnglish(sentence.replace(MARKS_AT_ENDS, ""));
  // In "the generated files (a/, b/)" and "risky commands like `rm`", the names say which.
  return (/[a-z]/.test(english) ? english : lowered(english))
    .replace(PATHS_IN_BRACKETS, (_, paths: string) => paths.replaceAll(", ", " or "))
    .replace(EXAMPLES, "");
}

export function sentencesOf(text: string): Sentences {
  const spans: string[] = [];
  const sentences = text
    .slice(0, MAX_RULE)
    .replace(/[‘’]/g, "'")
    .replace(/[⟦⟧]/g, " ")
    .replace(SPAN, (_, ...groups) => `⟦${spans.push(groups.slice(0, 4).find(Boolean).trim()) - 1}⟧`)
    .replace(EMPHASIS, "$2")
    .replace(/(?<=\b(?:never|do not|don't|avoid)):(?= )/gi, "")
    // A heading such as "Never:" governs each item of the list below it.
    .replace(HEADED_LIST, (all, head, items) =>
      GOVERNING_HEAD.test(head) ? items.replace(/^[ \t]*[-*] /gm, `${head} `) : all,
    )
    .split(/(?<=[.!?])\s+|\n|(?<=[。！？])/)
    .filter((sentence) => sentence.length <= MAX_SENTENCE);
  return { sentences: sentences.map(plain).filter(Boolean), spans };
}

const TRAILING_FILLER = new RegExp(`(?:^|\\s)${FILLER}$`, "i");
const LEADING_FILLER = /^(?:ever|please|directly|manually|even|also|automatically|blindly)\s+/i;

export function withoutFiller(phrase: string): string {
  const shorter = phrase.trim().replace(/\)$/, "").replace(TRAILING_FILLER, "").replace(LEADING_FILLER, "");
  return shorter === phrase ? phrase : withoutFiller(shorter);
}
