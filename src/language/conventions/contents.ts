// What each function, class or file is to have: a decorator, an import, a docstring, an assert.
import { longRegex } from "../../text/long-regex.js";
import { anyOf } from "../words.js";
import { kindsIn, narrowing } from "./kinds.js";
import { isRefused, type Setting, scopeOf, takesPlace } from "./setting.js";

const QUOTE = `['"\x60‘’“”]?`;
const NAME = String.raw`[a-z_][\w.]*\w`;
/** Not a mention of a file or a person, as in "@src/a.ts" or "@README.md". */
const DECORATOR = longRegex(
  String.raw`(?<![\w@])${QUOTE}@(${NAME})(?![\w/-]|\.\w)(?<!\.(?:md|[jt]sx?|json|py|go|rs|ya?ml))${QUOTE}|['"\x60‘“](${NAME})['"\x60’”](?= decorator)`,
  "gi",
);
const NO_NAME = `the|a|an|it|its|that|this|them|these|those|in|at|on|to|for|from|and|or|of|is|are|was|every|each|all|any|as|what|statements?|lines?|order|
  section|block|rule|should|must|will|now|we|you|your|our|only|too|also|instead|same|new|old|one|another|python|standard|specific|which|always|file|script|be|gets|place`;
const MODULE = longRegex(
  String.raw`(?:\bimport(?:s|ing)?(?: of| for)? (?:the )?(?:(?:module|library|package) )?|\b(?:place of|over from|drop(?:ping)?|replaces|bring(?:ing)? in|switch(?:ing)? to) (?:plain )?(?:old )?|\b(?:instead of|rather than|(?<=, )not|swap|replace|with|for|(?:is|becomes)(?: now)?) (?=\S+(?:[,.;]| now| from| instead| for| with|$)))
  ${QUOTE}(?!(?:${NO_NAME})\b)(${NAME})${QUOTE}|${QUOTE}\b(?!(?:${NO_NAME})\b)(${NAME})${QUOTE}(?= (?:module|library|package|takes (?:the place|over)|replaces)\b|(?<=\b(?:the|an?) \S+) import\b| (?:is|be|must|should|gets?|has|needs) (?:\w+ ){0,3}imported| imported)|['"\x60‘“](${NAME})['"\x60’”]`,
  "gi",
);
/** "Import json" may be for one line of code. */
const IN_EVERY_FILE = anyOf(
  `always|(?:every|each|all|any)(?: \\w+){0,3} (?:files?|scripts?|modules?|programs?|projects?|code)|everything|everywhere|(?:your|our)(?: \\w+)? (?:files|scripts|programs|code)|even (?:if|when)|whether or not|from now on|going forward`,
);

const FEATURES = Object.entries({
  docstring: "doc ?strings?",
  annotation: "(?:type )?annotations?|type[- ]hint\\w*|annotated?",
  comment: "comments|(?<=(?:a|one) (?:\\w+ )?)comment|commented|comment(?= (?:your|all|the|every|each))",
  assertion: "assert(?:ion)?s?(?: statements?)?",
  try: "try[-/ ](?:and )?(?:except|catch)(?: statements?| blocks?)?|try['\"`’]? (?:statements?|blocks?|clauses?)|(?<=\\ba )try(?=\\W*$| in| around|,)",
  semicolon: "semicolons?",
  emoji: "emojis?",
}).map(([thing, words]) => ({ thing, pattern: anyOf(words) }));

const CLAUSE_END = /[.!?;:] |, | [-–—] |—| but /;
const clauseBefore = (text: string, at: number, from = 0): string =>
  text.slice(from, at).split(CLAUSE_END).at(-1) ?? "";

/** Each name that `pattern` finds, as one of the values that a thing can have at once. */
function namesIn(text: string, pattern: RegExp): Pick<Setting, "value" | "refused" | "adds">[] {
  let from = 0;
  const names = [...text.matchAll(pattern)].map((match) => {
    const { 0: found, index } = match;
    const value = match.slice(1).find(Boolean) ?? "";
    const before = clauseBefore(text, index + found.lastIndexOf(value), from);
    from = index + found.length;
    return { value, refused: isRefused(before, text.slice(from)) };
  });
  const adds = !takesPlace(text) || names.some(({ refused }) => refused);
  return names.map((name) => ({ ...name, adds }));
}

/** The kinds of thing that the clause around `at` is about, or else the whole text, each with its scope. */
function bearersOf(text: string, at: number): { kind: string; scope: string }[] {
  const clause = clauseBefore(text, at) + (text.slice(at).split(CLAUSE_END)[0] ?? "");
  const own = kindsIn(clause);
  const kinds = own.length > 0 ? own : kindsIn(text);
  const where = narrowing(clause, kinds);
  return kinds.length > 0
    ? kinds.map(({ kind, modifier }) => ({ kind, scope: scopeOf(`${modifier} ${where}`) }))
    : [{ kind: "code", scope: scopeOf(where) }];
}

function decoratorsIn(text: string): Setting[] {
  const bearers = bearersOf(text, Math.max(0, text.search(DECORATOR)));
  return namesIn(text, DECORATOR).flatMap((name) =>
    bearers.map(({ kind, scope }) => ({ ...name, thing: `${kind} decorator`, scope })),
  );
}

function importsIn(text: string): Setting[] {
  const said = text.toLowerCase();
  if (!/\bimport(?:s|ed|ing)?\b/.test(said) || !(IN_EVERY_FILE.test(said) || takesPlace(said))) return [];
  return namesIn(text, MODULE).map((name) => ({ ...name, thing: "file import", scope: "" }));
}

function featuresIn(text: string): Setting[] {
  const said = text.toLowerCase();
  return FEATURES.flatMap(({ thing, pattern }) => {
    const found = pattern.exec(said);
    if (!found) return [];
    const before = clauseBefore(said, found.index);
    const isOut = isRefused(before, said.slice(found.index + found[0].length)) || LEAVES_OUT.test(before);
    const unnamed = said.replace(pattern, (words) => "_".repeat(words.length));
    return bearersOf(unnamed, found.index).map(({ kind, scope }) => ({
      thing: `${kind} ${thing}`,
      value: isOut ? "no" : "yes",
      scope,
      refused: false,
    }));
  });
}
const LEAVES_OUT = anyOf("no|skip|omit|without|leave out");

/** The settings of the first sort that `text` has. */
export function contentsIn(text: string): Setting[] {
  return [decoratorsIn, importsIn, featuresIn].map((read) => read(text)).find((found) => found.length > 0) ?? [];
}
