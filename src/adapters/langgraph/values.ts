import { isUtf8 } from "node:buffer";
import type { SerializerProtocol } from "@langchain/langgraph-checkpoint";
import type { Packer, PieceList, Unpacker } from "../../ledger/checkpoints/pieces.js";
import { type Imprint, imprintOf, matches } from "./imprint.js";

/** A short value in place, a long one as a piece, or a list with a piece for each item. */
export type Packed = string | { readonly piece: string } | { readonly list: PieceList };

/** Below this many characters, a piece's row and hash would outweigh what sharing it saves. */
const SHORT = 160;

/** Lists of numbers or words are smaller whole. */
const isWorthSplitting = (value: unknown): value is unknown[] =>
  Array.isArray(value) &&
  value.some((item) => (typeof item === "string" ? item.length > SHORT : typeof item === "object" && item !== null));

/** Packs and unpacks a graph's values with its serializer. */
export function createValues(serde: () => SerializerProtocol) {
  const serialized = new WeakMap<object, { readonly imprint: Imprint; readonly hash: string }>();

  /** `TYPE:TEXT`, or `TYPE;BASE64` for bytes that are not text. */
  async function encode(value: unknown): Promise<string> {
    const [type, data] = await serde().dumpsTyped(value);
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    const payload = isUtf8(bytes) && !bytes.includes(0) ? `:${bytes.toString()}` : `;${bytes.toString("base64")}`;
    return encodeURIComponent(type) + payload;
  }

  function decode(text: string): Promise<unknown> {
    const split = text.search(/[:;]/);
    const bytes = Buffer.from(text.slice(split + 1), text[split] === ":" ? "utf8" : "base64");
    return serde().loadsTyped(decodeURIComponent(text.slice(0, split)), new Uint8Array(bytes));
  }

  /** The hash of an object that is stored already and has not changed since. */
  function unchanged(value: unknown, packer: Packer): string | undefined {
    const known = typeof value === "object" && value !== null ? serialized.get(value) : undefined;
    return known && matches(value, known.imprint) && packer.has(known.hash) ? known.hash : undefined;
  }

  async function store(value: unknown, packer: Packer): Promise<string> {
    const imprint = imprintOf(value);
    const hash = packer.add(await encode(value));
    // A serializer may be slow, and the graph runs on meanwhile.
    if (imprint && matches(value, imprint)) serialized.set(value as object, { imprint, hash });
    return hash;
  }

  async function pack(value: unknown, packer: Packer): Promise<Packed> {
    if (isWorthSplitting(value)) {
      const hashes: string[] = [];
      // A promise for each of the many unchanged items would cost more than checking them does.
      const changed: Promise<unknown>[] = [];
      for (const item of value) {
        const known = unchanged(item, packer);
        const at = hashes.push(known ?? "") - 1;
        if (!known) changed.push(store(item, packer).then((hash) => (hashes[at] = hash)));
      }
      await Promise.all(changed);
      return { list: packer.list(hashes) };
    }
    const text = await encode(value);
    return text.length <= SHORT ? text : { piece: packer.add(text) };
  }

  async function unpack(packed: Packed, unpacker: Unpacker): Promise<unknown> {
    if (typeof packed === "string") return decode(packed);
    if ("list" in packed) return Promise.all((await unpacker.list(packed.list)).map(decode));
    return decode((await unpacker.texts([packed.piece])).join(""));
  }

  return { encode, decode, pack, unpack };
}
