// A program in another language runs its tools and their look-ups itself. For it, memory stops wherever it would call
// one of them, and keeps the lease. Told how that ended, it goes through the same code again, and one step further.
import type { Claim } from "../../ledger/results.js";

/** Thrown in place of running a tool or its `lookup`. It leaves an effect leased, and gains its claim on the way out. */
export class RunsElsewhere extends Error {
  claim?: Claim;

  constructor(readonly step: "run" | "lookup") {
    super(`The caller has to ${step}.`);
  }
}

export const handOut = (step: RunsElsewhere["step"]) => (): never => {
  throw new RunsElsewhere(step);
};

/** What is needed of a claim to report on it later. */
export interface Leased extends Omit<Claim, "effect"> {
  readonly id: string;
  /** It was run because a person approved it, and not because the model just asked. */
  readonly approved: boolean;
}

/** Each returns or throws as the program's own function did, or throws `RunsElsewhere` if that has yet to run. */
export interface Replayed {
  /** Whether the tool has run. */
  readonly hasRun: boolean;
  run(): unknown;
  lookup(): unknown;
}
