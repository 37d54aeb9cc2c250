// Made-up regressions that are hard for floating point. The named ones are in the manner of NIST's reference problems
// (Longley, Wampler, Filip), with numbers of our own.
import { draws } from "./draws.js";

const vector = (length, entry) => Array.from({ length }, (_, i) => entry(i));
const powers = (t, degree) => vector(degree, (k) => t ** (k + 1));
const twins = (gap, offset) => (d) => [offset + d.normal()].flatMap((t) => [t, t + gap * d.normal()]);

/** Each has its rows, a row's features, and the noise. */
const DESIGNS = {
  "columns 1e-4 apart": [500, twins(1e-4, 0), 0.01],
  "columns 1e-8 apart": [500, twins(1e-8, 0), 0.01],
  "columns 1e-10 apart": [500, twins(1e-10, 0), 0.01],
  "columns 1e-7 apart, on an offset of 1e6": [500, twins(1e-7, 1e6), 0.01],
  "two clocks in milliseconds": [500, (d) => [1.7e12 + d.int(0, 1e9)].flatMap((t) => [t, t + d.int(1, 9)]), 1],
  "an offset of 1e14": [500, (d) => [1e14 + d.int(0, 20), d.normal()], 1],
  "scales from 1e-12 to 1e12": [200, (d) => [1e-12 * d.normal(), d.normal(), 1e12 * d.normal()], 1],
  "a cubic in the year": [400, (d) => powers(d.int(1990, 2025), 3), 1],
  "a quartic in the year": [400, (d) => powers(d.int(1990, 2025), 4), 100],
  "six series that rise together (Longley)": [
    16,
    (d, i) => [1950 + i, ...vector(5, (k) => Math.round(10 ** (k + 3) * (1 + 0.03 * i + d.normal(0, 0.002))))],
    300,
  ],
  "a quintic in 0 to 20 under heavy noise (Wampler)": [21, (_, i) => powers(i, 5), 2e7],
  "a polynomial of degree 10 (Filip)": [82, (d) => powers(-9 + 6 * d.uniform(), 10), 0.003],
};

/** Each design's name and its rows `{ x, y }`. */
export function hardDesigns(seed = 1) {
  return Object.entries(DESIGNS).map(([name, [count, features, noise]]) => {
    const d = draws(seed);
    const rows = vector(count, (i) => features(d, i)).map((x) => ({
      x,
      y: x.reduce((sum, value, j) => sum + value * (j % 2 ? -3 : 2), d.normal(4, noise)),
    }));
    return [name, rows];
  });
}

/** How many digits the worst of `found` shares with `exact`, up to a double's 16. */
export function correctDigits(found, exact) {
  const worst = Math.max(1e-16, ...exact.map((value, i) => Math.abs(found[i] / value - 1)));
  return Math.max(0, -Math.log10(worst)) || 0;
}
