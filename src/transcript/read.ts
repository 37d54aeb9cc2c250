import { HeldoverError } from "../error.js";
import { checkArgument, expected } from "../options.js";
import type { ByteSource } from "./bytes.js";
import { CURSOR_VERSION, type Cursor } from "./cursor.js";
import type { Event } from "./event.js";
import { Reading } from "./reading.js";

export type { Cursor } from "./cursor.js";
export { formatTitle } from "./formats.js";

/** A path, bytes, a stream of bytes, or an array of messages. */
export type TranscriptSource = ByteSource | readonly unknown[];

const SOURCE = expected(
  "a path, bytes, a stream of bytes, or an array of messages",
  (source) =>
    typeof source === "string" ||
    source instanceof Uint8Array ||
    Array.isArray(source) ||
    Symbol.asyncIterator in Object(source),
);

/** What no path looks like. Such a string may hold anything, so no message repeats it. */
const IS_TEXT = /^\s*(?:\[\s*)?\{\s*"|\n/;

export interface ReadOptions {
  /** The format, when it should not be detected from the content. */
  readonly from?: string;
  /** Which session to read, in a source that holds several. Otherwise, the name that refs give the session. */
  readonly session?: string;
  /** Where an earlier read stopped. Only later events are delivered. */
  readonly cursor?: Cursor;
  /** The host is still writing: no conversation yet is no error, and a half-written line no warning. A cursor implies it. */
  readonly growing?: boolean;
  readonly onWarning?: (message: string) => void;
  readonly onProgress?: (bytes: number, total?: number) => void;
}

/** Batches of events, in order. */
export interface Transcript extends AsyncIterable<readonly Event[]> {
  /** Valid once the events are drained. */
  readonly cursor: Cursor;
  /**
   * The source was cut short or replaced since the cursor, so it is being read from its start, and refs that were
   * delivered before may now name other events. Valid from the first batch on.
   */
  readonly restarted: boolean;
}

/**
 * Reads a transcript in any known format. Damaged lines are skipped with a warning. A source that is missing, empty,
 * binary, in no known format or without a conversation throws a `HeldoverError`.
 *
 * @example
 * const transcript = readTranscript("session.jsonl", { cursor: saved });
 * for await (const events of transcript) for (const event of events) fold.add(event);
 * saved = transcript.cursor;
 */
export function readTranscript(source: TranscriptSource, options: ReadOptions = {}): Transcript {
  checkArgument("A transcript", source, SOURCE);
  if (typeof source === "string" && IS_TEXT.test(source))
    throw new HeldoverError("bad-option", "A string is a path. For a transcript's text, pass Buffer.from(text).");
  let reading: Reading | undefined;
  return {
    get cursor() {
      return reading?.cursor ?? options.cursor ?? { version: CURSOR_VERSION };
    },
    get restarted() {
      return reading?.restarted ?? false;
    },
    [Symbol.asyncIterator]() {
      reading = new Reading(source, options);
      return reading.events();
    },
  };
}
