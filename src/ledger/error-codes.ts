import { HeldoverError } from "../error.js";

export function hasCode(error: unknown, ...codes: string[]): error is HeldoverError {
  return error instanceof HeldoverError && codes.includes(error.code);
}

/** The database or the server is busy or away, so the same call may succeed later. */
export function isPassing(error: unknown): error is HeldoverError {
  return hasCode(error, "ledger-busy", "ledger-unavailable");
}
