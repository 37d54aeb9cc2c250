import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { CompiledRules } from "../../branch/compiled.js";
import type { GuardState } from "../../branch/guard.js";
import { dataDirectory } from "../../ledger/project.js";
import { replaceFile } from "../replace-file.js";
import { entriesOf } from "../session-files.js";

/** Goes up with any change to `Parts`. A part from another version counts as missing. */
const VERSION = 1;

const KEPT_FOR = 30 * 86_400_000;

/**
 * What hooks remember about a session between calls. The ledger stays the one source of truth: losing a part costs a
 * rebuild or a repeated reminder. Each is a file of its own, so that hooks running at once do not undo each other.
 */
export interface Parts {
  /** Fixed at first sight, since a call's own directory may lie outside the project. */
  readonly place: {
    readonly project: string;
    readonly root: string;
    /** The branch that the user asked to continue here. */
    readonly branch?: string;
  };
  /** What the guard needs, good for as long as `stamp` describes `files`. */
  readonly checks: { readonly files: readonly string[]; readonly stamp: string; readonly guard: GuardState };
  /** What a version of Heldover made of some rules, so that no later run need read them again. */
  readonly compiled: { readonly version: string; readonly rules: CompiledRules };
  /** How many bytes of the transcript hold no words of the user's that are news, and the effects begun since capture. */
  readonly seen: { readonly size: number; readonly bound: boolean; readonly effects: readonly string[] };
  /** Masked prompts that the transcript did not hold yet when the branch had `after` events. */
  readonly pending: { readonly after?: number | undefined; readonly prompts: readonly string[] };
  /** The rules that the person knows to be blocking. */
  readonly announced: readonly string[];
  /** When the ledger last failed. */
  readonly failed: number;
  /** The present context window of one agent. */
  readonly window: {
    readonly name?: string | undefined;
    /** The keys of the reminders and rules given in it. */
    readonly given?: readonly string[];
    /** Reminders that wait for a call's result. */
    readonly held?: readonly string[];
    /** For a host that forgets: what opened the window, the rules in force then, and what prompts have added. */
    readonly opening?: { readonly text: string; readonly rules: readonly string[] } | undefined;
    readonly added?: readonly string[];
  };
}

export interface SessionStore {
  get<Name extends keyof Parts>(name: Name): Parts[Name] | undefined;
  set<Name extends keyof Parts>(name: Name, value: Parts[Name]): void;
  drop(name: keyof Parts): void;
}

export const hooksDirectory = (): string => join(dataDirectory(), "hooks");

export function readStored<Value>(path: string): Value | undefined {
  try {
    const { version, value } = JSON.parse(readFileSync(path, "utf8"));
    return version === VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(path: string, value: unknown): void {
  mkdirSync(hooksDirectory(), { recursive: true, mode: 0o700 });
  replaceFile(path, JSON.stringify({ version: VERSION, value }), 0o600);
}

const fileName = (id: string): string => `_${encodeURIComponent(id).slice(-200)}`;

export function sessionStore(session: string, agent = ""): SessionStore {
  const folder = join(hooksDirectory(), "sessions", fileName(session));
  const pathOf = (name: string): string => join(folder, `${name}${name === "window" ? fileName(agent) : ""}.json`);
  return {
    get: (name) => readStored(pathOf(name)),
    set: (name, value) => writeStored(pathOf(name), value),
    drop: (name) => rmSync(pathOf(name), { force: true }),
  };
}

export function dropIdleSessions(now: number): void {
  for (const folder of entriesOf(join(hooksDirectory(), "sessions")))
    if ((statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? now) < now - KEPT_FOR)
      rmSync(folder, { recursive: true, force: true });
}
