import { HeldoverError } from "../error.js";
import { checkArgument, expected } from "../options.js";
import type { Regression } from "./regression.js";
import type { Block } from "./timeline.js";

/** Above this, a sum of squares could overflow. */
export const LARGEST = 1e100;
export const MOST_FEATURES = 200;

export const USABLE = expected(
  `a number within ±${LARGEST}`,
  (value) => typeof value === "number" && Math.abs(value) <= LARGEST,
);

export const checkNumber = (value: unknown, name: string): void => checkArgument(name, value, USABLE);

export function checkVector(x: ArrayLike<number>, length: number, name = "x"): void {
  if (x?.length !== length) {
    throw new HeldoverError("wrong-length", `${name} has ${x?.length ?? "no"} numbers, where ${length} are needed.`);
  }
  for (let i = 0; i < length; i++) if (!USABLE.accepts(x[i])) checkNumber(x[i], `${name}[${i}]`);
}

/** What `merge` takes. A stored form is the likely slip. */
export function checkPeer(value: unknown, kind: abstract new (...values: never[]) => object, name: string): void {
  const peer = expected(`a ${name}, such as ${name}.fromJSON gives`, (other) => other instanceof kind);
  checkArgument("merge's argument", value, peer);
}

export function checkFilled(count: number): void {
  if (count === 0) throw new HeldoverError("no-evidence", "There are no observations yet. Add one first.");
}

/** A summary as it is stored. What `state` holds is private to the version. */
export interface Stored {
  readonly kind: "summary" | "linear" | "cells";
  readonly version: 1;
  readonly state: unknown;
}

export function stored(kind: Stored["kind"], state: unknown): Stored {
  return { kind, version: 1, state: structuredClone(state) };
}

/** `isSound` may assume nothing: whatever it throws counts as a no. */
export function restored<S>(kind: Stored["kind"], json: unknown, isSound: (state: S) => boolean): S {
  const found = (json ?? {}) as Partial<Stored>;
  if (found.kind !== kind || typeof found.version !== "number") {
    throw new HeldoverError(
      "invalid-statistics",
      `This is not stored "${kind}" statistics. Give what toJSON() returned, parsed if it is text.`,
    );
  }
  if (found.version !== 1) {
    throw new HeldoverError(
      "newer-version",
      `These statistics have version ${found.version}. Upgrade Heldover to read them.`,
    );
  }
  let cause: unknown;
  try {
    if (isSound(found.state as S)) return structuredClone(found.state) as S;
  } catch (error) {
    cause = error;
  }
  throw new HeldoverError("invalid-statistics", `These stored "${kind}" statistics are damaged.`, { cause });
}

export function allFinite(values: readonly number[]): boolean {
  return values.every(Number.isFinite);
}

export function countsAgree({ count, blocks }: { count: number; blocks: readonly { count: number }[] }): boolean {
  return blocks.reduce((sum, block) => sum + block.count, 0) === count;
}

/** Of a stored regression on `features` features. */
export function rowsAreSound<B extends Block>(
  rows: Regression<B, unknown>,
  features: number,
  isSound: (block: B) => boolean,
): boolean {
  const { blocks, guide, suspects } = rows;
  return (
    countsAgree(rows) &&
    [...blocks, ...(guide ? [guide] : [])].every(isSound) &&
    suspects.every(({ values }) => values.length === features + 1 && allFinite(values))
  );
}
