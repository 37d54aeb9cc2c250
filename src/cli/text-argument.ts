import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { HeldoverError } from "../error.js";
import { between, gather, utf8Chunks } from "../transcript/bytes.js";
import { decode, looksBinary } from "../transcript/decode.js";

/** Far more than any context window holds. */
const MOST_BYTES = 4 * 1024 * 1024;

/** The text of a file that an argument names, or of standard input for `-`. `what` says what it should be. */
export async function readTextArgument(argument: string, what: string): Promise<string> {
  const name = argument === "-" ? "standard input" : basename(argument);
  const bytes = await gather(between(utf8Chunks(argument === "-" ? process.stdin : argument, name), 0, MOST_BYTES + 1));
  if (bytes.length > MOST_BYTES)
    throw new HeldoverError("too-large", `${name} is over 4 MB, which is too long for ${what}.`);
  // A note copied from a terminal brings its colours along.
  const text = stripVTControlCharacters(decode(bytes));
  if (looksBinary(text))
    throw new HeldoverError("not-text", `${name} is not text. Save ${what} as Markdown or plain text.`);
  if (text.trim() === "") throw new HeldoverError("empty", `${name} is empty. Name a file that holds ${what}.`);
  return text;
}
