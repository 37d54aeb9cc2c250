// Logistic regression over hashed features. A weight is found by the hash of its feature's name, so the weights hold no text.

/** Facts about one example, each counting for `value`. */
export interface Group {
  readonly value: number;
  readonly hashes: readonly number[];
}

export type Features = readonly Group[];

/** FNV-1a, with a mark after the text, so that the hash of one name can be carried on into the next. */
function hash(text: string, seed = 0x811c9dc5): number {
  let state = seed;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  // Thirty bits fit in the engine's small integers.
  return Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 2;
}

/**
 * Facts that each count in full. Those that do not apply are passed as `false`.
 * @param kind Keeps these names apart from the same names in other groups.
 */
export function facts(kind: string, names: readonly (string | false | undefined)[], value = 1): Group {
  const seed = hash(kind);
  const hashes: number[] = [];
  for (const name of names) if (typeof name === "string") hashes.push(hash(name, seed));
  return { value, hashes };
}

const shareOf = (total: number, count: number): number => total / Math.sqrt(count + 2);

/** Words that count for `total` together, so that a long text does not outweigh a short one. */
export const bag = (kind: string, words: readonly string[], total: number): Group =>
  facts(kind, words, shareOf(total, words.length));

/** A bag of each two neighbouring words, with the start and the end as words too. */
export function pairs(kind: string, words: readonly string[], total: number): Group {
  const seed = hash(kind);
  const hashes: number[] = [];
  for (let i = 0; i <= words.length; i++) hashes.push(hash(words[i] ?? "$", hash(words[i - 1] ?? "^", seed)));
  return { value: shareOf(total, hashes.length), hashes };
}

/** A fact for each step up to `count`, so that near counts share what is learned about them. */
export function steps(kind: string, count: number, value: number): Group {
  const hashes: number[] = [];
  for (let i = 0; i < count; i++) hashes.push(hash(kind, hashes[i - 1]));
  return { value, hashes };
}

/** Which power of two a count has reached: 0, 1, 2 for 2 and 3, 3 for 4 to 7, and so on. */
export const magnitude = (count: number): number => 32 - Math.clz32(count);

/** A fact for each power of two that a count has reached. */
export const reached = (kind: string, count: number, value: number): Group => steps(kind, magnitude(count), value);

/** One yes-or-no question's weights, a power of two in number. Each is `scale` times its byte. */
export interface Classifier {
  readonly scale: number;
  readonly weights: Int8Array;
}

/** Weights as they are stored in the source. */
export function unpacked(
  { scale, base64 }: { scale: number; base64: string },
  open = (bytes: Buffer) => bytes,
): Classifier {
  const bytes = open(Buffer.from(base64, "base64"));
  return { scale, weights: new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length) };
}

export const slotOf = (feature: number, size: number): number => (feature ^ (feature >>> 14)) & (size - 1);

/** The log-odds of a yes. Those of two sets of features add up to that of both. */
export function logOdds({ scale, weights }: Classifier, features: Features): number {
  let total = 0;
  for (const { hashes, value } of features) {
    let sum = 0;
    for (const feature of hashes) sum += weights[slotOf(feature, weights.length)] as number;
    total += sum * value;
  }
  return total * scale;
}

export const probability = (odds: number): number => 1 / (1 + Math.exp(-odds));
