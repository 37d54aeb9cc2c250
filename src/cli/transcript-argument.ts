import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { HeldoverError } from "../error.js";

export interface NamedTranscript {
  readonly source: string | AsyncIterable<Uint8Array>;
  /** Which session to read, when the source holds several. */
  readonly session?: string;
  /** What to call it in a message. */
  readonly name: string;
}

/** What a command's TRANSCRIPT argument means: a path, or `-` for standard input. */
export async function resolveTranscript(argument?: string): Promise<NamedTranscript> {
  if (argument === "-") return { source: process.stdin, name: "standard input" };
  if (argument === undefined) throw new HeldoverError("no-session", "Name a transcript file, or `-` to pipe one in.");
  if (await stat(argument).catch(() => undefined)) return { source: argument, name: basename(argument) };
  throw new HeldoverError("not-found", `${argument} does not exist. Name a transcript file, or \`-\` to pipe one in.`);
}
