import { isUtf8 } from "node:buffer";
import type { SerializerProtocol } from "@langchain/langgraph-checkpoint";
import type { Packer, PieceList, Unpacker } from "../../ledger/checkpoints/pieces.js";
import { type Imprint, imprintOf, isUnchanged } from "./imprint.js";

/** A short value in place, a long one as a piece, or a list with a piece for each item. */
export type Packed = string | { readonly piece: string } | { readonly list: PieceList };

/** Below this many characters, a piece's row and hash would outweigh what sharing it saves. */
const SHORT = 160;

/** Lists of numbers or words are smaller whole. */
const isWorthSplitting = (value: unknown): value is unknown[] =>
  Array.isArray(value) &&
  value.some((item) => (typeof item === "string" ? item.length > SHORT : typeof item === "object" && item !== null));

function startsWith(list: readonly unknown[], start: readonly unknown[]): boolean {
  for (let i = 0; i < start.length; i++) if (list[i] !== start[i]) return false;
  return true;
}

/** An item of a list as it was stored. Without an imprint, a change to it could not be seen. */
interface StoredItem {
  readonly hash: string;
  readonly imprint?: Imprint;
}

/** A list as it was last stored. One imprint for all its items is far quicker to read than one for each. */
interface StoredList {
  readonly list: PieceList;
  readonly values: unknown[];
  readonly imprint: unknown[];
}

/** Packs and unpacks a graph's values with its serializer. */
export function createValues(serde: () => SerializerProtocol) {
  const items = new WeakMap<object, StoredItem>();
  /** By their first item, since a graph makes a new array at each step. */
  const lists = new WeakMap<object, StoredList>();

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

  /** An object that is stored already and has not changed since. */
  function unchanged(value: unknown, packer: Packer): StoredItem | undefined {
    const known = items.get(value as object);
    return known?.imprint && isUnchanged(known.imprint) && packer.has(known.hash) ? known : undefined;
  }

  async function store(value: unknown, packer: Packer): Promise<StoredItem> {
    const imprint = imprintOf(value);
    const hash = packer.add(await encode(value));
    // A serializer may be slow, and the graph runs on meanwhile.
    if (!imprint || !isUnchanged(imprint)) return { hash };
    items.set(value as object, { imprint, hash });
    return { imprint, hash };
  }

  /** The stored list that this one only adds to, or else an empty one. It is taken out, so that it can be added to. */
  function takeStartOf(value: readonly unknown[], packer: Packer): StoredList {
    const known = lists.get(value[0] as object);
    lists.delete(value[0] as object);
    const isStart = known && startsWith(value, known.values) && isUnchanged(known.imprint);
    return isStart && packer.hasList(known.list) ? known : { list: [], values: [], imprint: [] };
  }

  async function packList(value: readonly unknown[], packer: Packer): Promise<PieceList> {
    const { list: before, values, imprint } = takeStartOf(value, packer);
    const added: StoredItem[] = [];
    // A promise for each of the many unchanged items would cost more than checking them does.
    const changed: Promise<unknown>[] = [];
    for (const item of value.slice(values.length)) {
      values.push(item);
      const known = unchanged(item, packer);
      const at = added.push(known ?? { hash: "" }) - 1;
      if (!known) changed.push(store(item, packer).then((stored) => (added[at] = stored)));
    }
    await Promise.all(changed);
    const hashes = added.map(({ hash }) => hash);
    const list = packer.list(hashes, before);
    if (added.every((item) => item.imprint)) {
      for (const item of added) for (const mark of item.imprint ?? []) imprint.push(mark);
      lists.set(values[0] as object, { list, values, imprint });
    }
    return list;
  }

  async function pack(value: unknown, packer: Packer): Promise<Packed> {
    if (isWorthSplitting(value)) return { list: await packList(value, packer) };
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
