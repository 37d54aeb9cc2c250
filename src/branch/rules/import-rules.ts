import { stripVTControlCharacters } from "node:util";
import { PROJECT_BRANCH } from "../../kernel/state.js";
import { type Statement, statementsOf } from "../../language/instruction-file.js";
import { wording } from "../../language/wording-key.js";
import type { Ledger } from "../../ledger/ledger.js";
import { mask } from "../../transcript/mask.js";
import { commit } from "../entries.js";
import { addRule, LEFT_THE_FILE, LONGEST_RULE } from "./change-rules.js";

export interface InstructionFile {
  readonly source: string;
  readonly markdown: string;
}

/** What became of each statement of one file. */
export interface Imported {
  readonly source: string;
  readonly added: string[];
  readonly present: string[];
  /** The user revoked these after an earlier import, and they stay revoked. */
  readonly revoked: string[];
  /** Imported earlier, and no longer in the file. */
  readonly removed: string[];
  /** What the file says that is no rule. */
  readonly descriptions: string[];
}

function read({ source, markdown }: InstructionFile) {
  const result: Imported = { source, added: [], present: [], revoked: [], removed: [], descriptions: [] };
  const directives = new Map<string, Statement>();
  // Pasted text can hold escape codes and no-break spaces, which would hide words from the reader of rules.
  const clean = stripVTControlCharacters(markdown).replaceAll("\u00a0", " ");
  for (const statement of statementsOf(mask(clean))) {
    const { text, kind } = statement;
    if (kind === "description" || text.length > LONGEST_RULE) result.descriptions.push(text);
    else if (!directives.has(wording(text))) directives.set(wording(text), statement);
  }
  return { directives, result };
}

/** Makes the directives of AGENTS.md and the like pinned rules. Importing them again follows the files' changes. */
export async function importRules(ledger: Ledger, files: readonly InstructionFile[]): Promise<Imported[]> {
  const readings = files.map(read);
  const earlier = await ledger.entries({ branch: PROJECT_BRANCH, kinds: ["rule"], statuses: ["current", "retracted"] });
  // All removals come first, so that a directive that moved from one file to another is added again as the other's.
  for (const { id, text, status, source } of earlier) {
    const reading = readings.find(({ result }) => result.source === source);
    if (status !== "current" || !reading || reading.directives.has(wording(text))) continue;
    await commit(ledger, PROJECT_BRANCH, [{ op: "retract", id, reason: LEFT_THE_FILE }]);
    reading.result.removed.push(text);
  }
  const lastReason = new Map(earlier.map(({ text, reason }) => [wording(text), reason]));
  for (const { directives, result } of readings) {
    for (const [key, { text, own }] of directives) {
      // A revoked rule stays revoked even if a heading or lead-in was since added above it, which changes `text` but
      // not `own`.
      const reason = lastReason.get(key) ?? lastReason.get(wording(own));
      const again = (reason ?? LEFT_THE_FILE) === LEFT_THE_FILE;
      if (!again && !lastReason.has(key)) {
        result.revoked.push(text);
        continue;
      }
      result[(await addRule(ledger, { text, source: result.source, author: "human", again })).status].push(text);
    }
  }
  return readings.map(({ result }) => result);
}
