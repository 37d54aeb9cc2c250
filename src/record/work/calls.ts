import { commandsOf, type ShellCommand } from "../../shell/commands.js";
import { baseName } from "../../shell/paths.js";
import { clip, detach, oneLine } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import { memo } from "../../text/memo.js";
import type { Action, CallEvent, Ref } from "../../transcript/event.js";
import { mask, maskValue } from "../../transcript/mask.js";
import { type Check, checkIn } from "./checks.js";
import { callText, type Outside, shellEffect, toolEffect } from "./effects.js";
import { declaredIn, isFileName, type Name, namesAtStart, namesIn } from "./names.js";

/** What the record needs of a call while it waits for the result. Masked and small. */
export interface Call {
  readonly id: string;
  readonly ref: Ref;
  readonly tool: string;
  readonly input: unknown;
  readonly action: Action;
  /** The command, path or tool call, as plain text. */
  readonly subject: string;
  readonly reads: readonly string[];
  readonly edits: readonly string[];
  readonly removes?: readonly string[];
  /** The functions and types that an edit touches. */
  readonly names: readonly string[];
  readonly check?: Check;
  readonly effect?: Outside;
  running?: boolean;
}

const LIMITS = { command: 1500, input: 2000, subject: 120, code: 20_000, written: 2000, paths: 40 };
export const SCRATCH = /^\/(?:private\/)?(?:tmp|dev|var\/folders)\/|[*$?{]|\.\.\./;

/** `path` as the project's people write it. */
export function relativePath(path: string, cwd: string | undefined): string {
  const unix = path.replaceAll("\\", "/");
  const root = cwd?.replaceAll("\\", "/");
  const inside = root !== undefined && unix.startsWith(root) && unix[root.length] === "/";
  return clip(oneLine(inside ? unix.slice(root.length + 1) : unix.startsWith("./") ? unix.slice(2) : unix), 300);
}

const commandsOfKnown = memo(500, commandsOf);
/** Many of an agent's commands only look around: they open no one file, check nothing and change nothing. */
const LOOKS_AROUND =
  /^(?:git (?:status|diff|log|show|rev-parse|ls-tree|ls-files|fetch)|gh (?:pr|issue|run) (?:view|list|diff|checks)|ls|pwd|echo|wc|cd|which|sort|(?:head|tail) -(?:n )?\d+$)(?: [^<>`$\n]*)?$/;

/** Parsing is the dearest part of reading a call, so it is spared where it can be. */
function commandsIn(line: string, cwd: string | undefined): readonly ShellCommand[] {
  if (line.length > 300) return commandsOf(line, cwd);
  const parts = line.replace(/ 2>(?:&1|\/dev\/null)/g, "").split(/[;&|]+/);
  if (parts.every((part) => LOOKS_AROUND.test(part.trim()))) return [];
  return cwd ? commandsOf(line, cwd) : commandsOfKnown(line);
}

export function readCall(event: CallEvent, cwd: string | undefined): Call {
  const tool = clip(mask(event.tool), 100);
  const {
    input,
    action,
    subject,
    reads = [],
    edits = [],
    removes,
    names = [],
    check,
    effect,
  } = particulars(event, tool, cwd);
  // Every call has the same fields in the same order, which keeps the code that reads them quick.
  return { id: event.id, ref: event.ref, tool, input, action, subject, reads, edits, removes, names, check, effect };
}

function particulars(
  event: CallEvent,
  tool: string,
  cwd: string | undefined,
): Partial<Call> & Pick<Call, "action" | "subject"> {
  const { action } = event;
  const place = (path: string): string => relativePath(mask(path), cwd);
  const places = (paths: readonly string[]): string[] =>
    paths.length === 0
      ? []
      : [...new Set(paths.slice(0, LIMITS.paths).map(place))].filter((path) => path !== "" && !SCRATCH.test(path));
  const brief = (text: string): string => detach(clip(oneLine(text), LIMITS.subject));
  switch (action.kind) {
    case "shell": {
      const commands = commandsIn(action.command, action.cwd);
      const command = detach(clip(mask(action.command), LIMITS.command));
      const files = (use: "reads" | "writes"): string[] =>
        places(
          commands
            .filter(({ program }) => program !== "git")
            .flatMap((found) => found[use].filter((path) => !found.removes.includes(path)))
            .filter(isFileName),
        );
      return {
        input: { command },
        action: { kind: "shell", command },
        subject: brief(command.replace(/^cd \S+ *(?:&&|;) */, "").replace(/ 2>&1/g, "")),
        reads: files("reads"),
        edits: files("writes"),
        removes: places(commands.flatMap(({ removes }) => removes)),
        check: checkIn(commands),
        effect: shellEffect(commands),
      };
    }
    case "read": {
      const path = place(action.path);
      const reads = /\.\w+$|file$/.test(path) && !SCRATCH.test(path) ? [path] : [];
      return { action: { kind: "read", path }, subject: path, reads };
    }
    case "edit": {
      const edits = places(action.paths);
      const touched = `${action.added.slice(0, LIMITS.code)}\n${action.removed.slice(0, LIMITS.code)}`;
      const names = declaredIn(touched)
        .slice(0, 6)
        .filter((name) => mask(name) === name)
        .map(detach);
      const subject = brief(action.paths.slice(0, 3).map(place).join(", "));
      return { action: { kind: "edit", paths: edits, added: "", removed: "" }, subject, edits, names };
    }
    case "search": {
      const pattern = clip(mask(action.pattern), 300);
      const reads = action.path && isFileName(action.path) ? places([action.path]) : [];
      return { action: { kind: "search", pattern }, subject: brief(pattern), reads };
    }
    case "fetch":
      return {
        action: { kind: "fetch", target: brief(mask(action.target)) },
        subject: brief(mask(action.target)),
      };
    case "delegate":
      return {
        action: { kind: "delegate", task: clip(mask(action.task), LIMITS.command) },
        subject: brief(mask(action.task)),
      };
    default: {
      const small = (JSON.stringify(event.input) ?? "").length <= LIMITS.input;
      const other = action.kind === "other";
      return {
        input: small && other ? maskValue(event.input) : undefined,
        action,
        subject: other ? callText(event.tool, event.input, 90) : tool,
        effect: other ? toolEffect(event.tool, event.input) : undefined,
      };
    }
  }
}

const WORDING: Record<Action["kind"], readonly [noun: string, past: string]> = {
  shell: ["the command", "ran"],
  read: ["a read of", "read"],
  edit: ["an edit to", "edited"],
  search: ["a search for", "searched for"],
  fetch: ["a fetch of", "fetched"],
  delegate: ["a subagent on", "ran a subagent on"],
  housekeeping: ["the call", "called"],
  other: ["the call", "called"],
};

function shown({ action, subject, effect }: Call): string {
  if (action.kind !== "read" && action.kind !== "edit")
    return effect && action.kind === "shell" ? effect.text : code(subject);
  return code(subject.includes(", ") || subject.length < 50 ? subject : baseName(subject));
}

/** "an edit to `a.ts`" */
export const callNoun = (call: Call): string => `${WORDING[call.action.kind][0]} ${shown(call)}`;

/** "edited `a.ts`" */
export const callDone = (call: Call): string => `${WORDING[call.action.kind][1]} ${shown(call)}`;

/** The identifiers in the code that a call writes or runs. */
export function namesWritten({ action }: CallEvent): Name[] {
  const written =
    action.kind === "edit" ? action.added : action.kind === "shell" ? action.command.replace(/.*/, "") : "";
  return namesAtStart(written, LIMITS.written, "identifier");
}

/** The names that a call is aimed at. */
export function namesInCall({ action, input }: Call): Name[] {
  if (action.kind === "shell") return namesIn(action.command.split("\n", 1)[0] ?? "");
  if (action.kind === "search") return namesIn(action.pattern.replace(/\\[a-zA-Z]/g, " ").replaceAll("\\", ""));
  if (action.kind === "delegate") return namesIn(action.task);
  return action.kind === "other" ? namesIn((JSON.stringify(input) ?? "").replace(/"\w+":|\\[nt]/g, " ")) : [];
}
