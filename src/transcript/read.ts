import { createReadStream } from "node:fs";
import { decode } from "./decode.js";
import type { Event } from "./event.js";
import { EventWriter } from "./event-writer.js";
import { claudeCode } from "./formats/claude-code/reader.js";
import { fields, unpacked } from "./json.js";

export { formatTitle } from "./formats.js";

/** A path, bytes, a stream of bytes, or an array of messages. */
export type TranscriptSource = string | Uint8Array | AsyncIterable<Uint8Array | string> | readonly unknown[];

/** Where a read stopped. Plain JSON. */
export interface Cursor {
  readonly version: 1;
  readonly n: number;
}

export interface ReadOptions {
  readonly from?: string;
  readonly session?: string;
  readonly cursor?: Cursor;
  readonly onWarning?: (message: string) => void;
  readonly onProgress?: (bytes: number, total?: number) => void;
}

export interface Transcript extends AsyncIterable<readonly Event[]> {
  /** Valid once the events are drained. */
  readonly cursor: Cursor;
}

export function readTranscript(source: TranscriptSource, options: ReadOptions = {}): Transcript {
  let n = 0;
  return {
    get cursor(): Cursor {
      return { version: 1, n };
    },
    async *[Symbol.asyncIterator]() {
      const chunks: Uint8Array[] = [];
      const stream =
        typeof source === "string" ? createReadStream(source) : source instanceof Uint8Array ? [source] : source;
      for await (const chunk of stream) chunks.push(Buffer.from(chunk as Uint8Array));
      const out = new EventWriter("claude-code", { session: options.session, about: {}, announced: false });
      const state = claudeCode.start();
      for (const line of decode(Buffer.concat(chunks)).trimEnd().split("\n")) {
        const record = fields(unpacked(line));
        out.begin(++n, record);
        claudeCode.read(record, state, out);
        out.end();
        if (n <= (options.cursor?.n ?? 0)) out.drain();
      }
      yield out.drain();
    },
  };
}
