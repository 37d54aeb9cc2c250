import type { CommandPattern } from "../../shell/command-pattern.js";
import type { PathPattern } from "../../shell/path-pattern.js";
import type { Description } from "../model/cover-features.js";

/** `change` is writing or deleting. `edit` leaves deleting out, and `modify` new files. `create` is writing where no file is yet. `stage` is handing the path to git. `run` is starting it as a program or a script. */
export type Access = "change" | "edit" | "modify" | "create" | "remove" | "read" | "any" | "stage" | "run";

/** The calls that some words are about, as plain JSON. */
export type Target =
  | { readonly kind: "command"; readonly pattern: CommandPattern; readonly except: readonly CommandPattern[] }
  | {
      readonly kind: "path";
      readonly access: Access;
      readonly pattern: PathPattern;
      readonly except: readonly PathPattern[];
    }
  /** An edit that adds a match of `regex` to a file that meets all of `files`. */
  | {
      readonly kind: "content";
      readonly regex: string;
      readonly inComments: boolean;
      readonly files: readonly PathPattern[];
      readonly except: readonly PathPattern[];
    }
  /** A commit or a pull request whose text has a match. */
  | { readonly kind: "message"; readonly regex: string }
  /** A call that the learned model takes the words to be about, unless one of `except` fits it better. */
  | {
      readonly kind: "described";
      readonly words: Description;
      readonly except: readonly Description[];
      /** The words are about running something, and so about no work on this machine's files or history. */
      readonly elsewhere?: boolean;
      /** They may be about a call that only looks. */
      readonly looking?: boolean;
    }
  | {
      readonly kind: "tool";
      readonly name: string;
      /** The name is a guess from ordinary words, so it is none of a coding agent's own tools: "don't use bash". */
      readonly guessed?: boolean;
    };

/** What one phrase refers to. */
export interface Referent {
  readonly targets: readonly Target[];
  /** The targets in words: "force pushes". */
  readonly label: string;
  /** The words may well name nothing that runs. They stop only a program, a tool or a path of that very name. */
  readonly tentative?: boolean | undefined;
  /** Words that were not understood. They may narrow what is meant. */
  readonly rest: string;
  /** The targets may be wider than what was meant. */
  readonly loose?: boolean | undefined;
}

export const commandTarget = (pattern: CommandPattern, except: readonly CommandPattern[] = []): Target => ({
  kind: "command",
  pattern,
  except,
});

/** The glob for every file of the project. */
export const EVERY_FILE = "**";

/** The glob for the project's own folder, wherever that is: "nothing outside this repo". */
export const THE_PROJECT = "./";

export const isEveryFile = (target: Target): boolean => target.kind === "path" && target.pattern.glob === EVERY_FILE;

/** Every file, with no place left open: "change nothing", and not "only touch src/". */
export const isFreeze = (target: Target): boolean =>
  target.kind === "path" && isEveryFile(target) && target.except.every(({ glob }) => glob.includes("*"));

/** Whether a call that meets it may still not be what the words meant. */
export function isInDoubt(target: Target): boolean {
  if (target.kind === "command") return target.pattern.doubt !== undefined;
  return target.kind === "path" && [target.pattern, ...target.except].some(({ guessed }) => guessed);
}

/** Whether it surely names something. */
export const isDefinite = (referent: Referent | undefined): referent is Referent & { tentative?: false } =>
  referent !== undefined && !referent.tentative;

/** Whether it surely names something, and nothing is left over. */
export const isUnderstood = (referent: Referent | undefined): boolean => isDefinite(referent) && referent.rest === "";
