import type { ListPlace, ReaderState } from "./cursor.js";
import { digest } from "./digest.js";
import type { Event } from "./event.js";
import { EventWriter } from "./event-writer.js";
import { type Format, type Recent, type Records, recall, remember } from "./format.js";
import { fields, isFields, printed } from "./json.js";

/** The events of the subagent that a record names, or none if its transcript is not at hand. */
export type Follow = (name: string, format: Format) => Promise<readonly Event[]>;

/** One format's reader at work on one source. */
export class Reader {
  readonly out: EventWriter;
  readonly format: Format;
  readonly #name: string;
  readonly #state: unknown;
  readonly #followed: Recent<number>;

  constructor(name: string, format: Format, saved?: ReaderState) {
    const copy = structuredClone(saved);
    this.#name = name;
    this.format = format;
    this.#state = copy ? copy.state : format.start();
    this.#followed = copy?.followed ?? [];
    this.out = new EventWriter(name, copy?.header ?? { about: {}, announced: false });
  }

  /** Names a source that has no id by its opening, through the first record of its own. False if that has yet to come. */
  nameBy(records: Records): boolean {
    if (this.out.header.session || !this.format.isPreamble) return true;
    const opening: string[] = [];
    for (let index = 0; index < records.length; index++) {
      opening.push(printed(records.at(index)));
      if (this.format.isPreamble(fields(records.at(index)))) continue;
      this.out.name(digest(opening.join("\n")));
      return true;
    }
    return false;
  }

  read(n: number, record: unknown): void {
    this.out.begin(n, record);
    if (isFields(record)) this.format.read(record, this.#state, this.out);
    this.out.end();
  }

  /** Adds to the current record what its subagents had done by then. One that is resumed is named again later. */
  async adopt(follow: Follow): Promise<void> {
    const { out } = this;
    for (const name of out.follows.splice(0)) {
      const events = await follow(name, this.format);
      let taken = recall(this.#followed, name) ?? 0;
      for (const event of events.slice(taken)) {
        if (event.time && out.time && event.time > out.time) break;
        out.subagent = name;
        out.add({ ...event });
        taken++;
      }
      if (taken > 0) remember(this.#followed, name, taken);
    }
    out.subagent = undefined;
  }

  save(): ReaderState {
    const saved = { format: this.#name, header: this.out.header, state: this.#state, followed: this.#followed };
    return JSON.parse(JSON.stringify(saved));
  }
}

/** A host that rewrites records changes only the last few: the reply in progress, and what was typed during it. */
const UNSETTLED = 16;
const BATCH = 512;

function markOf(records: Records, count: number): string {
  const record = count > 0 ? records.at(count - 1) : "";
  return digest(printed(fields(record).id ?? record));
}

export const continuesList = (records: Records, place: ListPlace): boolean =>
  records.length >= place.count && markOf(records, place.count) === place.mark;

/** Reads the records after `from`, and returns where to go on. */
export async function* readList(
  records: Records,
  reader: Reader,
  follow: Follow,
  from?: ListPlace,
): AsyncGenerator<readonly Event[], { reader: ReaderState; place: ListPlace }> {
  reader.out.rewritable = true;
  const count = records.length;
  const start = from?.settled ?? 0;
  const settled = Math.max(start, count - UNSETTLED);
  const delivered = new Set(from?.seen);
  const fresh = (events: Event[]): Event[] => events.filter((event) => !delivered.has(event.ref));
  const read = async (index: number): Promise<void> => {
    reader.read(index + 1, records.at(index));
    if (reader.out.follows.length > 0) await reader.adopt(follow);
  };
  for (let index = start; index < settled; index++) {
    await read(index);
    if (index % BATCH === BATCH - 1) yield fresh(reader.out.drain());
  }
  yield fresh(reader.out.drain());
  const saved = reader.save();
  for (let index = settled; index < count; index++) await read(index);
  const tail = reader.out.drain();
  yield fresh(tail);
  const seen = tail.map((event) => event.ref);
  return { reader: saved, place: { kind: "list", settled, seen, count, mark: markOf(records, count) } };
}
