import type { Command } from "commander";
import type { Branch } from "../../ledger/branch.js";
import type { Effect, Entry } from "../../ledger/data.js";
import type { Ledger } from "../../ledger/ledger.js";
import { withLedger } from "../open-ledger.js";
import { formatOption, ledgerOption, positiveInteger } from "../options.js";
import { type Flags, find, onBranch, subcommand } from "./on-branch.js";
import {
  commitLines,
  counted,
  effectLine,
  entryLine,
  grantLine,
  outcomeLine,
  report,
  section,
  writerLine,
} from "./text.js";

const EVERY_STATUS = ["current", "suspect", "expired", "superseded", "retracted"] as const;

async function showBranch(branch: Branch, { format, at, all }: Flags & { at?: number; all?: boolean }): Promise<void> {
  const state = await branch.state();
  const entries = await branch.entries({ at, statuses: all ? EVERY_STATUS : ["current", "suspect"] });
  const effects = await branch.effects({ at });
  const present = state
    ? `commit ${state.head.seq} (${state.head.hash}), ${writerLine(state.writer)}`
    : "no commit yet";
  report(format, { branch: state ?? null, entries, effects }, [
    `Branch ${branch.id}, ${at === undefined ? present : `as it was at commit ${at}`}`,
    ...section("Entries", entries.map(entryLine)),
    ...section("Effects", effects.map(effectLine)),
  ]);
}

async function showItem(ledger: Ledger, branch: Branch, item: Entry | Effect, { format }: Flags): Promise<void> {
  const graph = await branch.why(item);
  const isEntry = "status" in item;
  const history = isEntry ? await ledger.history({ branch: branch.id, entry: item.id }) : [];
  const why = {
    ...graph,
    entries: graph.entries.slice(isEntry ? 1 : 0),
    effects: graph.effects.slice(isEntry ? 0 : 1),
  };
  const sources = [...(item.refs ?? []), ...(isEntry && item.source ? [JSON.stringify(item.source)] : [])];
  report(format, { [isEntry ? "entry" : "effect"]: item, why, history }, [
    isEntry ? entryLine(item) : effectLine(item),
    `  by ${item.by}, last changed ${item.time} in commit ${item.seq}`,
    ...(sources.length > 0 ? [`  from ${sources.join(", ")}`] : []),
    ...(isEntry && item.until ? [`  until ${item.until}`] : []),
    ...(isEntry && item.data !== undefined ? [`  data ${JSON.stringify(item.data)}`] : []),
    ...section("Evidence", isEntry ? (item.evidence ?? []).map((each) => JSON.stringify(each)) : []),
    ...section("Rests on", [
      ...why.entries.map(entryLine),
      ...why.effects.map(effectLine),
      ...why.grants.map(grantLine),
    ]),
    ...section(
      "Earlier",
      history.slice(0, -1).map((entry) => `commit ${entry.seq}: ${entryLine(entry)}`),
    ),
  ]);
}

export function defineReading(command: Command): void {
  subcommand(command, "log", "a branch's latest commits")
    .option("--limit <n>", "how many", positiveInteger, 20)
    .action((flags: Flags & { limit: number }) =>
      onBranch(flags, async (branch, ledger) => {
        const after = Math.max(0, ((await branch.state())?.head.seq ?? 0) - flags.limit);
        const commits = await ledger.log({ branch: branch.id, after, limit: Math.min(flags.limit, 2 ** 31 - 1) });
        const heading = `Branch ${branch.id}${after > 0 ? `, after ${counted(after, "earlier commit")}` : ""}`;
        report(flags.format, commits, [heading, ...commits.flatMap(commitLines)]);
      }),
    );

  subcommand(command, "show [id]", "what a branch holds; or one entry, effect or proposal, and why")
    .option("--at <commit>", "what was believed at an earlier commit", positiveInteger)
    .option("--all", "retracted, superseded and expired entries too")
    .action((id: string | undefined, flags: Flags & { at?: number }) =>
      onBranch(flags, async (branch, ledger) => {
        if (id === undefined) return showBranch(branch, flags);
        if (flags.at !== undefined) {
          const query = { ids: [id], at: flags.at };
          const then = { entries: await branch.entries(query), effects: await branch.effects(query) };
          const lines = [...then.entries.map(entryLine), ...then.effects.map(effectLine)];
          return report(flags.format, then, lines.length > 0 ? lines : [`There was no ${id} at commit ${flags.at}.`]);
        }
        const found = await find(ledger, branch, id);
        if ("outcome" in found) return report(flags.format, found.outcome, [outcomeLine(found.outcome)]);
        return showItem(ledger, branch, "entry" in found ? found.entry : found.effect, flags);
      }),
    );

  command
    .command("branches")
    .description("every branch, the newest last")
    .addOption(ledgerOption())
    .addOption(formatOption())
    .action((flags: Flags) =>
      withLedger(flags, async (ledger) => {
        const all = await ledger.branches();
        const lines = all.map(({ id, head, time, writer, forkedFrom }) => {
          const fork = forkedFrom ? `, from ${forkedFrom.branch}` : "";
          return `${id}  ${time}  ${counted(head.seq, "commit")}${fork}, ${writerLine(writer)}`;
        });
        report(flags.format, all, lines.length > 0 ? lines : ["No branch has a commit yet."]);
      }),
    );
}
