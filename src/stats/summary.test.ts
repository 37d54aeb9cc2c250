import fc from "fast-check";
import { expect, test } from "vitest";
import { draws } from "../../test/draws.js";
import { Summary } from "./public.js";

const vector = (length, entry) => Array.from({ length }, (_, i) => entry(i));
const gather = (values) => values.reduce((so, value) => so.add(value), new Summary());

test("parts, merged and stored, say what the whole says", () => {
  const values = fc.array(fc.integer({ min: -60, max: 60 }), { minLength: 2, maxLength: 600, size: "max" });
  fc.assert(
    fc.property(values, fc.nat(600), (list, at) => {
      const merged = Summary.fromJSON(
        JSON.parse(JSON.stringify(gather(list.slice(0, at)).merge(gather(list.slice(at))))),
      );
      const sorted = list.toSorted((a, b) => a - b);
      const mean = list.reduce((a, b) => a + b) / list.length;
      expect(merged.mean).toBeCloseTo(mean, 9);
      expect(merged.variance).toBeCloseTo(list.reduce((sum, x) => sum + (x - mean) ** 2, 0) / (list.length - 1), 8);
      expect([0, 0.5, 1].map((q) => merged.quantile(q))).toEqual([
        sorted[0],
        (sorted[(list.length - 1) >> 1] + sorted[list.length >> 1]) / 2,
        sorted.at(-1),
      ]);
    }),
  );
});

test("an offset of 10^15 costs the variance no digits", () => {
  const values = vector(1000, (i) => i % 10);
  expect(gather(values.map((value) => 1e15 + value)).variance).toBeCloseTo(gather(values).variance, 12);
});

test.each([
  ["a long tail", (d) => Math.exp(d.normal(0, 2))],
  ["a large offset", (d) => d.normal(1e12, 1)],
  ["ascending values", (_, i) => i],
])("quantiles are within 1%% in rank, in bounded space: %s", (_, draw) => {
  const d = draws();
  const values = vector(50_000, (i) => draw(d, i));
  const summary = vector(10, (part) => gather(values.slice(part * 5000, (part + 1) * 5000))).reduce((a, b) =>
    a.merge(b),
  );
  for (const q of [0.001, 0.1, 0.25, 0.5, 0.9, 0.999]) {
    const estimate = summary.quantile(q);
    expect(Math.abs(values.filter((value) => value <= estimate).length / values.length - q)).toBeLessThan(0.01);
  }
  expect(JSON.stringify(summary).length).toBeLessThan(10_000);
});

test("an exception keeps its row and its item through a merge, even as a spike at the seam", () => {
  const [early, late] = [new Summary(), new Summary()];
  for (let i = 0; i < 200; i++) (i < 100 ? early : late).add(i === 100 ? 150 : i, `reading ${i}`);
  expect(early.merge(late).exceptions()).toEqual([{ row: 100, value: 150, item: "reading 100" }]);
});

test("a shift of one deviation is a drift, and steady noise is not", () => {
  const d = draws();
  expect(gather(vector(1000, (i) => d.normal(i < 400 ? 0 : 1))).drift().at).toBeCloseTo(400, -2.3);
  for (let count = 20; count < 2000; count += 37)
    expect(gather(vector(count, () => d.normal())).drift()).toBeUndefined();
});

test("what is not a number is refused, and an empty summary has no mean", () => {
  expect(() => new Summary().add("3")).toThrow('It is "3"');
  expect(() => new Summary().mean).toThrow("no observations");
  expect([new Summary().exceptions(), new Summary().drift()]).toEqual([[], undefined]);
  expect(() => Summary.fromJSON({})).toThrow("toJSON");
});
