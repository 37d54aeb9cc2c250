import type { EventWriter } from "./event-writer.js";
import type { Fields } from "./json.js";

/** How one host's records become events. */
export interface Format<State = unknown> {
  /** What a reader remembers between records. It goes into the cursor: plain JSON, bounded, with any text masked. */
  start(): State;
  read(record: Fields, state: State, out: EventWriter): void;
  /** The records inside a value that holds a whole conversation. Such a source is read again from its start each time. */
  unpack?(document: unknown): readonly unknown[] | undefined;
  /** Whether a line, judged by its first bytes, holds nothing of use. It is then counted but not parsed. */
  ignores?(head: string): boolean;
}

/** A small map in a reader's state, oldest first. An array keeps its order through JSON whatever the keys are. */
export type Recent<Value> = [key: string, value: Value][];

export function remember<Value>(recent: Recent<Value>, key: string, value: Value, limit = 64): void {
  take(recent, key);
  if (recent.push([key, value]) > limit) recent.shift();
}

export function recall<Value>(recent: Recent<Value>, key: string): Value | undefined {
  return recent.find((entry) => entry[0] === key)?.[1];
}

export function take<Value>(recent: Recent<Value>, key: string): Value | undefined {
  const index = recent.findIndex((entry) => entry[0] === key);
  return index < 0 ? undefined : recent.splice(index, 1)[0]?.[1];
}
