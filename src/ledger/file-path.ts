import { homedir } from "node:os";
import { resolve } from "node:path";

/** No shell has expanded a name that came from code or a settings file, and a directory named `~` is a trap. */
export function ledgerFilePath(name: string, cwd = ""): string {
  return resolve(cwd, name.replace(/^~(?=[\\/])/, homedir));
}
