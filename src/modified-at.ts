import { statSync } from "node:fs";
import { resolve } from "node:path";

/** The file system's answer to `ModifiedAt`, for code that may not ask it directly. */
export function modifiedAt(directory: string, path: string): number | undefined {
  try {
    return statSync(resolve(directory, path)).mtimeMs;
  } catch {
    return undefined;
  }
}
