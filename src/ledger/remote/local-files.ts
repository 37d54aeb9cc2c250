import { isAbsolute, join, resolve, sep } from "node:path";
import { hashFile } from "../hash-file.js";
import type { Entry } from "../results.js";

/**
 * The present hashes of those files under `root` that have changed since entries cited them. Any other path is another
 * machine's, or one that a teammate has no business asking about, so it is left unread.
 */
export async function changedFiles(root: string, entries: readonly Entry[]): Promise<Record<string, string | null>> {
  const inside = join(resolve(root), sep);
  const changed: [string, string | null][] = [];
  for (const each of entries.flatMap(({ evidence }) => evidence ?? [])) {
    if (each.kind !== "file" || !isAbsolute(each.path) || !resolve(each.path).startsWith(inside)) continue;
    const now = await hashFile(resolve(each.path));
    if (now !== undefined && now !== each.sha256) changed.push([each.path, now]);
  }
  return Object.fromEntries(changed);
}
