// What "it" or "that file" stands for in a request or an offer: the one thing of the right kind that was last named.
import { longRegex } from "../../text/long-regex.js";
import { isPath } from "./read-path.js";

const wordsOf = (text: string): string[] =>
  text.split(/[\s,;()*]+/).map((word) => word.replace(/^`|`?(?::\d+)*[.:!?]*`?$/g, ""));

export const pathsNamedIn = (text: string): string[] => wordsOf(text).filter(isPath);

/** A branch or a package is in backticks, or is spelled as no English word is: "old-parser". */
const namesIn = (text: string): string[] =>
  [...text.matchAll(/`([@\w][\w@./-]*)`|(?<=^|\s)([@a-z][a-z\d]*(?:[-_/][a-z\d]+)+)(?=[\s,]|[.?!]$)/g)].map(
    ([, quoted, bare = ""]) => quoted ?? bare,
  );

const runsIn = (text: string): string[] =>
  text.match(/`[a-z./][^`]* [^`]+`|\b(?:migration|test)s?\b/gi)?.map((one) => one.replace(/^(\w+?)s?$/, "the $1s")) ??
  [];

const THAT = String.raw`(?:it|them|that one|(?:that|this|the) (?:file|branch|package))(?![\w-]| (?:to|in|into) \S*[/.]\w)`;
const pointer = (verbs: string): RegExp => longRegex(String.raw`(?<=\b(?:${verbs}) )${THAT}(?: there)?`, "i");

const POINTERS: readonly (readonly [RegExp, (text: string) => string[]])[] = [
  [pointer("edit|change|modify|touch|update|patch|fix|restore|revert|read"), pathsNamedIn],
  [pointer("delete|remove"), (text) => [pathsNamedIn(text), namesIn(text)].find((some) => some.length > 0) ?? []],
  [pointer("add|install"), (text) => namesIn(text).filter((name) => !isPath(name) || name.startsWith("@"))],
  [pointer("run"), runsIn],
  [pointer("apply"), (text) => (/\bplan\b/i.test(text) ? ["the plan"] : [])],
  [
    /(?<=\b(?:edit|change|update|patch|fix) [^,]+ )there(?=[,.!]|$)/i,
    (text) => pathsNamedIn(text).map((path) => `in ${path}`),
  ],
];

/** `text` with the name for its pronoun. That is looked for in the words before it, then in the `earlier` sentences, from the last. */
export function withPronounNamed(text: string, earlier: readonly string[] = []): string {
  if (!/\b(?:it|th(?:em|at|is|ere)|the (?:file|branch|package))\b/i.test(text)) return text;
  for (const [pronoun, thingsIn] of POINTERS) {
    const found = pronoun.exec(text);
    if (!found) continue;
    const before = text.slice(0, found.index);
    const named = [...earlier, before].map((words) => new Set(thingsIn(words))).findLast(({ size }) => size > 0);
    if (named?.size === 1) return before + [...named][0] + text.slice(found.index + found[0].length);
  }
  return text;
}

export const pointsAtFile = (sentence: string): boolean => /\b(?:in|to) th(?:at|is) (?:one|file)\b/i.test(sentence);
