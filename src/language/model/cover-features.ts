// What the model sees when it asks whether some words are about something that a call does.
import type { Deed } from "../../shell/deed.js";
import { type Features, facts, steps } from "./linear.js";

/** Words that name an act or a thing, as plain JSON. */
export interface Description {
  /** For each word, its term and then the terms that mean the same. */
  readonly terms: readonly (readonly string[])[];
  /** The paths, flags and other names among the words, as they are spelled. */
  readonly names: readonly string[];
  /** The terms of the words around them, which may say what is not to be done to a thing. */
  readonly around: readonly string[];
  /** Where the words have a pronoun: the terms of those before them. */
  readonly earlier: readonly string[];
}

/** Words that agree in this many letters may have one root. */
const ROOT = 4;

const sharesRoot = (a: string, b: string): boolean =>
  Math.min(a.length, b.length) >= ROOT &&
  (a.includes(b) || b.includes(a) || a.slice(0, ROOT + 1) === b.slice(0, ROOT + 1));

/** Where in the deed a word is found. */
function placeOf([own = "", ...alike]: readonly string[], { programs, does, names }: Deed): string {
  if (programs.includes(own)) return "program";
  if (does.includes(own)) return "does";
  if (names.includes(own)) return "name";
  if (alike.some((one) => programs.includes(one) || does.includes(one) || names.includes(one))) return "alike";
  return [programs, does, names].some((terms) => terms.some((one) => sharesRoot(one, own))) ? "root" : "none";
}

function nameIn(name: string, { texts }: Deed): string {
  const kind = name.startsWith("-") ? "flag" : /[./*]/.test(name) ? "path" : "name";
  const parts = name.replace(/^\.\/|\/$/g, "").split(/\*+\/?/);
  const isWhole = (text: string): boolean => parts.length > 1 || `/${text}/`.includes(`/${parts[0]}/`);
  const found = texts.filter((text) => parts.every((part) => text.includes(part)));
  return `${kind} ${found.some(isWhole) ? "whole" : found.length > 0 ? "part" : "none"}`;
}

const crossed = (some: readonly string[], others: readonly string[]): string[] =>
  some.flatMap((one) => others.map((other) => `${one} ${other}`));

export function coverFeatures({ terms, names, around, earlier }: Description, deed: Deed): Features {
  const words = terms.map(([own = ""]) => own);
  const places = terms.map((word) => placeOf(word, deed));
  const spelled = names.map((name) => nameIn(name, deed));
  const missing = places.filter((place) => place === "none").length;
  const isNamed = spelled.some((one) => !one.endsWith("none"));
  const extent = missing === places.length && !isNamed ? "none" : missing === 0 ? "all" : "some";
  const has = (place: string): string => (places.includes(place) ? place : "-");
  const shape = `${has("program")} ${has("does")} ${has("name")} ${Math.min(2, missing)} ${deed.does.length > 0}`;
  const [program = deed.kinds[0] ?? ""] = deed.programs.slice(-1);
  const acts = [...deed.programs, ...deed.does, ...deed.flags, `${deed.programs[0] ?? program} ${deed.does[0]}`];
  const unsaid = [...deed.does, ...deed.flags].filter((one) => !words.includes(one) && !names.includes(one));
  const each = 1 / Math.sqrt(words.length || 1);
  return [
    facts("fit", ["", extent, shape, `first ${places[0]}`, `last ${places.at(-1)}`, ...spelled]),
    facts("fit by kind", crossed([extent, shape, ...spelled], deed.kinds), 0.7),
    facts("places", places, 0.7),
    steps("share", Math.round((4 * (places.length - missing)) / (places.length || 1)), 0.7),
    facts(
      "word",
      words.map((word, i) => `${word} ${places[i]} ${extent}`),
      0.8,
    ),
    facts(
      "word found",
      words.map((word, i) => `${word} ${places[i] !== "none"}`),
      0.6,
    ),
    facts("acts", crossed(words, acts), each),
    facts(
      "kinds",
      crossed(
        words,
        deed.kinds.map((kind) => `${kind} ${extent !== "none"}`),
      ),
      each,
    ),
    facts("things", crossed(words, deed.names), each / Math.sqrt(1 + deed.names.length / 3)),
    facts("unsaid", extent === "none" ? [] : [...unsaid, `by ${program}`], 0.6),
    facts("around", extent === "none" ? [] : crossed(around, deed.kinds), 1.5 / Math.sqrt(around.length + 2)),
    facts("earlier", [...new Set(earlier.map((word) => `${placeOf([word], deed)} ${extent}`))], 0.7),
    facts(
      "around found",
      around.flatMap((word) => (deed.does.includes(word) ? "does" : deed.programs.includes(word) ? "program" : [])),
      0.7,
    ),
  ];
}
