// Conventions that are a choice: a limit, one of several alternatives, one tool over another.
import { anyOf, plain } from "../words.js";
import { REASON, REFUSES, type Setting, scopeOf } from "./setting.js";

/** Only one of each can hold at a time. */
const ALTERNATIVES = Object.entries({
  indentation: "tabs|spaces",
  quotes: "(?:single|double)(?=[- ]quot)",
  docstrings: "(?:google|numpy|sphinx|rest|epydoc)(?=[- ]style| docstring| format)",
  imports: "(?:absolute|relative)(?= import)",
  exports: "(?:named|default)(?= export)",
  spelling: "(?:british|american|australian|uk|us)(?= spelling| english)",
  units: "metric|imperial",
  dates: "(?:yyyy|dd|mm)[-/.](?:mm|dd)[-/.](?:yyyy|yy|dd)|iso 8601",
  language: "(?<=in )(?:english|german|french|spanish|italian|portuguese|dutch|russian|japanese|chinese|korean)",
  "node packages": "npm|pnpm|yarn|bun",
  "python packages": "pip|uv|poetry|conda|pipenv",
  "test runner": "jest|vitest|mocha|pytest|unittest",
  "string formatting": "f-strings?|str\\.format|%-formatting",
}).map(([thing, values]) => ({ thing, pattern: new RegExp(anyOf(values), "g") }));

const UPPER =
  anyOf(`at most|no more than|no longer than|max(?:imum)?|limit(?:ed)?|cap(?:ped)?|ceiling|under|below|within|up to|
  (?:wrap|wrapped)|budget|exceeds?|above|over|longer than|more than`);
const LOWER = anyOf("at least|minimum|no (?:less|fewer) than");
const AMOUNT = anyOf("indent\\w*|timeout|retries|default");
const NUMBER = /(?<![\w/#.:-])\d+(?:[.,]\d+)?(?![\w/:-]|\.\d)/g;
const CHOOSES =
  /\b(?:use|using|prefer|(?:switch\w*|mov\w+|back)(?: from \S+)? to) (?:the )?["'`]?(@?[\w.+-]*\w)|(?<!\w)(@[\w.]*\w)/;
const TURNS_DOWN =
  /\b(?:not|instead of|rather than|over|in place of|(?:switch\w*|mov\w+) from) (?:the )?["'`]?(@?[\w.+-]*\w)/;
const NEGATES = anyOf("not(?! forget)|never|no|don'?t(?! forget)|stop|avoid|drop|skip|omit|without|leave out");
const DRESSING =
  /\b(?:quot\w+|indent\w*|docstrings?|imports?|exports?|spelling|english|units?|dates?|decorators?|long)\b/g;

function limitIn(said: string): Setting[] {
  const numbers = [...said.matchAll(NUMBER)].filter(
    ({ index }) => !/(?:from|instead of|not) $/.test(said.slice(0, index)),
  );
  const [number] = numbers;
  if (!number || numbers.length > 1) return [];
  // "Never above 3" and "keep it above 3" are opposite bounds.
  const floor = LOWER.test(said) || (/\b(?:above|over)\b/.test(said) && !NEGATES.test(said));
  const thing = floor ? "lower bound" : UPPER.test(said) ? "upper bound" : AMOUNT.test(said) ? "amount" : undefined;
  const about = said.replace(NUMBER, " ").replace(new RegExp(`${UPPER.source}|${LOWER.source}`, "g"), " ");
  // "Line" says nothing in "in line with", but here it is what is measured.
  const scope = scopeOf(
    about.replace(/\blines?\b/g, "row").replace(/\b(?:characters?|chars|columns|length|long)\b/g, ""),
  );
  return thing && scope ? [{ thing, value: number[0], scope, refused: false }] : [];
}

function alternativesIn(said: string): Setting[] {
  return ALTERNATIVES.flatMap(({ thing, pattern }) => {
    const scope = scopeOf(said.replace(pattern, " ").replace(DRESSING, " ").replace(NUMBER, " "));
    let from = 0;
    return [...said.matchAll(pattern)].map(({ 0: value, index }) => {
      const before = said.slice(from, index).split(",").at(-1) ?? "";
      from = index + value.length;
      return { thing, value, scope, refused: REFUSES.test(before) || /\b(?:no|over) $/.test(before) };
    });
  });
}

/** "Use A, not B" sets whatever B was used for. */
export function preferenceIn(text: string): Setting[] {
  const said = mainClause(text);
  const turnedDown = TURNS_DOWN.exec(said);
  const rest = turnedDown ? said.replace(turnedDown[0], "switch") : said;
  const chooses = CHOOSES.exec(rest);
  const chosen = chooses?.[1] ?? chooses?.[2];
  if (!chosen || NEGATES.test(rest)) return [];
  const scope = scopeOf(rest.replace(chosen, " ").replace(DRESSING, " "));
  const uses = (value: string, refused: boolean): Setting => ({ thing: `use of ${value}`, value, scope, refused });
  return [uses(chosen, false), ...(turnedDown?.[1] ? [uses(turnedDown[1], true)] : [])];
}

const mainClause = (text: string): string => plain(text).split(REASON).find(Boolean) ?? "";

/** A limit, or else some alternatives. Every word that is not part of one narrows it. */
export function choicesIn(text: string): Setting[] {
  const limits = limitIn(mainClause(text));
  return limits.length > 0 ? limits : alternativesIn(mainClause(text));
}
