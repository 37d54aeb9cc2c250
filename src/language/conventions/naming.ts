// How things are to be named: "start method names with x_", "classes in PascalCase".
import { longRegex } from "../../text/long-regex.js";
import { anyOf } from "../words.js";
import { type Kind, kindsIn, narrowing } from "./kinds.js";
import { isAdded, isRefused, REASON, type Setting, scopeOf, takesPlace, withLastValues } from "./setting.js";

const CASE = `(?:(?:upper|lower|screaming)[ _-]?)?(?:snake|camel|pascal|kebab|title)[ _-]?case|(?:all[ -])?(?:upper|lower)[ _-]?case|
  all[ _-]caps|cap ?words|capital letters|capitals`;
const VALUE = longRegex(
  String.raw`["'\x60“‘]?\b(${CASE})\b["'\x60”’]?|(?<!\w)["'\x60“‘]([\w$-]{1,24}/?)[.,]?["'\x60”’](?!\w)|(?<![\w'"\x60@])(_\w{1,20}|[a-z]\w{0,19}_)(?![\w'"\x60])|
  \b(digits?|numerals?|numeric \w+|(?<=(?:with|include|includes|contain|contains|in) (?:a|one|a single|at least one) )number(?! of))\b`,
  "gi",
);
const PLACE = longRegex(
  String.raw`\b(?:(prefix\w*|prepend\w*|(?:start|begin|open|lead|commenc)(?:e?s|ed?|n?ing)?(?! (?:today|now|from|this|next|using|to|by|ending|adding|immediately))|kicks? off|front)|
  (suffix\w*|append\w*|(?:end|finish|conclud|terminat|clos)(?:e?s|ed?|ing)?|trailing|tail|tack\w*)|(contain\w*|includ\w*|incorporat\w+|word|substring|somewhere))\b`,
  "gi",
);
/** Where one convention ends and the next may start. */
const CLAUSE_END = longRegex(
  String.raw`[.!?;:]["'’”]? |,["'’”]? | [-–—] |—| (?:but|while|whereas) |(?<=["'\x60”’_]|case|_\w{1,20}| is out) and (?!not\b)`,
  "gi",
);
const EXAMPLE = anyOf(
  "^so(?= (?:a|an|if|that|\\S*_\\w|['\"`]))|(?<!(?:i|we|would|'d) (?:really )?)like(?! (?:you|to|for|us|all|it|them))|e\\.g|for example|for instance|such as|as in|would (?:be|become)",
);
const FROM_NOW = anyOf("now|from (?:today|here)|going forward|henceforth");

/** Where in a name the words put something, going by those nearest to `at`. */
function placeOf(clause: string, at = clause.length): string | undefined {
  const words = [...clause.matchAll(PLACE)];
  const distance = ({ index }: RegExpExecArray): number => (index < at ? at - index : 2 * (index - at));
  // "Include x_ at the start" is about the start.
  const nearest = words.filter((word) => !word[3]).sort((a, b) => distance(a) - distance(b))[0];
  return nearest ? (nearest[1] ? "prefix" : "suffix") : words.length > 0 ? "part" : undefined;
}

const placeByShape = (affix: string): string | undefined =>
  affix.endsWith("_") ? "prefix" : affix.startsWith("_") ? "suffix" : undefined;

function settingValue([, letterCase, quoted, bare]: RegExpExecArray): string {
  const said = letterCase?.toLowerCase().replace(/all|[ _-]/g, "");
  return said?.replace(/^cap(?!words).*/, "uppercase") ?? quoted ?? bare ?? "digit";
}

/** The clauses of `text` up to its example or its reason, whose names set nothing. */
function clausesOf(text: string): string[] {
  const clauses: string[] = [];
  for (const whole of text.split(CLAUSE_END)) {
    if (/^(?:since|because) /i.test(whole) && clauses.some((clause) => hasValue(clause) && kindsIn(clause).length > 0))
      break;
    const example = EXAMPLE.exec(whole.toLowerCase())?.index;
    const own = whole.slice(0, example);
    const isAfterValue = example !== undefined && [...clauses, own].some((clause) => clause.search(VALUE) >= 0);
    clauses.push(isAfterValue ? own : whole);
    if (isAfterValue && own.search(VALUE) < 0) break;
  }
  return clauses;
}

/** The naming conventions in `text`. A clause that names no kind of thing, or no place in a name, has that of its neighbour. */
export function namingIn(text: string): Setting[] {
  if (!hasValue(text)) return [];
  const clauses = clausesOf(text);
  const own = clauses.map((clause) => kindsIn(withoutReason(clause)));
  const valued = clauses.findIndex((clause, at) => hasValue(clause) && own[at]?.length);
  const settings: Setting[] = [];
  let kinds: Kind[] = own[valued] ?? own.find((some) => some.length > 0) ?? [];
  let lastPlace = clauses
    .filter(hasValue)
    .map((clause) => placeOf(clause))
    .find(Boolean);
  let setting = "";
  const adds = !takesPlace(text) && (isAdded(text) || !FROM_NOW.test(text.toLowerCase()));
  for (const [at, clause] of clauses.entries()) {
    const values = [...clause.matchAll(VALUE)];
    // "In the tests, start method names with t_".
    if (values.length === 0 && /^(?:in|for|inside|within|when|if)\b/i.test(clause)) setting += `${clause},`;
    if (own[at]?.length) kinds = own[at];
    if (values.length === 0 && own[at]?.length) lastPlace = placeOf(clause) ?? lastPlace;
    let from = 0;
    for (const match of values) {
      const before = clause.slice(from, match.index);
      from = match.index + match[0].length;
      // In "not x_" the refusal reaches only to the next value. In "never x_ or y_" it reaches both.
      const refused =
        isRefused(before, clause.slice(from)) || (/^ n?or $/.test(before) && settings.at(-1)?.refused === true);
      const value = settingValue(match);
      const said = placeOf(clause, match.index);
      const affix = said === "part" ? (placeByShape(value) ?? said) : (said ?? placeByShape(value) ?? lastPlace);
      const place = match[1] ? "case" : match[4] ? "digit" : affix;
      lastPlace = affix;
      const where = `${narrowing(setting, kinds)} ${narrowing(clause.replace(VALUE, ","), kinds)}`;
      for (const { kind, modifier } of place === undefined ? [] : kinds) {
        const scope = scopeOf(`${modifier} ${where}`);
        settings.push({ thing: `${kind} ${place}`, value, scope, refused, ...(place === "part" && { adds }) });
      }
    }
  }
  return withLastValues(settings);
}

const hasValue = (text: string): boolean => text.search(VALUE) >= 0;

/** A clause may open with "so", but what follows a later one is its reason. */
function withoutReason(clause: string): string {
  const [before = ""] = clause.split(REASON);
  return hasValue(before) ? before : clause;
}
