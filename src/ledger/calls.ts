import type { Disposition, Proposal, Receipt } from "../kernel/proposal.js";
import type { BranchState, EffectState, EntryKind, EntryStatus, Grant, Time } from "../kernel/state.js";
import type { Ref } from "../transcript/event.js";
import type { Claim, Commit, Effect, Entry, Forgotten, Graph, Impact, Outcome, Verification } from "./results.js";

export interface EntriesQuery {
  readonly branch: string;
  readonly ids?: readonly string[];
  readonly kinds?: readonly EntryKind[];
  /** By default `current`, or any status when `ids` is given. */
  readonly statuses?: readonly EntryStatus[];
  /** What was believed at this earlier `seq`. */
  readonly at?: number;
  /** The `place` of the last entry of the page before. */
  readonly after?: number;
  readonly limit?: number;
}

export interface EffectsQuery {
  readonly branch: string;
  readonly ids?: readonly string[];
  readonly states?: readonly EffectState[];
  readonly at?: number;
  readonly after?: number;
  readonly limit?: number;
}

export interface OutcomesQuery {
  /** By default, every branch that the principal may read. */
  readonly branch?: string;
  readonly id?: string;
  readonly dispositions?: readonly Disposition[];
  /** Only quarantined and deferred proposals that nothing has followed. */
  readonly waiting?: boolean;
  /** The newest so many. */
  readonly limit?: number;
}

export interface LogQuery {
  readonly branch: string;
  /** A `seq`. */
  readonly after?: number;
  /** By default 1,000. */
  readonly limit?: number;
  /** With nothing to return, wait up to this long for a commit. */
  readonly waitMs?: number;
}

export interface ClaimRequest {
  /** The types that this worker has handlers for. */
  readonly types: readonly string[];
  /** Those of them whose handler is idempotent or can look an outcome up. Others go to review when a lease runs out. */
  readonly recoverable?: readonly string[];
  readonly branch?: string;
  readonly id?: string;
  /** By default 30,000. */
  readonly leaseMs?: number;
}

export type Report =
  | { readonly outcome: "done"; readonly result?: unknown }
  /** It did not happen. With `retryInMs` it is pending again. */
  | { readonly outcome: "failed"; readonly error: string; readonly retryInMs?: number }
  /** It may have happened. With `retryInMs` it is left for a worker that can recover it; otherwise it goes to review. */
  | { readonly outcome: "unknown"; readonly error: string; readonly retryInMs?: number }
  /** Still at work: extends the lease. */
  | { readonly outcome: "running"; readonly leaseMs: number };

export type Completion = { readonly branch: string; readonly id: string; readonly lease: string } & Report;

export interface VerifyRequest {
  /** By default, every branch that the principal may read. */
  readonly branch?: string;
  /** Head hashes that were kept elsewhere, by branch. Each must be in its chain. */
  readonly heads?: Readonly<Record<string, string>>;
  /** Ed25519, in PEM. By default, that of the ledger's signing key. */
  readonly publicKey?: string;
  /** A receipt to check against the ledger. */
  readonly receipt?: Receipt;
}

export interface ForgetRequest {
  readonly branch: string;
  readonly entries?: readonly string[];
  readonly effects?: readonly string[];
  /** Archived events, and with them the entries and effects that cite them. */
  readonly refs?: readonly Ref[];
  /** All of the branch's content, events and checkpoints. */
  readonly everything?: boolean;
}

/** Each call takes one JSON object and returns JSON, so each is one route of a server. Lists run from old to new. */
export interface LedgerCalls {
  /** Every disposition is a receipt. Only a malformed proposal, or an id reused for other content, throws. */
  propose(proposal: Proposal): Promise<Receipt>;
  outcomes(query: OutcomesQuery): Promise<Outcome[]>;
  branches(query?: { readonly ids?: readonly string[] }): Promise<BranchState[]>;
  entries(query: EntriesQuery): Promise<Entry[]>;
  effects(query: EffectsQuery): Promise<Effect[]>;
  /** Those in force. Without the right to `grant`, a principal sees only its own. */
  grants(query?: { readonly to?: string }): Promise<Grant[]>;
  log(query: LogQuery): Promise<Commit[]>;
  /** Every state that an entry has been in. */
  history(query: { readonly branch: string; readonly entry: string }): Promise<Entry[]>;
  /** An entry or an effect, then all that it rests on, at the versions that it named. */
  why(query: { readonly branch: string; readonly entry?: string; readonly effect?: string }): Promise<Graph>;
  /** What retracting an entry would do. Changes nothing. */
  impact(query: { readonly branch: string; readonly entry: string }): Promise<Impact>;
  /**
   * Commits what has lapsed: expired entries, fallen grants and changed files. Null when nothing has.
   * `files` gives each path's SHA-256 (null: it is gone) to a ledger that cannot read them itself.
   */
  refresh(request: {
    readonly branch: string;
    readonly files?: Readonly<Record<string, string | null>>;
  }): Promise<Receipt | null>;
  /** Leases one effect that is due, once its authority and dependencies are judged again. Null when there is none. */
  claim(request: ClaimRequest): Promise<Claim | null>;
  /** Reports on a claim. Safe to repeat. Throws `lease-lost` when another worker or a review has taken over. */
  complete(completion: Completion): Promise<Effect>;
  verify(request?: VerifyRequest): Promise<Verification>;
  /** Erases content for good, here and in the forks that copied it. The chain still verifies. */
  forget(request: ForgetRequest): Promise<Forgotten>;
  /** Drops the detail of outcomes older than `before`. Their ids stay used. */
  pruneOutcomes(request: { readonly before: Time }): Promise<{ readonly pruned: number }>;
}
