import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";

/** The paths in a folder whose names match. A host that was never used has no folder. */
export function entriesOf(folder: string, names = /./): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => names.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Undefined for any path that cannot be looked at, such as one that leads through a stray file. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Up to `length` bytes of a file as text, or nothing where it cannot be read. */
export function readPart(path: string, start: number, length: number): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const buffer = Buffer.allocUnsafe(length);
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, length, start));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Nearly every transcript names its session and directory in the first of these. A pasted image can come before. */
const HEAD_SIZES = [4096, 131_072, 16_777_216];

/** The first string stored under `key` in a file of JSON, found without parsing or reading all of it. */
export const firstField = (path: string, key: string): string | undefined =>
  firstMatch(path, new RegExp(`"${key}"\\s*:\\s*"((?:[^"\\\\\\n]|\\\\.){1,4096})"`));

/** What `pattern` first captures in a file of JSON, with its escapes undone. */
export function firstMatch(path: string, pattern: RegExp): string | undefined {
  const size = statsOf(path)?.size ?? 0;
  for (const length of HEAD_SIZES) {
    const found = pattern.exec(readPart(path, 0, Math.min(length, size)))?.[1];
    try {
      if (found) return JSON.parse(`"${found}"`);
    } catch {
      return undefined;
    }
    if (length >= size) break;
  }
  return undefined;
}

/** A session in a file of its own, as a list of one, or of none when the file does not say whose it is. */
export function sessionIn(path: string, id: string | undefined, cwd: string | undefined) {
  const stats = statsOf(path);
  return id && cwd && stats ? [{ id, path, cwd, updated: stats.mtimeMs }] : [];
}
