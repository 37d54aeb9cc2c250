import { HeldoverError } from "../error.js";

/** The database or the server is busy or away, so the same call may succeed later. */
export function isPassing(error: unknown): error is HeldoverError {
  return error instanceof HeldoverError && (error.code === "ledger-busy" || error.code === "ledger-unavailable");
}
