// Our own made-up messages, with a mark on each thing that they forbid or permit. marked/README.md has their format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Named } from "./labelled-turn.js";

export interface Marked {
  readonly name: string;
  readonly text: string;
  readonly marks: readonly Named[];
  /** `x` goes against a ban, `+` is permitted, and `.` is neither. */
  readonly calls: readonly { readonly sign: string; readonly call: string }[];
}

function parse(line: string, name: string): Marked {
  const [message = "", calls] = line.replaceAll("⏎", "\n").split(" ⇒ ");
  const marks: Named[] = [];
  let removed = 0;
  const text = message.replace(/\{(no|ask|only|still|ok):([^}]*)\}/g, (whole, label, words: string, at: number) => {
    marks.push({ label, span: [at - removed, at - removed + words.length] });
    removed += whole.length - words.length;
    return words;
  });
  const signed = calls?.split(" ¦ ").map((one) => ({ sign: one.slice(0, 1), call: one.slice(2) })) ?? [];
  return { name, text, marks, calls: signed };
}

export const readMarked = (folder: string): Marked[] =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".txt"))
    .sort()
    .flatMap((file) =>
      readFileSync(join(folder, file), "utf8")
        .trim()
        .split("\n")
        .map((line, i) => parse(line, `${file}:${i + 1}`)),
    );
