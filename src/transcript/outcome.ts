import type { Outcome } from "./event.js";

const FAILURE =
  /^\s{0,8}(?:(?:\w*Error|\w*Exception|ERROR|error):|Error (?:executing|invoking|running|calling)\b|Heldover blocked this call|An error occurred while running the tool|Traceback \(most recent call last\)|\{\s{0,16}"error"\s?:\s?(?!\s|null|false|""|0))/;

/** Where a format has neither an exit code nor an error flag, a failure shows only in how the output opens. */
export const outcomeOf = (output: string): Outcome => (FAILURE.test(output) ? "failed" : "ok");
