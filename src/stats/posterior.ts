import { CholeskyDecomposition, inverse, Matrix, SingularValueDecomposition } from "ml-matrix";
import { HeldoverError } from "../error.js";
import { checkCount, checkVector } from "./checks.js";
import {
  type Factor,
  inverseForm,
  leastSquares,
  rotateIn,
  rowsAbout,
  solveTriangle,
  triangleOf,
  zeros,
} from "./factor.js";

/** The model y = xᵀβ + noise, with β drawn from a normal prior. With an intercept, that is β's first number. */
export interface Prior {
  readonly noiseVariance: number;
  /** A symmetric, positive definite matrix, or one variance for every coefficient. */
  readonly covariance: number | readonly (readonly number[])[];
  /** Zeros when left out. */
  readonly mean?: readonly number[];
}

export interface Posterior {
  readonly mean: number[];
  readonly covariance: number[][];
  /** The distribution of a new y at the features `x`. Its variance includes the noise. */
  predict(x: readonly number[]): { mean: number; variance: number };
}

/** How far a posterior can be from the true one: Euclidean norm for the mean, operator norm for the covariance. */
export interface ErrorBound {
  readonly mean: number;
  readonly covariance: number;
}

/** As few rows [x, y] as have the data's XᵀX and Xᵀy: one for each dimension that the data spans. */
export function equivalentRows(factor: Factor, intercept: boolean): number[][] {
  if (factor.count === 0) return [];
  const rows = rowsAbout(factor, zeros(factor.origin.length));
  const columns = rows.map((_, column) => column).slice(intercept ? 0 : 1);
  const side = columns.length;
  const r = triangleOf(rows, columns);
  const redundant = leastSquares(factor, intercept).redundant.map((feature) => feature + (intercept ? 1 : 0));
  const equivalent: number[][] = [];
  for (let i = 0; i < side - 1; i++) {
    const row = r.slice(i * side, (i + 1) * side);
    // A redundant column's row has only rounding on its diagonal. What it says of later columns goes to their rows.
    if (redundant.includes(i)) rotateIn(r, row.fill(0, 0, i + 1), side);
    else equivalent.push(row);
  }
  return equivalent;
}

function readPrior(
  { noiseVariance, covariance, mean }: Prior,
  size: number,
): { spread: Matrix; centre: Matrix; root: Matrix } {
  if (!(noiseVariance > 0 && Number.isFinite(noiseVariance))) {
    throw new HeldoverError("invalid-prior", `The noise variance is ${noiseVariance}. Give a number above 0.`);
  }
  const rows = typeof covariance === "number" ? Matrix.eye(size, size, covariance).to2DArray() : covariance;
  checkCount(rows?.length, "The number of rows in the prior's covariance", size, size);
  for (const [i, row] of rows.entries()) checkVector(row, size, `The prior's covariance[${i}]`);
  if (mean) checkVector(mean, size, "The prior's mean");
  const given = new Matrix(rows as number[][]);
  const spread = Matrix.add(given, given.transpose()).div(2);
  const cholesky = new CholeskyDecomposition(spread);
  if (!cholesky.isPositiveDefinite() || Matrix.sub(given, spread).norm() > 1e-9 * spread.norm()) {
    throw new HeldoverError("invalid-prior", "The prior's covariance must be symmetric and positive definite.");
  }
  return {
    spread,
    centre: Matrix.columnVector([...(mean ?? zeros(size))]),
    root: inverse(cholesky.lowerTriangularMatrix),
  };
}

/** The prior enters as rows of its own, so the posterior is one more triangle and nothing is squared on the way to its mean. */
export function posteriorOf(factor: Factor, intercept: boolean, prior: Prior): Posterior {
  const features = factor.origin.length - 1;
  const size = features + (intercept ? 1 : 0);
  const { centre, root } = readPrior(prior, size);
  const pulled = root.mmul(centre);
  const noise = Math.sqrt(prior.noiseVariance);
  const rows = [
    ...equivalentRows(factor, intercept).map((row) => row.map((value) => value / noise)),
    ...root.to2DArray().map((row, i) => [...row, pulled.get(i, 0)]),
  ];
  const r = triangleOf(rows, [...zeros(size + 1).keys()]);
  const mean = solveTriangle(r, size + 1);
  const spread = inverse(Matrix.from1DArray(size + 1, size + 1, r).subMatrix(0, size - 1, 0, size - 1));
  return {
    mean,
    covariance: spread.mmul(spread.transpose()).to2DArray(),
    predict(x) {
      checkVector(x, features);
      const design = intercept ? [1, ...x] : x;
      return {
        mean: design.reduce((sum, value, i) => sum + value * (mean[i] as number), 0),
        variance: prior.noiseVariance + inverseForm(r, size + 1, design),
      };
    },
  };
}

const operatorNorm = (matrix: Matrix): number => new SingularValueDecomposition(matrix).norm2;

/**
 * With α the prior's least precision and h = V₀⁻¹m₀ + b/σ², statistics that are off by δG and δb move the covariance
 * by at most δG/(σ²α²), and the mean by at most δb/(σ²α) + δG‖h‖/(σ²α²).
 */
export function boundOf(exact: Factor, rounded: Factor, intercept: boolean, prior: Prior): ErrorBound {
  const size = exact.origin.length - (intercept ? 0 : 1);
  const { spread, centre, root } = readPrior(prior, size);
  const products = (factor: Factor): { g: Matrix; b: Matrix; slack: number } => {
    const rows = new Matrix([zeros(size + 1), ...equivalentRows(factor, intercept)]);
    const all = rows.transpose().mmul(rows);
    // The products are themselves rounded, and the bound has to cover that too.
    const slack = 4 * (size + 1) * Number.EPSILON * all.norm();
    return { g: all.subMatrix(0, size - 1, 0, size - 1), b: all.subMatrix(0, size - 1, size, size), slack };
  };
  const [was, is] = [products(exact), products(rounded)];
  const deltaG = operatorNorm(Matrix.sub(is.g, was.g)) + was.slack;
  const deltaB = Matrix.sub(is.b, was.b).norm() + was.slack;
  const { noiseVariance } = prior;
  const alpha = 1 / operatorNorm(spread);
  const h = root.transpose().mmul(root.mmul(centre)).add(Matrix.div(was.b, noiseVariance)).norm();
  const covariance = deltaG / (noiseVariance * alpha ** 2);
  return { mean: deltaB / (noiseVariance * alpha) + covariance * h, covariance };
}
