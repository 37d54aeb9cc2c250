import { type Axis, type Cells, cellModel } from "./cells.js";
import { leastSquares, linearModel } from "./factor.js";
import { addMoment, emptyMoments, meanOf } from "./moments.js";
import type { Model } from "./regression.js";
import { FULL_PRECISION, roundFactor } from "./rounding.js";
import type { Block } from "./timeline.js";

/** The features, then the target. */
export type Example = ArrayLike<number>;

/** One way to remember some examples: what it takes, and how well it predicts others. */
export interface Point {
  readonly memory: "linear" | "cells" | "rows";
  /** Bits kept of each number, cells, or rows. */
  readonly size: number;
  readonly bits: number;
  readonly tokens: number;
  /** Root mean squared, on the held-back rows. */
  readonly error: number;
}

export interface Trial {
  readonly train: readonly Example[];
  readonly test: readonly Example[];
  readonly countTokens: (text: string) => number;
}

interface Column {
  readonly min: number;
  readonly max: number;
  readonly deviation: number;
}

const MOST_CELLS = 2048;
const MOST_ROWS = 1024;
const NEIGHBOURS = [1, 2, 4, 8, 16, 32];
/** How many rows choose which feature to cut next. */
const CHOOSERS = 4000;

const targetOf = (row: Example): number => row[row.length - 1] as number;

function errorOf(test: readonly Example[], predict: (x: Example) => number): number {
  return Math.sqrt(test.reduce((sum, row) => sum + (targetOf(row) - predict(row)) ** 2, 0) / test.length);
}

function blockOf<B extends Block>(model: Model<B>, rows: readonly Example[]): B {
  const block = model.empty();
  for (const row of rows) model.add(block, row);
  return block;
}

function columnsOf(rows: readonly Example[]): Column[] {
  return Array.from(rows[0] ?? [], (first, j) => {
    const moments = emptyMoments();
    let [min, max] = [first, first];
    for (const row of rows) {
      addMoment(moments, row[j] as number);
      min = Math.min(min, row[j] as number);
      max = Math.max(max, row[j] as number);
    }
    return { min, max, deviation: Math.sqrt(moments.squares / rows.length) };
  });
}

/** Rounds to the largest power of ten that is at most `tolerance`, and says what a value of `column` then takes. */
function decimals(column: Column, tolerance: number): { round(value: number): number; bits: number } {
  const step = 10 ** Math.floor(Math.log10(Math.max(tolerance, 1e-12 * column.deviation) || 1));
  const round = (value: number): number =>
    column.deviation ? Number((Math.round(value / step) * step).toPrecision(15)) : value;
  return { round, bits: Math.ceil(Math.log2((column.max - column.min) / step + 1)) };
}

/** The statistics of a least-squares fit, at more and more bits, until more change nothing. */
export function linearCurve({ train, test, countTokens }: Trial): Point[] {
  const exact = blockOf(linearModel((train[0] as Example).length - 1), train);
  const least = errorOf(test, leastSquares(exact).predict);
  const points: Point[] = [];
  for (let precision = 1; precision <= FULL_PRECISION; precision = Math.ceil(precision * 1.3)) {
    const { factor, integers, bits } = roundFactor(exact, precision);
    const error = errorOf(test, leastSquares(factor).predict);
    points.push({ memory: "linear", size: precision, bits, tokens: countTokens(integers.join(" ")), error });
    if (precision > 2 && Math.abs(error - least) <= 0.001 * least) break;
  }
  return points;
}

