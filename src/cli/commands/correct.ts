import { Argument, type Command } from "commander";
import { correct } from "../../branch/handoff/correct-work.js";
import { shortSession } from "../../transcript/ref.js";
import { branchOption, type LedgerFlags, requireBranch, withLedger } from "../open-ledger.js";
import { formatOption, ledgerOption, type OutputFormat } from "../options.js";
import { report } from "../output.js";

const LASTS = { goal: "you start another task", next: "your next request" } as const;

export function define(command: Command): void {
  command
    .description("set the goal or the next action that a branch's handoff gives")
    .addArgument(new Argument("<what>", "which of the two").choices(Object.keys(LASTS)))
    .argument("<text...>", "in your own words")
    .addOption(branchOption())
    .addOption(ledgerOption())
    .addOption(formatOption())
    .action((what: keyof typeof LASTS, words: string[], flags: LedgerFlags & { readonly format: OutputFormat }) =>
      withLedger(flags, async (ledger) => {
        const branch = await requireBranch(ledger, flags.branch);
        const id = await correct(ledger, branch, what, words.join(" "));
        report(
          flags,
          { id, branch },
          `Recorded as your decision ${id} on ${shortSession(branch)}. Its handoffs give it until ${LASTS[what]}.`,
        );
      }),
    );
}
