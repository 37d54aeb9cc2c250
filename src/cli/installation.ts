import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

/** The built command. The bundler puts every chunk, this one too, in the same folder. */
export const CLI_PATH = fileURLToPath(new URL("cli.js", import.meta.url));

const isBelow = (path: string): boolean => !path.startsWith("..") && !isAbsolute(path);

/** A path as a person in this directory would type it. */
export function shortPath(path: string): string {
  const [fromHere, fromHome] = [relative(process.cwd(), path), relative(homedir(), path)];
  if (isBelow(fromHere)) return fromHere || ".";
  return isBelow(fromHome) ? join("~", fromHome) : path;
}
