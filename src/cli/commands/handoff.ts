import { type Command, Option } from "commander";
import type { HelperName } from "../../branch/help/helper-names.js";
import { handoffOf } from "../../handoff/create-handoff.js";
import { DOCUMENTS, type DocumentKind } from "../../handoff/documents.js";
import { DEFAULT_BUDGET, type Handoff } from "../../handoff/write-handoff.js";
import { modifiedAt } from "../../modified-at.js";
import type { WorkRecord } from "../../record/record.js";
import { plural } from "../../text/markdown.js";
import {
  formatOption,
  fromOption,
  ledgerOption,
  type OutputFormat,
  positiveInteger,
  sessionOption,
  transcriptArgument,
  withOption,
} from "../options.js";
import { print, printJson, warn } from "../output.js";
import { progressLine } from "../progress.js";
import { readAhead } from "../read-ahead.js";
import { resolveTranscript } from "../transcript-argument.js";

interface Options {
  readonly budget: number;
  readonly maxBytes?: number;
  readonly for?: string;
  readonly as: DocumentKind;
  readonly with?: HelperName;
  readonly strict?: boolean;
  readonly systemResent?: boolean;
  readonly from?: string;
  readonly session?: string;
  readonly branch?: string | true;
  readonly ledger?: string;
  readonly format: OutputFormat;
}

async function ofTranscript(argument: string | undefined, options: Options): Promise<Handoff & { record: WorkRecord }> {
  const { source, session, name } = await resolveTranscript(argument);
  const progress = progressLine(`Reading ${name}`);
  const onWarning = (message: string): void => {
    progress.clear();
    warn(message);
  };
  const reading = { session: options.session ?? session, onWarning, onProgress: progress.update, read: readAhead };
  const help = options.with && (await import("../../hosts/help/program-help.js")).programHelp(options.with);
  return handoffOf(source, { ...options, ...reading, help, modifiedAt }).finally(progress.clear);
}

export function define(command: Command): void {
  command
    .description("write the handoff that the next agent starts from")
    .addArgument(transcriptArgument())
    .option("--budget <tokens>", "the most tokens to write", positiveInteger, DEFAULT_BUDGET)
    .option("--max-bytes <bytes>", "the most bytes to write", positiveInteger)
    .option("--for <task>", "spend the spare room on what this task needs")
    .addOption(
      new Option("--as <document>", "which document to write").choices(Object.keys(DOCUMENTS)).default("handoff"),
    )
    .addOption(withOption())
    .option("--strict", "exit 1 when a rule does not fit")
    .option("--system-resent", "leave out the system prompt's rules, because the application will send them again")
    .addOption(sessionOption())
    .option("--branch [name]", "write it from the ledger, for this branch or session (default: the newest)")
    .addOption(ledgerOption())
    .addOption(fromOption())
    .addOption(formatOption())
    .action(async (argument: string | undefined, options: Options) => {
      if (options.branch && argument !== undefined) command.error("give a transcript or --branch, not both");
      const handoff = options.branch
        ? await (await import("../branch-handoff.js")).handoffOfBranch(options.branch, options)
        : await ofTranscript(argument, options);
      if (options.format === "json") printJson(handoff);
      else print(handoff.text);
      if (handoff.missingRules === 0) return;
      const remedy = options.maxBytes ? ", with a higher --max-bytes," : "";
      warn(
        `${plural(handoff.missingRules, "rule")} did not fit. --budget ${handoff.budgetForRules}${remedy} would hold them all.`,
      );
      if (options.strict) process.exitCode = 1;
    });
}
