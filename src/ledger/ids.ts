import { randomUUID } from "node:crypto";

let last = 0;

/** Sorts by time, which keeps new rows together on disk, and ends in 48 random bits. */
export function newId(): string {
  last = Math.max(last + 1, Date.now() * 1000);
  return `${last.toString(36)}${randomUUID().slice(-12)}`;
}
