import { stripVTControlCharacters } from "node:util";
import { statementsOf } from "../guard/statements.js";
import { PROJECT_BRANCH } from "../kernel/state.js";
import type { Ledger } from "../ledger/ledger.js";
import { mask } from "../transcript/mask.js";
import { addRule, LONGEST_RULE } from "./change-rules.js";
import { commit, wording } from "./entries.js";

export interface Imported {
  readonly added: readonly string[];
  readonly present: readonly string[];
  /** The user revoked these after an earlier import, and they stay revoked. */
  readonly revoked: readonly string[];
  /** Imported earlier, and no longer in the file. */
  readonly removed: readonly string[];
  /** What the file says that is no rule. */
  readonly descriptions: readonly string[];
}

const LEFT_THE_FILE = "No longer in its file";

/** Makes the directives of an AGENTS.md or the like pinned rules. Importing it again follows the file's changes. */
export async function importRules(ledger: Ledger, markdown: string, source: string): Promise<Imported> {
  const result = { added: [], present: [], revoked: [], removed: [], descriptions: [] } as Record<
    keyof Imported,
    string[]
  >;
  const earlier = await ledger.entries({ branch: PROJECT_BRANCH, kinds: ["rule"], statuses: ["current", "retracted"] });
  const lastReason = new Map(earlier.map(({ text, reason }) => [wording(text), reason]));
  const directives = new Set<string>();
  // Text pasted from a web page or a terminal brings these along, and they hide words from the reading.
  const clean = stripVTControlCharacters(markdown).replaceAll("\u00a0", " ");
  for (const { text, kind } of statementsOf(mask(clean))) {
    if (kind === "description" || text.length > LONGEST_RULE) result.descriptions.push(text);
    else if (!directives.has(wording(text))) {
      directives.add(wording(text));
      const reason = lastReason.get(wording(text));
      const again = reason === undefined || reason === LEFT_THE_FILE;
      result[(await addRule(ledger, { text, source, again })).status].push(text);
    }
  }
  for (const { id, text, status, source: from } of earlier) {
    if (status !== "current" || from !== source || directives.has(wording(text))) continue;
    await commit(ledger, PROJECT_BRANCH, [{ op: "retract", id, reason: LEFT_THE_FILE }]);
    result.removed.push(text);
  }
  return result;
}
