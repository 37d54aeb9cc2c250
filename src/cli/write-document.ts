import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { HeldoverError } from "../error.js";

const KINDS = {
  report: { flag: "--out", name: /\.html?$/i, opening: "<!doctype html>" },
  chart: { flag: "--svg", name: /\.svg$/i, opening: "<svg " },
};

/**
 * Writes the file that a flag names. It refuses to replace a file of another kind, so that swapped arguments cannot
 * destroy a transcript.
 */
export function writeDocument(path: string, kind: keyof typeof KINDS, text: string): void {
  const { flag, name, opening } = KINDS[kind];
  const refusal = (why: string, cause?: unknown) =>
    new HeldoverError("unwritable", `could not write ${path}: ${why}. Give ${flag} another path.`, { cause });
  if (!existsSync(dirname(path))) throw refusal(`the folder ${dirname(path)} does not exist`);
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw refusal("it is a folder");
    if (old?.isFile() && old.size > 0 && !name.test(path) && !readFileSync(path, "utf8").startsWith(opening))
      throw refusal(`it holds something that is not a ${kind}`);
    writeFileSync(path, text);
  } catch (cause) {
    throw cause instanceof HeldoverError ? cause : refusal((cause as Error).message, cause);
  }
}
