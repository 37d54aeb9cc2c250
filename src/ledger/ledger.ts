import type { Principal } from "../kernel/principal.js";
import type { Receipt } from "../kernel/proposal.js";
import type { Grant, GrantTerms } from "../kernel/state.js";
import type { Archive } from "./archive/archive.js";
import type { Branch } from "./branch.js";
import type { LedgerCalls } from "./calls.js";
import type { Checkpoints } from "./checkpoints/checkpoints.js";
import type { DispatchOptions, Handler } from "./dispatch.js";

/** What a store or an HTTP client implements. The rest of `Ledger`, and the check of each argument, is written once on top. */
export interface LedgerCore extends LedgerCalls {
  readonly project: string;
  readonly principal: Principal;
  readonly archive: Archive;
  /** Where memory and the adapters keep a framework's state. */
  readonly checkpoints: Checkpoints;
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
  /** A branch comes to exist with its first commit. */
  branch(id: string): Branch;
  grant(
    terms: Omit<GrantTerms, "id" | "until"> & { readonly id?: string; readonly until?: Date | string },
  ): Promise<Grant>;
  /** Takes down the grants delegated from it too, and holds the effects that relied on any of them. */
  revoke(grant: Grant | string): Promise<Receipt>;
  /** Delivers the effects that are due, each to the handler for its type. Returns how many attempts it made. */
  dispatch(handlers: Readonly<Record<string, Handler | Handler["run"]>>, options?: DispatchOptions): Promise<number>;
}
