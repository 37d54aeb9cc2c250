import type { Ledger } from "../ledger/ledger.js";
import type { WorkRecord } from "../record/record.js";
import { anchorRules } from "./anchor.js";
import { ANY_STATUS } from "./entries.js";
import { isPending, readFolded, withPending } from "./folded.js";
import { overlay } from "./overlay.js";
import { type RulesQuery, rulesInForce } from "./rules.js";

export interface RecordOptions extends Omit<RulesQuery, "branch"> {
  /** The task that the next agent will do, when it is not the current one. */
  readonly for?: string | undefined;
}

/** So few pinned rules are all kept, whatever the work is about. */
const FEW_PINNED = 12;
const MOST_WAITING = 20;

/** A branch's record, with the ledger's word on what is in force. */
export async function branchRecord(ledger: Ledger, branch: string, options: RecordOptions = {}): Promise<WorkRecord> {
  const { user, pending } = options;
  const record = withPending((await readFolded(ledger, branch)).fold, pending).record();
  const [entries, effects, waiting, inForce] = await Promise.all([
    ledger.entries({ branch, statuses: ANY_STATUS }),
    ledger.effects({ branch }),
    ledger.outcomes({ branch, waiting: true, limit: MOST_WAITING }),
    rulesInForce(ledger, { branch, user, pending }),
  ]);
  const { goal, request, next, files } = record.resume;
  const text = [options.for, goal?.text, ...(request?.passages ?? []), next.text].join("\n");
  const focus = { text, paths: files.map(({ path }) => path), commands: record.evidence.map(({ subject }) => subject) };
  const pinned = inForce.filter(({ scope }) => scope !== "branch");
  const anchored = new Set(pinned.length <= FEW_PINNED ? pinned : anchorRules(pinned, focus));
  const said = new Set(record.exact.rules.map((rule) => rule.text));
  const rules = inForce.filter((rule) => rule.scope === "branch" || anchored.has(rule) || said.has(rule.text));
  const overlaid = overlay(record, { entries, effects, waiting, rules });
  if (!pending?.length) return overlaid;
  // Nothing could be recalled by a pending prompt's ref.
  return JSON.parse(JSON.stringify(overlaid, (key, value) => (key === "ref" && isPending(value) ? "" : value)));
}
