// Turns what an agent can say of its grounds into evidence that the ledger can check.
import { createHash } from "node:crypto";
import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { HeldoverError } from "../error.js";
import type { Evidence } from "../kernel/proposal.js";
import type { Ledger } from "../ledger/ledger.js";
import { oneLine } from "../text/cut.js";
import { decode } from "../transcript/decode.js";
import { eventText } from "../transcript/event-text.js";
import { mask } from "../transcript/mask.js";

export interface Grounds {
  readonly quote: string;
  readonly ref?: string | undefined;
  readonly file?: string | undefined;
}

const LARGEST_FILE = 10_000_000;

const refused = (problem: string): HeldoverError =>
  new HeldoverError("bad-evidence", `${problem} Nothing was recorded.`);

/** A hash shows only that the file is unchanged, so the quote is what ties the claim to it. */
async function inFile(root: string | undefined, file: string, quote: string): Promise<Evidence> {
  if (root === undefined) throw refused("This server cannot read the project's files: quote a tool's result instead.");
  const full = await realpath(resolve(root, file)).catch(() => undefined);
  const path = full && relative(root, full);
  if (!full || !path || path.split(sep)[0] === ".." || isAbsolute(path))
    throw refused(`${file} is not a file in the project.`);
  const stats = await stat(full);
  if (!stats.isFile() || stats.size > LARGEST_FILE) throw refused(`${file} is not a file of at most 10 MB.`);
  const bytes = await readFile(full);
  if (!oneLine(mask(decode(bytes))).includes(oneLine(mask(quote)))) throw refused(`Those words are not in ${file}.`);
  return { kind: "file", path: path.split(sep).join("/"), sha256: createHash("sha256").update(bytes).digest("hex") };
}

/** An agent sees a ref only in a handoff or a recall, so for a fresh result it has just the words. */
async function inArchive(ledger: Ledger, branch: string, { quote, ref }: Grounds): Promise<Evidence> {
  if (ref !== undefined) return { kind: "quote", quote, ref: (await ledger.archive.get({ ref, branch }))?.ref ?? ref };
  const words = mask(quote);
  for (const author of ["tool", "human"] as const) {
    for (const hit of await ledger.archive.search({ query: words, branch, author, limit: 20 })) {
      const found = await ledger.archive.get({ ref: hit.ref, branch });
      if (found?.state === "kept" && eventText(found.event).includes(words))
        return { kind: "quote", quote, ref: hit.ref };
    }
  }
  throw refused("Those words are in no tool result or user message of this work. Copy them exactly.");
}

export function evidenceFor(
  ledger: Ledger,
  branch: string,
  root: string | undefined,
  grounds: Grounds,
): Promise<Evidence> {
  return grounds.file === undefined ? inArchive(ledger, branch, grounds) : inFile(root, grounds.file, grounds.quote);
}
