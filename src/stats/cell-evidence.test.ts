import { expect, test } from "vitest";
import { draws } from "../../test/draws.js";
import { CellEvidence } from "./public.js";

function wave(count, change = () => 0, seed = 1) {
  const d = draws(seed);
  const evidence = new CellEvidence([{ min: 0, max: 6, cells: 30 }]);
  for (let i = 0; i < count; i++) {
    const x = 6 * d.uniform();
    evidence.add([x], Math.sin(x) + d.normal(0, 0.1) + change(i));
  }
  return evidence;
}

test("a cell predicts its mean, an empty one the mean of all, and the edges take what lies outside", () => {
  const axis = { min: 0, max: 2, cells: 2 };
  const evidence = new CellEvidence([axis, axis]).add([0, 0], 1).add([0.9, -5], 3);
  expect(evidence.predict([0.5, 1.5])).toBe(2);
  evidence.add([2, 0], 8);
  expect(
    [
      [0.5, 0.5],
      [9, 0],
      [0.5, 1.5],
    ].map((x) => evidence.predict(x)),
  ).toEqual([2, 8, 4]);
});

test("stored parts merge in either order", () => {
  const [a, b] = [1, 2].map((seed) => CellEvidence.fromJSON(JSON.parse(JSON.stringify(wave(2000, undefined, seed)))));
  expect(a.merge(b).count).toBe(4000);
  expect(a.merge(b).predict([1.5])).toBeCloseTo(b.merge(a).predict([1.5]), 12);
  expect(a.merge(b).predict([1.5])).toBeCloseTo(1, 1);
  expect(() => a.merge(new CellEvidence([{ min: 0, max: 6, cells: 3 }]))).toThrow("same axes");
});

test("a row far from its cell is kept raw, and a change of level is a drift", () => {
  const odd = wave(3000, (i) => (i === 5 || i === 2500 ? 1.2 : 0));
  expect([odd.exceptions().map(({ row }) => row), odd.drift()]).toEqual([[5, 2500], undefined]);
  expect(wave(3000, (i) => (i < 2000 ? 0 : 0.15)).drift().at).toBeCloseTo(2000, -2.8);
});
