import type { Fit, Model } from "./regression.js";

/**
 * The triangle R of a QR factorisation of the rows [1, x − origin, y − origin]. RᵀR holds XᵀX and Xᵀy, so it is as
 * sufficient as they are, but it is never squared, and the origin takes large offsets out before anything is rounded.
 */
export interface Factor {
  count: number;
  /** One number for each feature, then one for the target. */
  origin: number[];
  /** A square of side `origin.length + 1`, row after row. */
  r: number[];
}

export interface LeastSquares extends Fit {
  readonly intercept: number;
  readonly slopes: readonly number[];
  /** Features that the ones before them determine. Their slope is 0. */
  readonly redundant: readonly number[];
}

/** A column is redundant when what is left of it is this small beside its spread, or is only the rounding of its offset. */
const REDUNDANT = { spread: 1e-11, offset: 2 * Number.EPSILON };

function emptyFactor(columns: number): Factor {
  return { count: 0, origin: zeros(columns), r: zeros((columns + 1) ** 2) };
}

export function zeros(length: number): number[] {
  return new Array<number>(length).fill(0);
}

/** Folds `row` into the square triangle `r` by Givens rotations, and uses `row` up. */
export function rotateIn(r: number[], row: number[] | Float64Array, side: number): void {
  for (let i = 0, at = 0; i < side; i++, at += side) {
    const entry = row[i] as number;
    if (entry === 0) continue;
    const diagonal = r[at + i] as number;
    const length = Math.sqrt(diagonal * diagonal + entry * entry) || Math.hypot(diagonal, entry);
    const cos = diagonal / length;
    const sin = entry / length;
    r[at + i] = length;
    for (let j = i + 1; j < side; j++) {
      const above = r[at + j] as number;
      const below = row[j] as number;
      r[at + j] = cos * above + sin * below;
      row[j] = cos * below - sin * above;
    }
  }
}

let scratch = new Float64Array(16);

/** `values` are the features, then the target. */
function addToFactor(factor: Factor, values: ArrayLike<number>): void {
  const side = factor.origin.length + 1;
  if (factor.count === 0) factor.origin = Array.from(values);
  if (scratch.length < side) scratch = new Float64Array(side);
  const { origin } = factor;
  scratch[0] = 1;
  for (let j = 1; j < side; j++) scratch[j] = (values[j - 1] as number) - (origin[j - 1] as number);
  rotateIn(factor.r, scratch, side);
  factor.count += 1;
}

/** The rows of R as they would be with another origin. Only the first differs, since only it has a part of the column of ones. */
export function rowsAbout(factor: Factor, origin: readonly number[]): number[][] {
  const side = origin.length + 1;
  const rows = Array.from({ length: side }, (_, i) => factor.r.slice(i * side, (i + 1) * side));
  const first = rows[0] as number[];
  for (const [j, own] of factor.origin.entries()) {
    first[j + 1] = (first[j + 1] as number) + (first[0] as number) * (own - (origin[j] as number));
  }
  return rows;
}

function mergeFactors(a: Factor, b: Factor): Factor {
  if (a.count < b.count) return mergeFactors(b, a);
  const merged = { count: a.count + b.count, origin: [...a.origin], r: [...a.r] };
  for (const row of rowsAbout(b, a.origin)) rotateIn(merged.r, row, row.length);
  return merged;
}

/** The triangle of the given columns of `rows`. */
export function triangleOf(rows: readonly (readonly number[])[], columns: readonly number[]): number[] {
  const r = zeros(columns.length ** 2);
  for (const row of rows) {
    const picked = columns.map((column) => row[column] as number);
    rotateIn(r, picked, columns.length);
  }
  return r;
}

/** The β with R β = z, where z is the triangle's last column. */
export function solveTriangle(r: readonly number[], side: number): number[] {
  const beta = zeros(side - 1);
  for (let i = side - 2; i >= 0; i--) {
    let sum = r[i * side + side - 1] as number;
    for (let j = i + 1; j < side - 1; j++) sum -= (r[i * side + j] as number) * (beta[j] as number);
    beta[i] = sum / (r[i * side + i] as number);
  }
  return beta;
}

/** xᵀ(RᵀR)⁻¹x, for the triangle without its last column. */
export function inverseForm(r: readonly number[], side: number, x: readonly number[]): number {
  const w = zeros(side - 1);
  for (let i = 0; i < side - 1; i++) {
    let sum = x[i] as number;
    for (let j = 0; j < i; j++) sum -= (r[j * side + i] as number) * (w[j] as number);
    w[i] = sum / (r[i * side + i] as number);
  }
  return w.reduce((sum, value) => sum + value * value, 0);
}

/** `factor` must hold a row. */
export function leastSquares(factor: Factor, intercept = true): LeastSquares {
  const target = factor.origin.length;
  const origin = intercept ? factor.origin : zeros(target);
  const rows = rowsAbout(factor, origin);
  const noise = (column: number): number =>
    REDUNDANT.spread * Math.hypot(...rows.map((row) => row[column] as number)) +
    REDUNDANT.offset * Math.sqrt(factor.count) * Math.abs(origin[column - 1] ?? 0);

  const columns = rows.map((_, column) => column).slice(intercept ? 0 : 1);
  const redundant: number[] = [];
  let r = intercept ? factor.r : triangleOf(rows, columns);
  for (let i = 0; i < columns.length - 1; ) {
    if ((r[i * columns.length + i] as number) > noise(columns[i] as number)) i++;
    else {
      redundant.push((columns.splice(i, 1)[0] as number) - 1);
      r = triangleOf(rows, columns);
    }
  }
  const side = columns.length;
  const beta = zeros(target);
  for (const [i, value] of solveTriangle(r, side).entries()) beta[columns[i] as number] = value;
  const slopes = beta.slice(1);
  const level = (origin[target - 1] as number) + (beta[0] as number);
  const predict = (x: ArrayLike<number>): number => {
    let sum = 0;
    for (let j = 0; j < slopes.length; j++) sum += (slopes[j] as number) * ((x[j] as number) - (origin[j] as number));
    return level + sum;
  };
  const residual = r[side * side - 1] as number;
  const centred = (x: ArrayLike<number>): number[] =>
    columns.map((column) => (column === 0 ? 1 : (x[column - 1] as number) - (origin[column - 1] as number)));
  return {
    intercept: predict(zeros(target - 1)),
    slopes,
    redundant,
    squares: residual > noise(target) ? residual * residual : 0,
    parameters: side - 1,
    predict,
    leverage: (x) => inverseForm(r, side, centred(x)),
  };
}

/** The residual standard deviation, or NaN while the fit passes through every row because there are so few. */
export function noiseOf({ squares, parameters }: Fit, count: number): number {
  return count > parameters ? Math.sqrt(squares / (count - parameters)) : Number.NaN;
}

export function linearModel(features: number): Model<Factor, LeastSquares> {
  return { empty: () => emptyFactor(features + 1), add: addToFactor, merge: mergeFactors, misfit: leastSquares };
}
