import type { Event } from "../../transcript/event.js";
import { folded, type QueryWord } from "./terms.js";

/** A query's word, with how much its presence tells. */
export interface WeightedWord extends QueryWord {
  readonly rarity: number;
}

/** What people typed is what they most often look for. A host's text repeats other events, or is boilerplate. */
export const AUTHOR_WEIGHTS = { human: 1.6, operator: 1.2, agent: 1, tool: 0.9, host: 0.6 } as const;

// BM25, with a fixed typical length: about that of a paragraph, or of a short tool result.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.4;
const TYPICAL_LENGTH = 600;
/** Past this, one word's being repeated says no more, and a long log cannot win by volume. */
const MOST_REPEATS = 4;
const PARTS_ONLY = 0.3;
const AS_TYPED = 1.5;
const EXCERPT_LENGTH = 200;
const EXCERPT_LEAD = 60;

function occurrences(text: string, term: string): number {
  let count = 0;
  for (let at = text.indexOf(term); at >= 0 && count < MOST_REPEATS; at = text.indexOf(term, at + 1)) count++;
  return count;
}

function frequency(text: string, word: QueryWord): number {
  return occurrences(text, word.whole) || (word.parts.every((part) => text.includes(part)) ? PARTS_ONLY : 0);
}

export function scoreOf(event: Event, text: string, query: string, words: readonly WeightedWord[]): number {
  const searched = folded(text);
  const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * Math.sqrt(text.length / TYPICAL_LENGTH));
  let [score, found] = [0, 0];
  for (const word of words) {
    const times = frequency(searched, word);
    score += (word.rarity * times * (SATURATION + 1)) / (times + damping);
    if (times > 0) found++;
  }
  const asTyped = searched.includes(folded(query).trim()) ? AS_TYPED : 1;
  return score * (found / words.length) * asTyped * (AUTHOR_WEIGHTS[event.author] ?? 1);
}

/** The line with the most telling words, from a little before the rarest of them. */
export function excerptOf(text: string, words: readonly WeightedWord[]): string {
  let [best, bestWorth] = ["", -1];
  for (const line of text.length <= EXCERPT_LENGTH ? [text] : text.split("\n")) {
    const searched = folded(line);
    const worth = words.reduce((sum, word) => sum + word.rarity * Math.min(1, frequency(searched, word)), 0);
    if (worth > bestWorth) [best, bestWorth] = [line, worth];
  }
  const line = best.replace(/\s+/g, " ").trim();
  if (line.length <= EXCERPT_LENGTH) return line;
  // A space stands in for each underscore here, so that offsets hold.
  const searched = folded(line.replaceAll("_", " "));
  const places = [...words]
    .sort((a, b) => b.rarity - a.rarity)
    .flatMap(({ whole, parts }) => [whole, parts.join(" "), ...parts].map((term) => searched.indexOf(term)));
  const at = places.find((place) => place >= 0) ?? 0;
  const start = Math.max(0, Math.min(at - EXCERPT_LEAD, line.length - EXCERPT_LENGTH));
  const cut = line.slice(start, start + EXCERPT_LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${cut}${start + EXCERPT_LENGTH < line.length ? "…" : ""}`;
}
