// What the benchmarks share: their settings, and how they sum up and print numbers.

/** The variable HELDOVER_BENCH_NAME. It is a number if its fallback is one. */
export function setting(name, fallback = undefined) {
  const given = process.env[`HELDOVER_BENCH_${name}`];
  if (given === undefined) return fallback;
  if (typeof fallback !== "number") return given;
  if (!(Number(given) >= 0)) throw new Error(`HELDOVER_BENCH_${name} must be a number, and is "${given}"`);
  return Number(given);
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values) => quantile(values, 0.5);

export const thousands = (n) => Math.round(n).toLocaleString("en");
