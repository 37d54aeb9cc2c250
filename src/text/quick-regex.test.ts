import fc from "fast-check";
import { expect, test } from "vitest";
import { QuickRegExp } from "./quick-regex.js";

const SOURCES = [
  String.raw`^(never|don'?t) (\w+)(?: (it))?`,
  String.raw`(?<verb>kill|push) (?<what>\S+)|(?<other>é)`,
  String.raw`(?<=\b(?:it|i) )(\w)\1*(?!k)`,
  String.raw`(?<what>[a-z]+)\W*$`,
  String.raw`[^\x00-\x7f]|NEVER [A-Z]`,
  String.raw`\u00c9|⟦\d⟧ (.+)`,
  String.raw`\D\B(\S)`,
  "k*",
];
const WORDS = [
  "never",
  "Never",
  "NEVER",
  "DON'T",
  "Kill",
  "\u212aill",
  "push",
  "İt",
  "IT",
  "i",
  "aA",
  "É",
  "é",
  "⟦0⟧",
  "ſ",
  "\n",
  ".",
];
const texts = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => words.join(" "));

const uses = (pattern, text) => {
  const found = pattern.exec(text);
  return {
    found: found && { all: [...found], index: found.index, input: found.input, groups: found.groups },
    test: pattern.test(text),
    search: text.search(pattern),
    split: text.split(pattern),
    replaced: text.replace(pattern, "<$&|$1>"),
  };
};

test.each(SOURCES.flatMap((source) => ["", "i", "is", "iu"].map((flags) => [source, flags])))(
  "/%s/%s gives what a plain RegExp gives",
  (source, flags) => {
    const [quick, plain] = [new QuickRegExp(source, flags), new RegExp(source, flags)];
    fc.assert(fc.property(texts, (text) => void expect(uses(quick, text)).toEqual(uses(plain, text))));
  },
);
