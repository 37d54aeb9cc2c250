import { term, termsIn } from "../shell/command-terms.js";
import { generalVerb, namesFor, specificVerb } from "./grammar/operation-words.js";
import type { Description } from "./model/cover-features.js";
import { type Span, sentencesOf } from "./sentences.js";
import { isEmptyWord } from "./words.js";

const SPELLED = /^--?[a-z]|[./*]\w|\w[/_:=@]|\w-\w.*\d/i;
/** These say little in prose, and are subcommands. */
const TELLING = /^(?:up|off|out|back|get|go|make|all)$/;
const POINTS = /\b(?:it|them|those|that|there|ones?|any$)\b/i;
const MOST = { terms: 8, around: 24, earlier: 16 };

const wordsOf = (text: string): string[] =>
  text
    .split(/[\s`"“”,;()]+/)
    .map((word) => word.replace(/^[@'*]+(?=\w)|[.:!?'*]+$|['’]s?$/g, ""))
    .filter((word) => /\w/.test(word) && (TELLING.test(word) || !isEmptyWord(word.toLowerCase().replace(/['’]/, ""))));

/** "Pushed" has the term of "push". `term` leaves that ending, which no command has. */
const termsOf = (words: readonly string[]): string[] => [
  ...new Set(words.flatMap((word) => termsIn(word.replace(/(?<=[a-z]{2}[^e])ed\b/gi, "e")).map(term))),
];

const withAlike = (own: string): string[] => [
  ...new Set([own, ...(generalVerb(own) ?? specificVerb(own) ?? namesFor(own))]),
];

/** The words at `span` of `text`, in the form in which they are compared with a call. */
export function describe(text: string, [start, end]: Span = [0, text.length]): Description {
  const phrase = text.slice(start, end);
  const words = wordsOf(phrase);
  const sentences = sentencesOf(text);
  const at = sentences.findIndex(({ span }) => span[1] > start);
  const [from, to] = [sentences[at]?.span[0] ?? 0, (sentences[at + 1] ?? sentences[at])?.span[1] ?? end];
  const around = wordsOf(`${text.slice(from, start)} ${text.slice(end, to)}`).filter((word) => !SPELLED.test(word));
  const earlier = POINTS.test(phrase) ? wordsOf(text.slice(sentences[at - 1]?.span[0] ?? from, start)) : [];
  return {
    terms: termsOf(words).slice(0, MOST.terms).map(withAlike),
    names: words.filter((word) => SPELLED.test(word)).map((word) => (word.startsWith("-") ? word : word.toLowerCase())),
    around: termsOf(around).slice(0, MOST.around),
    earlier: termsOf(earlier).slice(-MOST.earlier),
  };
}
