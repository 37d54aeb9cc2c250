import type { Principal } from "../kernel/principal.js";
import type { LedgerCalls } from "./calls.js";

/** What a store or an HTTP client implements. Everything else in `Ledger` is written once, on top of it. */
export interface LedgerCore extends LedgerCalls {
  readonly project: string;
  readonly principal: Principal;
  /** The whole project at one moment, as lines of JSON. */
  export(): AsyncIterable<string>;
  /** Loads an export into a project that is empty, all or nothing. */
  import(lines: AsyncIterable<string> | Iterable<string>): Promise<{ readonly rows: number }>;
  /** The same ledger, as another principal. It costs nothing, shares the connection and keeps `limitedTo`. */
  as(principal: Principal): LedgerCore;
  /** Closes the connection that all of this ledger's handles share. */
  close(): Promise<void>;
}

/** One project's authoritative state, seen by one principal. */
export interface Ledger extends LedgerCore {
  as(principal: Principal): Ledger;
}
