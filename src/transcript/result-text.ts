// What a result's text shows of how its call ended. A denial reaches the transcript only as text, which the host
// stores as the call's result. So its wording is a format, and this file is the one place that reads it.
import { longRegex } from "../text/long-regex.js";

/** How the guard's denial opens. A host may put a few words of its own before it. */
export const DENIED = "Heldover blocked this call";
/** In the guard's question. Where no person answers it, a host gives the question to the agent as the call's result. */
export const ASKED = "falls under a rule in force";
export const GUESSED = "may go against what you said";

export const isDenial = (output: string): boolean =>
  output.slice(0, 200).includes(DENIED) ||
  (output.startsWith("Heldover: ") && [ASKED, GUESSED].some((words) => output.slice(0, 300).includes(words)));

/** Whether a denial is under the rule with this text, which it quotes on lines of its own. */
export const deniesUnder = (denial: string, rule: string): boolean =>
  denial.includes(`\n${rule.replace(/^/gm, "> ")}\n`);

const FAILURE =
  longRegex(String.raw`^\s{0,8}(?:(?:\w*Error|\w*Exception|ERROR|error):|Error (?:executing|invoking|running|
  calling)\b|An error occurred while running the tool|Traceback \(most recent call last\)|
  \{\s{0,16}"error"\s?:\s?(?!\s|null|false|""|0))`);

/** Where a format has neither an exit code nor an error flag, a failure shows only in how the output opens. */
export const opensAsFailure = (output: string): boolean => FAILURE.test(output) || output.startsWith(DENIED);
