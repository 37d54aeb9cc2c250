import { HeldoverError } from "../error.js";
import { allFinite, checkFilled, checkNumber, countsAgree, restored, type Stored, stored } from "./checks.js";
import { emptyMoments, type Moments, meanOf, mergeMoments } from "./moments.js";
import { addNumber, emptyNumbers, heldIn, mergeNumbers, type Numbers } from "./numbers.js";
import { readNumbers } from "./outliers.js";
import { quantileOf } from "./quantiles.js";
import type { Drift } from "./timeline.js";

/**
 * The count, moments and quantiles of a series of numbers, in bounded space. The statistics cover every value, the
 * exceptions too. All but `count` throw while it is empty.
 *
 * @example
 * const latency = new Summary<string>();
 * for (const { ms, node } of replies) latency.add(ms, node);
 * latency.quantile(0.99);
 * latency.exceptions(); // [{ row: 21, value: 9417, item: "web-3" }]
 */
export class Summary<Item = undefined> {
  #numbers: Numbers<Item | undefined> = emptyNumbers();

  /** Opens what `toJSON` returned. */
  static fromJSON<Item = undefined>(json: unknown): Summary<Item> {
    const summary = new Summary<Item>();
    summary.#numbers = restored<Numbers<Item | undefined>>("summary", json, (numbers) => {
      const { blocks, quantiles, travel } = numbers;
      const held = heldIn(numbers).map(({ value }) => value);
      const sums = [travel, ...blocks.flatMap(Object.values), ...quantiles.values, ...quantiles.weights];
      return countsAgree(numbers) && allFinite([...held, ...sums, ...quantiles.recent]);
    });
    return summary;
  }

  /** `item` is any JSON. It is kept only while the value might be an exception. */
  add(value: number, item?: Item): this {
    checkNumber(value, "The value");
    addNumber(this.#numbers, value, item);
    return this;
  }

  /** A new summary of these values followed by those of `later`. */
  merge(later: Summary<Item>): Summary<Item> {
    const merged = new Summary<Item>();
    merged.#numbers = mergeNumbers(this.#numbers, later.#numbers);
    return merged;
  }

  get count(): number {
    return this.#numbers.count;
  }

  get mean(): number {
    return meanOf(this.#moments());
  }

  /** The sample variance, over `count - 1`. It is 0 for one value. */
  get variance(): number {
    return this.#moments().squares / Math.max(1, this.count - 1);
  }

  /** 0 gives the least value and 1 the greatest. Exact up to 128 distinct values, and within 1% in rank after that. */
  quantile(q: number): number {
    checkFilled(this.count);
    if (!(q >= 0 && q <= 1)) throw new HeldoverError("invalid-number", `The quantile is ${q}. Give one from 0 to 1.`);
    const { low, high, quantiles } = this.#numbers;
    return (q === 0 ? low[0] : q === 1 ? high[0] : undefined)?.value ?? quantileOf(quantiles, q);
  }

  /** The values that stand apart from the rest, or from the trend. Rows count from 0. */
  exceptions(): { row: number; value: number; item?: Item }[] {
    checkFilled(this.count);
    return readNumbers(this.#numbers).outliers.map(({ row, value, item }) => ({ row, value, item }));
  }

  /** Set when the mean has moved, so that no one mean describes the series. */
  drift(): Drift | undefined {
    checkFilled(this.count);
    const { drift } = readNumbers(this.#numbers);
    return drift && { at: drift.at, share: drift.share };
  }

  toJSON(): Stored {
    return stored("summary", this.#numbers);
  }

  #moments(): Moments {
    checkFilled(this.count);
    return this.#numbers.blocks.reduce(mergeMoments, emptyMoments());
  }
}
