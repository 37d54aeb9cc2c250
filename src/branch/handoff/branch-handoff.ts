import { type ModifiedAt, withDiskChanges } from "../../handoff/disk-changes.js";
import { loadTokenCounter } from "../../handoff/tokens.js";
import { type Handoff, type WriteOptions, writeHandoff } from "../../handoff/write-handoff.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { WorkRecord } from "../../record/record.js";
import { branchRecord, type RecordOptions } from "./branch-record.js";

export interface BranchHandoffOptions extends RecordOptions, Partial<WriteOptions> {
  /** Given where the work's files are on this machine, to mark those that changed since the agent saw them. */
  readonly modifiedAt?: ModifiedAt | undefined;
}

/** A branch's handoff. Facts whose files have changed are marked stale first, which is the one thing that it writes. */
export async function branchHandoff(
  ledger: Ledger,
  branch: string,
  options: BranchHandoffOptions = {},
): Promise<Handoff & { readonly record: WorkRecord }> {
  const { modifiedAt, countTokens = await loadTokenCounter() } = options;
  if ((await ledger.branches({ ids: [branch] })).length > 0) await ledger.refresh({ branch });
  const stored = await branchRecord(ledger, branch, options);
  const record = modifiedAt ? withDiskChanges(stored, modifiedAt) : stored;
  return { ...writeHandoff(record, { ...options, countTokens }), record };
}
