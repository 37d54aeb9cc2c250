import { table } from "../output.js";
import type { Chart } from "./chart.js";

/** What either form of `plan` found. */
export interface PlanReport {
  readonly text: string;
  readonly json: object;
  readonly chart?: Chart;
  /** False when no record meets the error that was asked for. */
  readonly met: boolean;
}

export const whole = (value: number): string => value.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The first `words` columns are set to the left, and the numbers after them to the right. */
export function columns(rows: readonly (readonly string[])[], words = 1): string {
  return table(rows, words).replace(/^(?=.)/gm, "  ");
}
