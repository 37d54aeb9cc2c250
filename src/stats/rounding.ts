import { zeros } from "./gram.js";
import type { Factor } from "./triangle.js";

export interface Rounded {
  readonly factor: Factor;
  /** The count, then for each column its step's exponent, its mean and its part of the triangle, as multiples of the step. */
  readonly integers: readonly number[];
  readonly bits: number;
}

/** Beyond this, rounding changes nothing in a double. */
export const FULL_PRECISION = 53;
const EXPONENT_BITS = 12;

/** A sign, the number's length in 7 bits, and its digits. */
const bitsOf = (integer: number): number => 8 + Math.min(64, Math.ceil(Math.log2(Math.abs(integer) + 1)));

/**
 * Keeps `precision` bits of each entry, on a grid that follows its column's spread. Rounding the triangle rather than
 * XᵀX keeps XᵀX positive semidefinite, which the error bound needs. `factor` must hold a row.
 */
export function roundFactor({ count, origin, r }: Factor, precision: number): Rounded {
  const side = origin.length + 1;
  const root = Math.sqrt(count);
  const factor = { count, origin: zeros(side - 1), r: [root, ...zeros(side * side - 1)] };
  const integers = [count];
  let bits = bitsOf(count);
  for (let column = 1; column < side; column++) {
    const mean = (origin[column - 1] as number) + (r[column] as number) / (r[0] as number);
    const entries = Array.from({ length: column }, (_, i) => (r[(i + 1) * side + column] as number) / root);
    const largest = Math.max(...entries.map(Math.abs)) || Math.abs(mean) || 1;
    const exponent = Math.max(-1000, Math.floor(Math.log2(largest)) + 1 - precision);
    const [step, most] = [2 ** exponent, 2 ** precision - 1];
    const steps = entries.map((entry) => Math.max(-most, Math.min(most, Math.round(entry / step))) + 0);
    const centre = Math.round(mean / step) + 0;
    factor.origin[column - 1] = centre * step;
    for (const [i, multiple] of steps.entries()) factor.r[(i + 1) * side + column] = multiple * step * root;
    integers.push(exponent, centre, ...steps);
    bits += EXPONENT_BITS + bitsOf(centre) + column * (precision + 1);
  }
  return { factor, integers, bits };
}
