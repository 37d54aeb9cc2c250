import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Whether tests that need `what` can run. Outside CI a missing thing skips them, and says so; in CI it is a failure. */
export function has(what, present) {
  if (present) return true;
  if (process.env.CI) throw new Error(`${what} is missing, and CI skips nothing`);
  console.warn(`Skipped: the tests that need ${what}.`);
  return false;
}

/** Where a program is, if it is installed. */
export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Public transcripts, kept beside the checkout because they are not ours to ship. */
export const CORPUS =
  process.env.HELDOVER_TEST_CORPUS ?? fileURLToPath(new URL("../../shared/corpus", import.meta.url));

/** No script can install the corpus, so even CI goes without it, unless HELDOVER_TEST_CORPUS says that it should be there. */
export function hasCorpus() {
  if (existsSync(CORPUS)) return true;
  if (process.env.HELDOVER_TEST_CORPUS) return has(`the corpus at ${CORPUS}`, false);
  console.warn("Skipped: the tests that need the corpus.");
  return false;
}
