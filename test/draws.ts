import { seededRandom } from "../src/stats/random.js";

/** Seeded draws for made-up data. */
export function draws(seed = 1) {
  const uniform = seededRandom(seed);
  const int = (least, most) => least + Math.floor(uniform() * (most - least + 1));
  const pick = (...choices) => choices[int(0, choices.length - 1)];
  const text = (alphabet, length) => Array.from({ length }, () => pick(...alphabet)).join("");
  const hex = (length) => text("0123456789abcdef", length);
  return {
    uniform,
    int,
    pick,
    hex,
    normal: (mean = 0, sd = 1) =>
      mean + sd * Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    name: () => text("abcdefghijklmnopqrstuvwxyz", int(4, 9)),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
  };
}
