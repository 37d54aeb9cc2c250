import { plural } from "../text/markdown.js";

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** "3 hours ago". */
export function ago(time: string): string {
  const age = Date.now() - Date.parse(time);
  const [unit, length] = UNITS.find(([, each]) => age >= each) ?? [];
  if (!unit || !length) return "just now";
  return `${plural(Math.floor(age / length), unit)} ago`;
}
