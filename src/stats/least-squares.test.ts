import { describe, expect, test } from "vitest";
import { correctDigits, hardDesigns } from "../../test/designs.js";
import { draws } from "../../test/draws.js";
import { exactSolution } from "../../test/rational.js";
import { LinearEvidence } from "./public.js";

const gather = (rows, intercept = true) =>
  rows.reduce((so, { x, y }) => so.add(x, y), new LinearEvidence({ features: rows[0].x.length, intercept }));
const reopened = (evidence) => LinearEvidence.fromJSON(JSON.parse(JSON.stringify(evidence)));
const withOnes = (rows) => rows.map(({ x, y }) => ({ x: [1, ...x], y }));

describe.each(hardDesigns())("%s matches exact arithmetic to eight digits", (_, rows) => {
  test("at once, and from parts that were stored and merged out of order", () => {
    const exact = exactSolution(withOnes(rows));
    const parts = [3, 0, 4, 2, 1].map((part) => gather(rows.filter((_, i) => i % 5 === part)));
    for (const evidence of [gather(rows), parts.reduce((a, b) => reopened(a.merge(reopened(b))))]) {
      const { intercept, slopes } = evidence.fit();
      expect(correctDigits([intercept, ...slopes], exact)).toBeGreaterThan(8);
    }
  });

  test("without an intercept", () => {
    expect(correctDigits(gather(rows, false).fit().slopes, exactSolution(rows))).toBeGreaterThan(8);
  });

  test("in the posterior under a wide prior", () => {
    const design = withOnes(rows);
    const prior = design[0].x.map((_, i, all) => ({ x: all.map((_, j) => (i === j ? 2 ** -30 : 0)), y: 0 }));
    const { mean } = gather(rows).posterior({ noiseVariance: 1, covariance: 2 ** 60 });
    expect(correctDigits(mean, exactSolution([...design, ...prior]))).toBeGreaterThan(8);
  });
});

test.each([
  [
    "the time between two timestamps",
    (d) => [1.7e9 + 1e7 * d.uniform(), d.uniform()],
    ([at, took]) => [at, at + took, took],
  ],
  ["shares that sum to one", (d) => [d.uniform() / 2, d.uniform() / 2], ([a, b]) => [a, b, 1 - a - b]],
  [
    "another unit, saved to 15 digits",
    (d) => [d.normal(), d.normal(20, 5)],
    ([a, c]) => [a, c, +(1.8 * c + 32).toPrecision(15)],
  ],
])("a column that is %s is redundant, though rounding leaves a little of it", (_, draw, features) => {
  const d = draws();
  const rows = Array.from({ length: 3000 }, () => ({ x: features(draw(d)), y: d.normal() }));
  expect(gather(rows).fit().redundant).toEqual([2]);
});

test("without an intercept, a constant column is one, and a second is redundant", () => {
  const rows = [1, 2, 3, 4].map((t) => ({ x: [2, 5, t], y: 6 + 4 * t }));
  const fit = gather(rows, false).fit();
  expect(fit).toMatchObject({ intercept: 0, slopes: [3, 0, 4], redundant: [1], noise: 0 });
  expect(fit.predict([2, 5, 10])).toBe(46);
});

test("a term that an exact law lacks is 0, not a trace of rounding", () => {
  const d = draws();
  const rows = Array.from({ length: 50 }, () => [d.int(1, 99), d.int(1, 99)]).map((x) => ({ x, y: 3 * x[1] }));
  expect(gather(rows).fit()).toMatchObject({ intercept: 0, slopes: [0, 3], noise: 0 });
});

test("the largest and the smallest numbers give a finite fit", () => {
  const fit = gather([1, -1, 0.5, 0].map((t) => ({ x: [1e-200 * t * t, 1e100 * t], y: -1e100 * t }))).fit();
  expect(fit).toMatchObject({ slopes: [0, -1], redundant: [0] });
});
