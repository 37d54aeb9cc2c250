import fc from "fast-check";
import { inverse, Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { draws } from "../../test/draws.js";
import { LinearEvidence } from "./public.js";

const vector = (length, entry) => Array.from({ length }, (_, i) => entry(i));
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const gather = (rows, options) => rows.reduce((so, { x, y }) => so.add(x, y), new LinearEvidence(options));

/** Rows that span `rank` dimensions, with a prior that is neither round nor centred. */
const problems = fc
  .record({
    seed: fc.nat(),
    features: fc.integer({ min: 1, max: 6 }),
    lost: fc.nat(3),
    count: fc.integer({ min: 1, max: 150 }),
    intercept: fc.boolean(),
  })
  .map(({ seed, features, lost, count, intercept }) => {
    const d = draws(seed);
    const rank = Math.max(1, features - lost);
    const mix = vector(features, () => vector(rank, () => d.normal()));
    const beta = vector(features, () => d.normal());
    const rows = vector(count, () => {
      const hidden = vector(rank, () => d.normal());
      const x = mix.map((weights) => dot(weights, hidden));
      return { x, y: dot(x, beta) + d.normal(1, 0.5) };
    });
    const size = features + Number(intercept);
    const root = new Matrix(vector(size, () => vector(size, () => d.normal(0, 0.4))));
    const covariance = root.mmul(root.transpose()).add(Matrix.eye(size)).to2DArray();
    const prior = { noiseVariance: 0.1 + d.uniform(), covariance, mean: vector(size, () => d.normal()) };
    return { d, rows, prior, size, rank: Math.min(count, rank + Number(intercept)), options: { features, intercept } };
  });

function textbook({ rows, prior, options }) {
  const x = new Matrix(rows.map((row) => (options.intercept ? [1, ...row.x] : row.x)));
  const y = Matrix.columnVector(rows.map((row) => row.y));
  const precision = inverse(new Matrix(prior.covariance));
  const covariance = inverse(x.transpose().mmul(x).div(prior.noiseVariance).add(precision));
  const h = precision.mmul(Matrix.columnVector(prior.mean)).add(x.transpose().mmul(y).div(prior.noiseVariance));
  return { mean: covariance.mmul(h).to1DArray(), covariance: covariance.to2DArray() };
}

function distance(a, b) {
  return {
    mean: Math.hypot(...a.mean.map((value, i) => value - b.mean[i])),
    covariance: new SingularValueDecomposition(Matrix.sub(a.covariance, b.covariance)).norm2,
  };
}

test("statistics, merged and stored parts, and equivalent examples all give the posterior of all the data", () => {
  fc.assert(
    fc.property(problems, (problem) => {
      const { d, rows, prior, options, size, rank } = problem;
      const whole = gather(rows, options);
      const parts = vector(5, () => new LinearEvidence(options));
      for (const { x, y } of rows) d.pick(...parts).add(x, y);
      while (parts.length > 1) {
        const [a, b] = vector(2, () => parts.splice(d.int(0, parts.length - 1), 1)[0]);
        parts.push(LinearEvidence.fromJSON(JSON.parse(JSON.stringify(a.merge(b)))));
      }
      const examples = whole.examples();
      expect(examples).toHaveLength(rank);
      for (const evidence of [whole, parts[0], gather(examples, { features: size, intercept: false })]) {
        const { mean, covariance } = distance(evidence.posterior(prior), textbook(problem));
        expect(Math.max(mean, covariance)).toBeLessThan(1e-9);
      }
    }),
    { numRuns: 200 },
  );
});

test("a prediction's variance is the noise and the doubt about the coefficients", () => {
  // One row at x = 2 with y = 6: precision 1 + 4 = 5, mean 12 / 5.
  const posterior = gather([{ x: [2], y: 6 }], { features: 1, intercept: false }).posterior({
    noiseVariance: 1,
    covariance: 1,
  });
  expect(posterior.predict([3])).toEqual({ mean: expect.closeTo(7.2, 12), variance: expect.closeTo(1 + 9 / 5, 12) });
});

test("rounding stays within its bits and its bound, and more bits tighten the bound", () => {
  fc.assert(
    fc.property(problems, fc.integer({ min: 0, max: 1500 }), ({ rows, prior, options }, spare) => {
      const evidence = gather(rows, options);
      const budget = 50 * (options.features + 2) + spare;
      const rounded = evidence.round(budget);
      const moved = distance(rounded.evidence.posterior(prior), evidence.posterior(prior));
      const bound = rounded.bound(prior);
      expect(rounded.bits).toBeLessThanOrEqual(budget);
      expect(moved.mean).toBeLessThanOrEqual(bound.mean);
      expect(moved.covariance).toBeLessThanOrEqual(bound.covariance);
      expect(evidence.round(5000).bound(prior).mean).toBeLessThan(1e-3);
    }),
    { numRuns: 200 },
  );
});

test("a repeated or constant feature is named, and the fit still predicts", () => {
  const rows = vector(50, (i) => ({ x: [i / 10, 7, i / 5 + 1], y: 2 + i }));
  const fit = gather(rows, { features: 3 }).fit();
  expect(fit).toMatchObject({ redundant: [1, 2], noise: 0 });
  expect(fit.predict([10, 7, 21])).toBeCloseTo(102, 9);
});

function noisyLine(seed, count, change = () => 0) {
  const d = draws(seed);
  const rows = vector(count, () => [d.normal(), d.normal()]).map((x, i) => ({
    x,
    y: dot(x, [5, -2]) + d.normal(0, 0.1) + change(i, x),
  }));
  return gather(rows, { features: 2 });
}

test("rows off the line are kept raw, wherever they come, and are not taken for a drift", () => {
  const odd = [0, 1, 700, 2999];
  const evidence = noisyLine(1, 3000, (i) => (odd.includes(i) ? 2 : 0));
  expect(evidence.exceptions().map(({ row }) => row)).toEqual(odd);
  expect(evidence.drift()).toBeUndefined();
});

test("a slope that changes is a drift, and steady data has neither drift nor exception", () => {
  expect(noisyLine(1, 2000, (i, x) => (i < 1200 ? 0 : 0.1 * x[0])).drift().at).toBeCloseTo(1200, -2.6);
  for (let seed = 0; seed < 60; seed++) {
    const steady = noisyLine(seed, 10 + 7 * seed);
    expect([steady.drift(), steady.exceptions()]).toEqual([undefined, []]);
  }
});

test("bad input is refused by name, and changes nothing", () => {
  const evidence = new LinearEvidence({ features: 2 }).add([1, 2], 3);
  const zeros = new Array(3).fill([0, 0, 0]);
  expect(() => evidence.add([1], 3)).toThrow("x has 1 numbers, where 2 are needed");
  expect(() => evidence.add([1, Number.NaN], 3)).toThrow(/x\[1\] must be a number.*It is NaN/);
  expect(() => evidence.merge(new LinearEvidence({ features: 3 }))).toThrow("same features");
  expect(() => evidence.round(10)).toThrow(/need at least \d+ bits/);
  expect(() => evidence.posterior({ noiseVariance: 1, covariance: zeros })).toThrow("positive definite");
  expect(() => LinearEvidence.fromJSON({ ...evidence.toJSON(), state: {} })).toThrow("damaged");
  expect(() => LinearEvidence.fromJSON({ ...evidence.toJSON(), version: 2 })).toThrow("Upgrade");
  expect(evidence.count).toBe(1);
});
