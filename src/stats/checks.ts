import { HeldoverError } from "../error.js";

/** Above this, a sum of squares could overflow. */
export const LARGEST = 1e100;
export const MOST_FEATURES = 200;

export function checkNumber(value: number, name: string): void {
  if (typeof value === "number" && Math.abs(value) <= LARGEST) return;
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new HeldoverError("invalid-number", `${name} is ${shown}. Give a number within ±${LARGEST}.`);
}

export function checkCount(value: number, name: string, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new HeldoverError("invalid-number", `${name} is ${value}. Give a whole number from ${least} to ${most}.`);
}

export function checkVector(x: ArrayLike<number>, length: number, name = "x"): void {
  if (x?.length !== length) {
    throw new HeldoverError("wrong-length", `${name} has ${x?.length ?? "no"} numbers, where ${length} are needed.`);
  }
  for (let i = 0; i < length; i++) if (!isUsable(x[i])) checkNumber(x[i] as number, `${name}[${i}]`);
}

export function checkFilled(count: number): void {
  if (count === 0) throw new HeldoverError("no-evidence", "There are no observations yet. Add one first.");
}

const isUsable = (value: unknown): boolean => typeof value === "number" && Math.abs(value) <= LARGEST;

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
  if (found.kind !== kind) {
    throw new HeldoverError(
      "invalid-statistics",
      `This is not stored "${kind}" statistics. Give what toJSON() returned.`,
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
