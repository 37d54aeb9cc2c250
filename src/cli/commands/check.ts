import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { checkNote } from "../../audit/check-note.js";
import type { Disk, NotePoint } from "../../audit/note-point.js";
import { HeldoverError } from "../../error.js";
import { findProject } from "../../ledger/project.js";
import { formatOption, type OutputFormat } from "../options.js";
import { report } from "../output.js";
import { readTextArgument } from "../text-argument.js";

const QUESTIONS: Record<NotePoint["point"], string> = {
  start: "The first action can start without a question",
  verified: "Verified and unverified work are apart",
  files: "The files to read first are named, and exist",
  human: "What people changed is recorded",
};

const expanded = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());

function diskAt(file: string, root: string | undefined): Disk {
  if (root !== undefined && !(existsSync(root) && statSync(root).isDirectory()))
    throw new HeldoverError("not-found", `${root} is no directory. Give --root the project's directory.`);
  const beside = file === "-" ? process.cwd() : dirname(resolve(file));
  const roots = root ? [root] : [process.cwd(), beside, findProject(beside).root];
  return { rooted: Boolean(root), has: (path) => roots.some((from) => existsSync(resolve(from, expanded(path)))) };
}

export function define(command: Command): void {
  command
    .description("check whether a handoff note lets the next worker start")
    .argument("<note>", "a Markdown file, Heldover's or your own, or - for standard input")
    .option("--root <directory>", "where the note's paths start (default: here, beside it, or where it says)")
    .addOption(formatOption())
    .action(async (file: string, { root, format }: { root?: string; format: OutputFormat }) => {
      const note = await readTextArgument(file, "a handoff note");
      const result = checkNote(note, diskAt(file, root));
      if (!result.passed) process.exitCode = 1;
      const lines = result.points.flatMap(({ point, passed, found, add }) => [
        `${passed ? "ok  " : "FAIL"}  ${QUESTIONS[point]}`,
        `      ${found}`,
        ...(add ? [`      ${add}`] : []),
      ]);
      report({ format }, { version: 1, ...result }, lines.join("\n"));
    });
}
