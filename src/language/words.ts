import { longRegex } from "../text/long-regex.js";
import { memo } from "../text/memo.js";
import { OTHER_LANGUAGES, PORTUGUESE, SHARED_WITH_ENGLISH } from "./signs-of-language.js";

/** Words that say nothing of a topic: function words, and the small talk of a working chat. */
const EMPTY_IN_ENGLISH = new Set(
  `a about above actually after again all already also always am an and another any anything are as at back be because been
  before being below both btw but by can cant could did didnt do does doesnt doing done dont each either else even ever every
  everything fine first for from further get go going good got had has have having he hello her here hey hi him his how i id if
  ill im in instead into is isnt it its ive just know let lets like look looks make many may maybe me might more most much must
  my need needs never next no nope nor not nothing now of off oh ok okay on once one only or other others our out over own
  please pls rather really right same see seems she should shouldnt since so some something still such sure take than thank
  thanks that thats the their them then there theres these they thing things think this those though through to too try under
  until up us use used using very via want was wasnt way we well were what whats when whenever where whether which while who
  why will with without wont would yeah yep yes yet you youre your yours`.split(/\s+/),
);
const EMPTY_ELSEWHERE = new Set(
  `aber auch bitte das dass dem den der die ein eine einen für ich ist kein keine mit nicht nie oder und von wir zu
  con del el en es la las los nunca para por que se un una y avec dans des est et il jamais le les ne nous pas pour une vous
  com não os uma che di non per и в на не что это с по`.split(/\s+/),
);

/** Whether an English word, in lower case and without its apostrophe, says nothing of a topic. */
export const isEmptyWord = (word: string): boolean => EMPTY_IN_ENGLISH.has(word);

const TOKEN = /[A-Za-z\d'\u0080-\uffff]{2,200}/g;
const ASCII = /^[\w']+$/;
/** The same as `WORD`, for English. It spares most runs the time that compiling `WORD` takes. */
const ASCII_WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const WORD =
  /[\p{sc=Han}\p{sc=Katakana}ー]+|\p{Lu}?\p{Ll}[\p{Ll}\p{M}]*|\p{Lu}+(?!\p{Ll})|[^\P{Lo}\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]+|\d+/gu;
const UNSPACED = /^[\p{sc=Han}\p{sc=Katakana}ー]/u;

/** Enough to make "pushed", "pushes" and "pushing" one word. */
function stem(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/ies$|ied$/, "y")
    .replace(/(?<=.{3})(?:ing|ed|es|(?<![su])s)$/, "")
    .replace(/(?<=.{3})e$|(?<=([b-df-hj-km-rt-z]))\1$/, "");
}

function stemsOf(token: string): string[] {
  const pieces = ASCII.test(token)
    ? token.replaceAll("'", "").match(ASCII_WORD)
    : token.replace(/['’]/g, "").match(WORD);
  const stems: string[] = [];
  for (const piece of pieces ?? []) {
    const word = piece.toLowerCase();
    const isEmpty = EMPTY_IN_ENGLISH.has(word) || EMPTY_ELSEWHERE.has(word);
    if (word >= "\u2e80" && UNSPACED.test(word))
      for (let i = 0; i < word.length - 1; i++) stems.push(word.slice(i, i + 2));
    else if (word.length > 1 && word.length <= 40 && !isEmpty) stems.push(stem(word));
  }
  return stems;
}

const knownStems = memo(20_000, stemsOf);

/** `topicWords` as a set. One turn's reading asks about the same few texts several times. */
export const topicSet = memo(16, (text): ReadonlySet<string> => {
  const words = new Set<string>();
  for (const token of text.match(TOKEN) ?? []) for (const word of knownStems(token)) words.add(word);
  return words;
});

/** The distinct stems that say what `text` is about. Identifiers are split, and unspaced scripts give pairs of characters. */
export const topicWords = (text: string): string[] => [...topicSet(text)];

/** A letter that English does not have. The range left out holds punctuation, arrows and other signs. */
const FOREIGN_LETTER = /[\u00c0-\u00d6\u00d8-\u1fff\u3040-\ud7ff]/;

/** Code and quotations are in whatever language they please. */
const SET_ASIDE = /`[^`\n]*`|"[^"\n]*"|“[^”\n]*”/g;
/** A word by itself, and not a part of a path, a flag or a name such as "example.com". */
const FREE_WORD = /(?<![\w./@-])[a-z'\u0080-\uffff]{1,200}(?![\w/-]|\.\w)/g;

const freeWordsOf = (text: string): string[] => text.toLowerCase().replace(SET_ASIDE, " ").match(FREE_WORD) ?? [];
const isForeign = (word: string): boolean => OTHER_LANGUAGES.has(word) || FOREIGN_LETTER.test(word);

/** Whether `text` has at least as many signs of English as of other languages. Code and bare names count as English. */
export function isEnglish(text: string): boolean {
  let lead = 0;
  for (const word of freeWordsOf(text)) {
    if (isForeign(word)) lead--;
    else if (EMPTY_IN_ENGLISH.has(word) && !SHARED_WITH_ENGLISH.has(word)) lead++;
  }
  return lead >= 0;
}

export const hasForeignWords = (text: string): boolean => freeWordsOf(text).some(isForeign);

export const isPortuguese = (text: string): boolean =>
  freeWordsOf(text).some((word) => PORTUGUESE.has(word)) && !isEnglish(text);

/** The share of `words` that are among `known`. */
export function coverage(words: readonly string[], known: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of words) if (known.has(word)) shared++;
  return shared / (words.length || 1);
}

/** Words that agree in this many letters have one root. */
const ROOT = 6;

/** The same, where a word is also known by a longer or a shorter form of it: "migration" and "migrate". */
export function looseCoverage(words: readonly string[], known: readonly string[]): number {
  const isFormOf = (long: string, short: string): boolean => short.length > 3 && long.startsWith(short.slice(0, ROOT));
  const shared = words.filter((word) =>
    known.some((one) => one === word || isFormOf(one, word) || isFormOf(word, one)),
  );
  return shared.length / (words.length || 1);
}

/** Matches any of the `|`-separated patterns as whole words, in lower-case text. Line breaks in `patterns` only lay it out. */
export function anyOf(patterns: string): RegExp {
  // Spelled out, because a class of all letters takes a millisecond to compile each time.
  const letter = "[a-z0-9_\\u00c0-\\u024f\\u0400-\\u04ff]";
  return longRegex(`(?<!${letter})(?:${patterns})(?!${letter})`);
}

/** Lower case, with plain apostrophes and single spaces: what `anyOf` patterns are written against. */
export function plain(text: string): string {
  const lower = text.toLowerCase().trim();
  if (!/[’*]|[^\S ]| {2}/.test(lower)) return lower;
  return lower
    .replaceAll("’", "'")
    .replaceAll("**", "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** What people open a sentence with before they come to its point. For `plain` text. */
export const FILLER =
  /^(?:(?:ok(?:ay|i)?|oh|ah|hm+|yes|yeah|yep|nope|no(?=,)|and|also|but|so|well|then|alright|right|cool|great|good|nice|thanks|hey|hi|please|pls|plz|btw|fyi|actually|just|again|one more thing)\b[,.:!]* +)+/;
