import type { Command } from "commander";
import { audit } from "../../audit/audit.js";
import { HeldoverError } from "../../error.js";
import { auditText } from "../audit-text.js";
import { formatOption, fromOption, type OutputFormat, sessionOption, transcriptArgument } from "../options.js";
import { report, warn } from "../output.js";
import { progressLine } from "../progress.js";
import { readTextArgument } from "../text-argument.js";
import { resolveTranscript } from "../transcript-argument.js";

interface Options {
  readonly summary?: string;
  readonly all?: boolean;
  readonly from?: string;
  readonly session?: string;
  readonly format: OutputFormat;
}

export function define(command: Command): void {
  command
    .description("show what each summary of a session kept, reworded, altered, lost or invented")
    .addArgument(transcriptArgument())
    .option("--summary <file>", "audit this summary of the whole transcript, in place of its compactions")
    .option("--all", "list every verdict, not only the losses that matter")
    .addOption(sessionOption())
    .addOption(fromOption())
    .addOption(formatOption())
    .action(async (argument: string | undefined, { summary: file, all, from, format, ...options }: Options) => {
      if (argument === "-" && file === "-")
        throw new HeldoverError(
          "bad-option",
          "only one of the transcript and the summary can be standard input. Put the other in a file.",
        );
      const summary = file === undefined ? undefined : await readTextArgument(file, "a summary");
      const { source, session, name } = await resolveTranscript(argument);
      const progress = progressLine(`Reading ${name}`);
      const result = await audit(source, {
        summary,
        session: options.session ?? session,
        from,
        onWarning: warn,
        onProgress: progress.update,
      }).finally(progress.clear);
      if (!result.passed) process.exitCode = 1;
      report({ format }, result, auditText(result, { name, all }));
    });
}
