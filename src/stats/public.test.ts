import { expect, test } from "vitest";
import { HeldoverError } from "../error.js";
import { CellEvidence, LinearEvidence, Summary } from "./public.js";

const opened = (Kind, kind, state) => Kind.fromJSON({ kind, version: 1, state });
const moments = { count: 1, origin: 4, shift: 0, squares: 0 };

test("statistics as version 1 stored them open, and take more rows", () => {
  const held = [{ value: 4, row: 0 }];
  const summary = opened(Summary, "summary", {
    count: 1,
    blocks: [moments],
    quantiles: { values: [], weights: [], recent: [4], exact: true },
    high: held,
    low: [...held],
    spikes: [],
    head: [...held],
    tail: [...held],
    rises: 0,
    falls: 0,
    travel: 0,
  }).add(6);
  expect([summary.mean, summary.variance, summary.quantile(0.5)]).toEqual([5, 2, 5]);

  const rows = (block) => ({ count: 1, blocks: [block], suspects: [{ values: [1, 4], row: 0, item: null, score: 0 }] });
  const gram = { count: 1, origin: [1, 4], high: [1, 0, 0, 0, 0, 0], low: [0, 0, 0, 0, 0, 0] };
  const line = opened(LinearEvidence, "linear", { features: 1, intercept: true, rows: rows(gram) }).add([2], 7);
  expect(line.fit().predict([3])).toBeCloseTo(10, 12);

  const axes = [{ min: 0, max: 2, cells: 2 }];
  const cells = opened(CellEvidence, "cells", { axes, rows: rows({ count: 1, cells: { 1: moments } }) });
  expect(cells.add([1.5], 8).add([0], 0).predict([1])).toBe(6);
});

const line = () => new LinearEvidence({ features: 1 }).add([1], 2);
const grid = () => new CellEvidence([{ min: 0, max: 1, cells: 2 }]);
const withGuide = (json) => ({ ...json, state: { ...json.state, rows: { ...json.state.rows, guide: {} } } });

test.each([
  ["options must be an object", () => new LinearEvidence(2)],
  ["`intercept` must be true or false", () => new LinearEvidence({ features: 1, intercept: "no" })],
  ["axes must be an array", () => new CellEvidence()],
  ["Axis 0's `cells`", () => new CellEvidence([{ min: 0, max: 1 }])],
  ["LinearEvidence.fromJSON", () => line().merge(line().toJSON())],
  ["must be a CellEvidence", () => grid().merge(line())],
  ["must be a Summary", () => new Summary().merge()],
  ["from 0 to 1", () => new Summary().add(1).quantile(null)],
  ["prior's options", () => line().posterior()],
  ["no option `means`", () => line().posterior({ noiseVariance: 1, covariance: 1, means: [1, 1] })],
  ["parsed", () => LinearEvidence.fromJSON(JSON.stringify(line()))],
  ["damaged", () => LinearEvidence.fromJSON(withGuide(line().toJSON()))],
  ["damaged", () => CellEvidence.fromJSON(withGuide(grid().toJSON()))],
])("a slip in plain JavaScript is named: %s", (message, slip) => {
  expect(slip).toThrow(HeldoverError);
  expect(slip).toThrow(message);
});