/** A count and a mean in each cell. Each step doubles the cells along the feature where that explains most. */
export function cellCurve({ train, test, countTokens }: Trial): Point[] {
  const columns = columnsOf(train);
  const target = columns.pop() as Column;
  const choosers = train.slice(0, CHOOSERS);
  const misfit = (axes: Axis[]): number => cellModel(axes).misfit(blockOf(cellModel(axes), choosers)).squares;
  const points: Point[] = [];
  let axes: Axis[] | undefined = columns.map(({ min, max }) => ({ min, max, cells: 1 }));
  for (let size = 1; axes && size <= Math.min(MOST_CELLS, train.length / 2); size *= 2) {
    const grid: Axis[] = axes;
    const block: Cells = blockOf(cellModel(grid), train);
    const fit = cellModel(grid).misfit(block);
    // Rounding to a third of the residual adds under 1% to the squared error.
    const { round, bits } = decimals(target, Math.sqrt(fit.squares / train.length) / 3);
    const cells = Array.from({ length: size }, (_, i) => block.cells[i]);
    const cut = grid.filter((axis) => axis.cells > 1);
    const text = [
      ...cut.map(({ min, max, cells: count }) => `${min.toPrecision(6)} ${max.toPrecision(6)} ${count}`),
      ...cells.map((cell) => (cell ? `${cell.count} ${round(meanOf(cell))}` : "0")),
    ];
    const countBits = Math.ceil(Math.log2(Math.max(...cells.map((cell) => cell?.count ?? 0)) + 1));
    points.push({
      memory: "cells",
      size,
      bits: size * (bits + countBits) + 64 * cut.length,
      tokens: countTokens(text.join("\n")),
      error: errorOf(test, (x) => round(fit.predict(x))),
    });
    axes = grid
      .flatMap((axis, j) => (axis.max > axis.min ? [grid.with(j, { ...axis, cells: axis.cells * 2 })] : []))
      .map((finer) => ({ finer, squares: misfit(finer) }))
      .sort((a, b) => a.squares - b.squares)[0]?.finer;
  }
  return points;
}

/**
 * The first rows of `train`, raw but for needless digits. Their reader gets every advantage: the error is that of a
 * least-squares fit or of nearest neighbours, whichever turns out best.
 */
export function rowCurve({ train, test, countTokens }: Trial): Point[] {
  const columns = columnsOf(train);
  const places = columns.map((column) => decimals(column, column.deviation / 10));
  const rows = train.slice(0, MOST_ROWS).map((row) => places.map(({ round }, j) => round(row[j] as number)));
  const sizes: number[] = [];
  for (let size = 2; size < 2 * rows.length; size *= 2) sizes.push(Math.min(size, rows.length));
  const nearest = neighbourErrors(rows, test, columns, sizes);
  return sizes.map((size, i) => {
    const kept = rows.slice(0, size);
    const line = leastSquares(blockOf(linearModel(columns.length - 1), kept));
    return {
      memory: "rows",
      size,
      bits: size * places.reduce((sum, { bits }) => sum + bits, 0),
      tokens: countTokens(kept.map((row) => row.join(" ")).join("\n")),
      error: Math.min(errorOf(test, line.predict), nearest[i] as number),
    };
  });
}

/** For each of `sizes`, the error of the best number of neighbours among that many of `rows`. */
function neighbourErrors(rows: number[][], test: readonly Example[], columns: Column[], sizes: number[]): number[] {
  const scales = columns.slice(0, -1).map(({ deviation }) => (deviation > 0 ? 1 / deviation : 0));
  const most = NEIGHBOURS.at(-1) as number;
  const squares = sizes.map(() => NEIGHBOURS.map(() => 0));
  const [distances, targets] = [new Float64Array(most + 1), new Float64Array(most + 1)];
  for (const query of test) {
    distances.fill(Number.POSITIVE_INFINITY);
    for (let i = 0, stage = 0; i < rows.length; i++) {
      const row = rows[i] as number[];
      let distance = 0;
      for (let j = 0; j < scales.length; j++) {
        const apart = ((row[j] as number) - (query[j] as number)) * (scales[j] as number);
        distance += apart * apart;
      }
      let place = most;
      for (; place > 0 && distance < (distances[place - 1] as number); place--) {
        distances[place] = distances[place - 1] as number;
        targets[place] = targets[place - 1] as number;
      }
      distances[place] = distance;
      targets[place] = targetOf(row);
      if (i + 1 < (sizes[stage] as number)) continue;
      const sums = squares[stage++] as number[];
      for (let k = 0, taken = 0, sum = 0; k < NEIGHBOURS.length; k++) {
        for (; taken < Math.min(NEIGHBOURS[k] as number, i + 1); taken++) sum += targets[taken] as number;
        sums[k] = (sums[k] as number) + (targetOf(query) - sum / taken) ** 2;
      }
    }
  }
  return squares.map((sums) => Math.sqrt(Math.min(...sums) / test.length));
}
