// The fingerprints of the secrets that a branch's events have named, so that each is masked when it comes again.
import type { Fingerprint } from "../../transcript/mask.js";
import { parseStored } from "../database/parse-stored.js";
import type { Queries, Write } from "../database/sql.js";

/** The fingerprints are cached under no branch, so that no caller can read them and an erasure does not drop them. */
const NO_BRANCH = "";
const nameFor = (branch: string): string => `secrets-1 ${branch}`;

export async function seenSecrets(sql: Queries, project: string, branch: string): Promise<Fingerprint[]> {
  const [row] = await sql.all<{ value: string }>(
    "SELECT value FROM heldover_caches WHERE project = $1 AND branch = $2 AND name = $3",
    [project, NO_BRANCH, nameFor(branch)],
  );
  return row ? parseStored(row.value) : [];
}

export const keepSeenSecrets = (project: string, branch: string, seen: readonly Fingerprint[]): Write => ({
  into: "heldover_caches",
  rows: [{ project, branch: NO_BRANCH, name: nameFor(branch), value: JSON.stringify(seen) }],
  onConflict: "(project, branch, name) DO UPDATE SET value = excluded.value",
});
