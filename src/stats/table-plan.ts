import { cellCurve, linearCurve, type Point, rowCurve, type Trial } from "./curves.js";
import { type Factor, type LeastSquares, linearModel } from "./factor.js";
import { emptyMoments, MOMENTS, type Moments } from "./moments.js";
import { seededRandom } from "./random.js";
import { addRow, emptyRegression, type Findings, readRegression } from "./regression.js";
import { findDrift, type Split } from "./timeline.js";

/** Exceptions carry their line in the table. */
export interface TablePlan extends Findings<Factor, LeastSquares, number> {
  /** Columns whose own mean moves, by index. The last column is the target. */
  readonly moving: readonly (Split<Moments> & { readonly column: number })[];
  /** How many rows the curves were fitted on, and how many were held back to test them. */
  readonly trained: number;
  readonly heldBack: number;
  /** Empty when the table is too short to hold rows back. */
  readonly curve: readonly Point[];
}

export interface TablePlanner {
  /** `values` are the features, then the target. They are copied. */
  add(values: Float64Array, line: number): void;
  finish(countTokens: Trial["countTokens"]): TablePlan;
}

/** The fit takes every row. The curves take an even sample of this many numbers, so that memory does not grow. */
const SAMPLE = { numbers: 200_000, leastRows: 4000 };
const HELD_BACK = { share: 0.2, most: 2000, least: 2 };

export function createTablePlanner(features: number): TablePlanner {
  const model = linearModel(features);
  const regression = emptyRegression<Factor, number>();
  const width = features + 1;
  const room = Math.max(SAMPLE.leastRows, Math.floor(SAMPLE.numbers / width));
  const sample = new Float64Array(room * width);
  const random = seededRandom(1);
  return {
    add(values, line) {
      // Fisher and Yates's shuffle, inside out and cut off at `room`: the sample is even, and in random order.
      const { count } = regression;
      const place = Math.floor(random() * (count + 1));
      if (count < room) sample.copyWithin(count * width, place * width, (place + 1) * width);
      if (place < room) sample.set(values, place * width);
      addRow(regression, model, values, line);
    },
    finish(countTokens) {
      const findings = readRegression(regression, model);
      const rows = Array.from({ length: Math.min(room, regression.count) }, (_, i) =>
        sample.subarray(i * width, (i + 1) * width),
      );
      const heldBack = Math.min(HELD_BACK.most, Math.floor(rows.length * HELD_BACK.share));
      const trial = { test: rows.slice(0, heldBack), train: rows.slice(heldBack), countTokens };
      const curves = heldBack < HELD_BACK.least ? [] : [linearCurve, cellCurve, rowCurve];
      const skipped = findings.exceptions.map(({ row }) => row);
      const moving = Array.from({ length: width }, (_, column) => {
        const blocks = regression.blocks.map((block) => momentsOf(block, column));
        const drift = findDrift(blocks, MOMENTS, skipped);
        return drift ? [{ ...drift, column }] : [];
      }).flat();
      return {
        ...findings,
        moving,
        trained: trial.train.length,
        heldBack,
        curve: curves.flatMap((curve) => curve(trial)),
      };
    },
  };
}

/** A factor holds each column's mean in its first row, and its spread in the rows below. */
function momentsOf({ count, origin, r }: Factor, column: number): Moments {
  const side = origin.length + 1;
  const moments = { ...emptyMoments(), count, origin: origin[column] as number };
  moments.shift = (r[column + 1] as number) / (r[0] as number);
  for (let i = 1; i < side; i++) moments.squares += (r[i * side + column + 1] as number) ** 2;
  return moments;
}

/** The fewest tokens that predict within `error`. */
export function smallestWithin(curve: readonly Point[], error: number): Point | undefined {
  return curve.filter((point) => point.error <= error).sort((a, b) => a.tokens - b.tokens || a.bits - b.bits)[0];
}
