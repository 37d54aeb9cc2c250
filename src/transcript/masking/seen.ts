// A password has no shape of its own, so one that was seen beside its name is remembered, and known when it comes alone.
import { digest } from "../digest.js";
import { lowBytes } from "./scan.js";
import type { Found } from "./span.js";
import { isMixed, isRandom, isSlug } from "./values.js";

/** A secret's length, 12 bits of a hash of its start, and its digest. Plain JSON, with nothing of it in the clear. */
export type Fingerprint = readonly [length: number, start: number, digest: string];

const SHORTEST = 7;
const LONGEST = 500;
const MOST = 200;
const STARTS = 1 << 12;

/** A hash of the last six characters: each step shifts the oldest one out. */
const roll = (hash: number, code: number): number =>
  ((hash << 2) ^ (code & 3) ^ ((code >> 2) & 3) ^ ((code >> 4) & 3)) & (STARTS - 1);
const WINDOW = 6;

/** A word or a name that was once a password, such as `postgres`, goes on being needed. So does a path, a type or an address. */
const isTelling = (value: string): boolean =>
  value.length >= SHORTEST &&
  value.length <= LONGEST &&
  !/^[/~.]\w*\/\w+\/|^[A-Z][a-z]+\d{1,2}[A-Z][a-z]+$|^[a-z-]{4,}@[a-z]{4,}$/.test(value) &&
  (isSlug(value) ? value.length >= 16 && /\d/.test(value) : isMixed(value) || isRandom(value));

/** Which hashes start a known secret, and the lengths of those that each starts. */
interface Table {
  readonly starts: Uint8Array;
  readonly lengths: Map<number, Set<number>>;
}

const tables = new WeakMap<readonly Fingerprint[], Table>();

function tableOf(seen: readonly Fingerprint[]): Table {
  const known = tables.get(seen);
  if (known) return known;
  const table: Table = { starts: new Uint8Array(STARTS), lengths: new Map() };
  for (const [length, start] of seen) {
    table.starts[start] = 1;
    table.lengths.set(start, (table.lengths.get(start) ?? new Set<number>()).add(length));
  }
  tables.set(seen, table);
  return table;
}

/** Adds a secret to the list. The oldest give way. */
export function remember(seen: Fingerprint[], value: string): void {
  if (!isTelling(value)) return;
  const print = digest(value);
  if (seen.some((known) => known[2] === print)) return;
  let start = 0;
  for (let i = 0; i < WINDOW; i++) start = roll(start, value.charCodeAt(i));
  if (seen.push([value.length, start, print]) > MOST) seen.shift();
  tables.delete(seen);
}

export function findSeen(text: string, seen: readonly Fingerprint[], found: Found): void {
  if (seen.length === 0) return;
  const { starts, lengths } = tableOf(seen);
  const bytes = lowBytes(text);
  for (let i = 0, hash = 0, end = text.length; i < end; i++) {
    hash = roll(hash, bytes[i] as number);
    if (starts[hash] === 0 || i < WINDOW - 1) continue;
    const from = i - WINDOW + 1;
    for (const length of lengths.get(hash) ?? []) {
      if (/\w\w/.test(text.slice(from + length - 1, from + length + 1))) continue;
      // The end of a longer hash is not the same value.
      if (from > 0 && /^[\da-f]{17}/.test(text.slice(from - 1, from + 16))) continue;
      const print = digest(text.slice(from, from + length));
      if (seen.some((known) => known[2] === print)) found(from, from + length);
    }
  }
}
