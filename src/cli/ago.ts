const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** "3 hours ago". */
export function ago(time: string): string {
  const age = Date.now() - Date.parse(time);
  const [unit, length] = UNITS.find(([, each]) => age >= each) ?? [];
  if (!length) return "just now";
  const count = Math.floor(age / length);
  return `${count} ${unit}${count === 1 ? "" : "s"} ago`;
}
