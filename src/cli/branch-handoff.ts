import { type BranchHandoffOptions, branchHandoff } from "../branch/handoff.js";
import { modifiedAt } from "../modified-at.js";
import { type LedgerFlags, requireBranch, withLedgers } from "./open-ledger.js";

/** `handoff --branch [NAME]`: the handoff of a branch in the ledger. `true` is the newest. */
export function handoffOfBranch(
  name: string | true,
  options: Pick<LedgerFlags, "ledger"> & BranchHandoffOptions,
): ReturnType<typeof branchHandoff> {
  return withLedgers({ ledger: options.ledger }, async (ledger, user) => {
    const branch = await requireBranch(ledger, name === true ? undefined : name);
    return branchHandoff(ledger, branch, { ...options, user, modifiedAt });
  });
}
