import type { CommandPattern, Target } from "./check.js";

/** What one phrase of a rule names. */
export interface Reading {
  readonly targets: readonly Target[];
  readonly label?: string | undefined;
  /** Words that were not understood. They may narrow the rule, so it cannot block. */
  readonly rest: string;
  /** The targets may be wider than what was meant. */
  readonly loose?: boolean | undefined;
}

export const commandTarget = (pattern: CommandPattern, except: readonly CommandPattern[] = []): Target => ({
  kind: "command",
  pattern,
  except,
});

/** Whether it surely names something, and nothing is left over. */
export const isUnderstood = (reading: Reading | undefined): boolean => Boolean(reading?.label) && reading?.rest === "";
