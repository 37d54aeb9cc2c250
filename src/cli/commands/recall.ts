import { type Command, Option } from "commander";
import { captureTranscript } from "../../branch/capture.js";
import { readFolded } from "../../branch/folded.js";
import { existingProjectLedger, openProjectLedger } from "../../branch/project-ledger.js";
import { type Recalled, type RecallOptions, recall, recalledText, refIn } from "../../branch/recall.js";
import { HeldoverError } from "../../error.js";
import { sessionNamed } from "../../hosts/discover.js";
import type { Ledger } from "../../ledger/ledger.js";
import { findProject } from "../../ledger/project.js";
import { makeRef, parseRef } from "../../transcript/ref.js";
import { branchNamed, branchOption, type LedgerFlags, withLedger } from "../open-ledger.js";
import { formatOption, fromOption, ledgerOption, type OutputFormat, positiveInteger } from "../options.js";
import { print, printJson, warn } from "../output.js";
import { resolveTranscript } from "../transcript-argument.js";

interface Flags extends LedgerFlags, Pick<RecallOptions, "author" | "limit"> {
  readonly transcript?: string;
  readonly from?: string;
  readonly format: OutputFormat;
}

/** A handoff's `[57]` is an event of the newest session. Bare, `57` is a number to search for. */
async function withSession(ledger: Ledger, asked: string, branch?: string): Promise<string> {
  const [, n, part = 0] = /^\[(\d+)(?:\.(\d+))?\]$/.exec(asked) ?? [];
  if (n === undefined) return asked;
  const newest = branch ?? (await branchNamed(ledger, undefined));
  const session = newest === undefined ? undefined : (await readFolded(ledger, newest)).session;
  return session === undefined ? asked : makeRef(session, Number(n), Number(part));
}

/** Reads the transcript into an archive in memory, so that it is masked, searched and shown just as a ledger's would be. */
async function fromTranscript(argument: string | undefined, asked: string, flags: Flags): Promise<Recalled> {
  const { source, session, name } = await resolveTranscript(argument);
  if (argument === undefined) warn(`there is no ledger here, so this looks only in ${name}.`);
  const ledger = await openProjectLedger({ ledger: ":memory:" });
  try {
    await captureTranscript(ledger, source, { session, from: flags.from, growing: false, onWarning: warn });
    return await recall(ledger, await withSession(ledger, asked), { author: flags.author, limit: flags.limit });
  } finally {
    await ledger.close();
  }
}

async function fromLedger(ledger: Ledger, asked: string, flags: Flags): Promise<Recalled> {
  const branch = flags.branch === undefined ? undefined : await branchNamed(ledger, flags.branch);
  return recall(ledger, await withSession(ledger, asked, branch), { branch, author: flags.author, limit: flags.limit });
}

async function find(asked: string, flags: Flags): Promise<Recalled> {
  if (/^[\da-f]{8}:N$/.test(asked)) {
    throw new HeldoverError("usage", `N stands for a number in the handoff's brackets, as in ${asked.slice(0, -1)}57.`);
  }
  if (flags.transcript !== undefined) return fromTranscript(flags.transcript, asked, flags);
  if (flags.branch !== undefined) return withLedger(flags, (ledger) => fromLedger(ledger, asked, flags));
  const ledger = await existingProjectLedger(flags);
  const archived = ledger && (await fromLedger(ledger, asked, flags).finally(() => ledger.close()));

  // A ref that the archive does not have may be in a transcript: one that hooks never saw, or have not caught up with.
  const name = parseRef(refIn(asked) ?? "")?.session;
  const unseen = name !== undefined && (!archived || archived.kind === "hits" || archived.kind === "missing");
  const session = unseen ? await sessionNamed(name, findProject(), { onWarning: warn }) : undefined;
  if (session) return fromTranscript(session.id, asked, flags);
  if (name !== undefined && /^[\da-f]{8}/.test(name) && (!archived || archived.kind === "hits")) {
    throw new HeldoverError("not-found", `found no session named ${name}. Name its file with --transcript.`);
  }
  if (archived) return archived;
  return flags.ledger
    ? withLedger(flags, (named) => fromLedger(named, asked, flags))
    : fromTranscript(undefined, asked, flags);
}

export function define(command: Command): void {
  command
    .description("search the archive, or show one event whole (exit 1: nothing found)")
    .argument("<query-or-ref...>", "any words, or a ref such as 6f1c20aa:57")
    .addOption(branchOption("look only in this branch, named by its id or one of its sessions").conflicts("transcript"))
    .addOption(
      new Option("--author <author>", "only what this author wrote").choices([
        "human",
        "operator",
        "agent",
        "tool",
        "host",
      ]),
    )
    .option("--limit <n>", "how many hits to show, up to 100", positiveInteger, 10)
    .option("--transcript <transcript>", "look in this file or session, and not in a ledger")
    .addOption(fromOption())
    .addOption(ledgerOption())
    .addOption(formatOption())
    // A query such as --force is the user's text, not a flag.
    .allowUnknownOption()
    .action(async (words: string[], flags: Flags) => {
      const flagLike = words.length > 1 ? words.find((word) => /^--[a-z-]+$/.test(word)) : undefined;
      if (flagLike) warn(`recall has no flag ${flagLike}, so it is part of the query.`);
      const recalled = await find(words.join(" "), flags);
      const found = recalled.kind === "event" || (recalled.kind === "hits" && recalled.hits.length > 0);
      if (!found) process.exitCode = 1;
      if (flags.format === "json") printJson(recalled);
      else (found ? print : warn)(recalledText(recalled));
    });
}
