/**
 * A vocabulary as a hash table in one run of bytes, which is ready as soon as it is read: a Map of 200,000 tokens takes
 * longer to build than a whole handoff takes to write.
 *
 * First comes the offset of each bucket, and of the end. A bucket is a series of entries: a token's length in one byte,
 * its rank in three, and then its bytes.
 */
const BUCKETS = 2 ** 16;
const ENTRY_HEAD = 4;

/** FNV-1a. */
function bucketOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 16)) & (BUCKETS - 1);
}

/** A token's rank is its index in `tokens`. */
export function packRanks(tokens: readonly Uint8Array[]): Buffer {
  const buckets = Array.from({ length: BUCKETS + 1 }, (): [number, Uint8Array][] => []);
  for (const [rank, token] of tokens.entries()) buckets[bucketOf(token, 0, token.length)]?.push([rank, token]);
  let at = 4 * buckets.length;
  const table = Buffer.alloc(tokens.reduce((size, token) => size + ENTRY_HEAD + token.length, at));
  for (const [index, bucket] of buckets.entries()) {
    table.writeUInt32LE(at, 4 * index);
    for (const [rank, token] of bucket) {
      table.writeUInt32LE((rank << 8) | token.length, at);
      table.set(token, at + ENTRY_HEAD);
      at += ENTRY_HEAD + token.length;
    }
  }
  return table;
}

/** The rank of the token whose bytes lie from `start` up to `end`, or -1 if there is none. */
export type RankOf = (bytes: Uint8Array, start: number, end: number) => number;

export function ranksIn(table: Buffer): RankOf {
  const view = new DataView(table.buffer, table.byteOffset, table.length);
  return (bytes, start, end) => {
    const bucket = 4 * bucketOf(bytes, start, end);
    const last = view.getUint32(bucket + 4, true);
    for (let at = view.getUint32(bucket, true); at < last; at += ENTRY_HEAD + (table[at] as number)) {
      if (table[at] !== end - start) continue;
      let same = 0;
      while (start + same < end && table[at + ENTRY_HEAD + same] === bytes[start + same]) same++;
      if (start + same === end) return view.getUint32(at, true) >>> 8;
    }
    return -1;
  };
}
