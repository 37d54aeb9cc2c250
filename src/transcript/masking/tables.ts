// A column that is headed by a secret's name: in Markdown, CSV, or what a database or a command prints.
import { isSecret } from "./is-secret.js";
import { lookOf } from "./looks.js";
import type { Secrecy } from "./names.js";
import { type Found, matchAt } from "./span.js";

const LINE = /[^\n]{0,1000}\n?/y;
const ENDS_CELL = /[*"]{0,2}(?: {0,80}([|│])|(,)(?=\S)|(\t)|( {2})|\r?\n)/y;
const HEADING = /^[\p{L}\d _*"#()-]{0,40}\r?\n?$/u;
const ROWS = 200;

/** The name ends at `end`. */
export function findInColumn(text: string, name: string, secrecy: Secrecy, end: number, found: Found): void {
  const ending = matchAt(text, ENDS_CELL, end);
  if (!ending) return;
  const near = text.slice(Math.max(0, end - 300), end);
  const before = near.slice(near.lastIndexOf("\n") + 1);
  const mark = ending.slice(1).find(Boolean) ?? /[|│\t]|,(?=\S)|(?<=\S) {2}/.exec(before)?.[0];
  if (!mark || /^\s*\d/.test(before)) return;
  const cellsOf = (line: string): string[] => (mark === "  " ? line.trim().split(/ {2,}/) : line.split(mark));
  let at = end - before.length;
  const header = matchAt(text, LINE, at)?.[0] ?? "";
  const headings = cellsOf(header);
  if (headings.length < 2 || !headings.every((heading) => HEADING.test(heading))) return;
  const column = cellsOf(before).length - 1;
  // A first column as often lists the names of settings, and a row may mention one.
  if ((headings[column] ?? "").trim().length > name.length + 10) return;
  const isHeaded = mark === "," || /^[ |│+:─┼├-]{5}/.test(text.slice(at + header.length, at + header.length + 5));
  at += header.length;
  for (let row = 0; row < ROWS && at < text.length; row++) {
    const line = matchAt(text, LINE, at)?.[0] ?? "";
    const cells = cellsOf(line);
    if (cells.length !== headings.length && !/--|──/.test(line)) return;
    // Another heading starts another table, which is read in its turn.
    if (cells[column]?.trim() === name) return;
    const value = (cells[column] ?? "").trim().replace(/^(["`])(.*)\1$/, "$2");
    const mayBeWord = isHeaded && /^pass\w/i.test(name) && /^[a-z]+\d*$/.test(value);
    const look = lookOf(value);
    if ((mayBeWord || (look && (isHeaded || look !== "phrase"))) && isSecret(secrecy, name, value)) {
      const start = at + line.indexOf(value, cells.slice(0, column).join(mark).length);
      found(start, start + value.length);
    }
    at += line.length;
  }
}
