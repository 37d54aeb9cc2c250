import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import type { Host } from "./host.js";

/** Where a command is on PATH. It is looked for, never run, and never taken from the current directory. */
export function findProgram(program: string, allows = (_folder: string) => true): string | undefined {
  // Given a bare name, `which` would look in the current directory too on Windows.
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && allows(folder))
    .flatMap((folder) => which.sync(join(folder, program), { nothrow: true, pathExt: ".EXE;.CMD" }) ?? [])[0];
}

/** An editor's extension runs a host that is not on PATH, but it still has its folder. */
export const isPresent = (host: Host): boolean => findProgram(host.program) !== undefined || existsSync(host.home());
