/**
 * A t-digest as plain data. Its error is in rank, not in value, so it is as good on 1e12 ± 1 as on 0 ± 1, which a
 * sketch with relative error is not.
 */
export interface Quantiles {
  /** Ascending. */
  values: number[];
  weights: number[];
  /** Not yet sorted in. */
  recent: number[];
  /** True while every distinct value stands for itself. */
  exact: boolean;
}

const DISTINCT = 128;
const RECENT = 256;
/** A cluster at rank q holds at most this share of the rows times √(q(1 − q)), so the tails stay sharp. */
const WIDTH = 0.05;

export function emptyQuantiles(): Quantiles {
  return { values: [], weights: [], recent: [], exact: true };
}

export function addQuantile(digest: Quantiles, value: number): void {
  if (digest.recent.push(value) >= RECENT) Object.assign(digest, settled(digest));
}

export function mergeQuantiles(a: Quantiles, b: Quantiles): Quantiles {
  const other = settled(b);
  return combine(settled(a), other.values, other.weights, other.exact);
}

function settled(digest: Quantiles): Quantiles {
  return combine(digest, new Float64Array(digest.recent).sort(), undefined, true);
}

function combine(a: Quantiles, more: ArrayLike<number>, counts: number[] | undefined, exact: boolean): Quantiles {
  const values: number[] = [];
  const weights: number[] = [];
  let total = 0;
  for (let i = 0, j = 0, last = -1; i < a.values.length || j < more.length; ) {
    const fromA = j === more.length || (i < a.values.length && (a.values[i] as number) <= (more[j] as number));
    const value = (fromA ? a.values[i] : more[j]) as number;
    const weight = (fromA ? a.weights[i] : counts ? counts[j] : 1) as number;
    if (fromA) i++;
    else j++;
    total += weight;
    if (last >= 0 && values[last] === value) weights[last] = (weights[last] as number) + weight;
    else {
      last = values.push(value) - 1;
      weights.push(weight);
    }
  }
  if (values.length <= DISTINCT) return { values, weights, recent: [], exact: a.exact && exact };

  let last = 0;
  let below = 0;
  for (let i = 1; i < values.length; i++) {
    const [held, weight] = [weights[last] as number, weights[i] as number];
    const rank = (below + (held + weight) / 2) / total;
    if (held + weight <= total * WIDTH * Math.sqrt(rank * (1 - rank))) {
      const value = values[last] as number;
      values[last] = value + (((values[i] as number) - value) * weight) / (held + weight);
      weights[last] = held + weight;
    } else {
      below += held;
      last++;
      values[last] = values[i] as number;
      weights[last] = weight;
    }
  }
  return { values: values.slice(0, last + 1), weights: weights.slice(0, last + 1), recent: [], exact: false };
}

/** Interpolates between ranks, as R and NumPy do by default. NaN when there are no values. */
export function quantileOf(digest: Quantiles, q: number): number {
  const { values, weights, exact } = settled(digest);
  const wanted = q * (weights.reduce((sum, weight) => sum + weight, 0) - 1);
  let below = 0;
  let previous = { rank: 0, value: values[0] ?? Number.NaN };
  for (const [i, value] of values.entries()) {
    const weight = weights[i] as number;
    // Equal values fill their ranks. A cluster's mean stands at its middle.
    const inset = exact ? 0 : (weight - 1) / 2;
    const [from, to] = [below + inset, below + weight - 1 - inset];
    if (wanted < from && i > 0) {
      return previous.value + ((value - previous.value) * (wanted - previous.rank)) / (from - previous.rank);
    }
    if (wanted <= to) return value;
    previous = { rank: to, value };
    below += weight;
  }
  return previous.value;
}
