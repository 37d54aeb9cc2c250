import { type BranchHandoffOptions, branchHandoff } from "../branch/handoff/branch-handoff.js";
import { helpBranch } from "../branch/help/help-branch.js";
import type { HelperName } from "../branch/help/helper-names.js";
import { programHelp } from "../hosts/help/program-help.js";
import type { Ledger } from "../ledger/ledger.js";
import { modifiedAt } from "../modified-at.js";
import { withoutHelp } from "../record/help/ask.js";
import { type LedgerFlags, requireBranch, withLedgers } from "./open-ledger.js";
import { warn } from "./output.js";

/** `--with NAME`, for a branch. */
export async function helpWith(name: HelperName | undefined, ledger: Ledger, branch: string): Promise<void> {
  if (name) await helpBranch(ledger, branch, { help: programHelp(name), onError: (error) => warn(withoutHelp(error)) });
}

/** `handoff --branch [NAME]`: the handoff of a branch in the ledger. `true` is the newest. */
export function handoffOfBranch(
  name: string | true,
  options: Pick<LedgerFlags, "ledger"> & BranchHandoffOptions & { readonly with?: HelperName },
): ReturnType<typeof branchHandoff> {
  return withLedgers({ ledger: options.ledger }, async (ledger, user) => {
    const branch = await requireBranch(ledger, name === true ? undefined : name);
    await helpWith(options.with, ledger, branch);
    return branchHandoff(ledger, branch, { ...options, user, modifiedAt });
  });
}
