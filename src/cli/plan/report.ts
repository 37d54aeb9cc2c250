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
  const widths = rows[0]?.map((_, i) => Math.max(...rows.map((row) => row[i]?.length ?? 0))) ?? [];
  const padded = (cell: string, i: number): string => cell[i < words ? "padEnd" : "padStart"](widths[i] ?? 0);
  return rows.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd()).join("\n");
}
