import type { Ref } from "../transcript/event.js";
import type { PrincipalKind } from "./principal.js";
import type { Dependency, Digest, EffectState, EntryKind, EntryStatus, GrantTerms, Head, Time } from "./state.js";

/** Something that the ledger can check before it takes an agent's word. */
export type Evidence =
  /** Words that stand in an archived tool result or human message. */
  | { readonly kind: "quote"; readonly ref: Ref; readonly quote: string }
  /** The entry goes stale when the file's bytes no longer have this SHA-256, in hex. */
  | { readonly kind: "file"; readonly path: string; readonly sha256: string }
  | { readonly kind: "verifier"; readonly name: string; readonly input?: unknown }
  /** A current entry that this one also depends on, and so falls with. */
  | { readonly kind: "entry"; readonly id: string };

export interface EntryContent {
  readonly text: string;
  /** Any JSON. */
  readonly data?: unknown;
  /** The events that it came from. */
  readonly refs?: readonly Ref[];
  /** Where else it came from: a URL, a system, a document. */
  readonly source?: string;
  readonly evidence?: readonly Evidence[];
}

export interface Put extends EntryContent {
  readonly op: "put";
  readonly id: string;
  readonly kind: EntryKind;
  /** Whose words these are, when not the proposer's. It takes the right to `speak`. */
  readonly author?: PrincipalKind;
  readonly dependsOn?: readonly Dependency[];
  /** Names one of the application's entry schemas, which `data` must fit. */
  readonly schema?: string;
  readonly until?: Time;
  /** The version that this one replaces. Without it the id must be new, unless the proposal expects an exact head. */
  readonly replaces?: number;
  /** Skip this operation if an entry has the id, even one that has ended, or if its text was erased. */
  readonly ifAbsent?: boolean;
  /** Puts it even if the version that it `replaces` was retracted. It takes the right to `review`. */
  readonly revives?: boolean;
}

/** Something to do to the outside world. */
export interface Intent {
  /** Chooses the handler. */
  readonly type: string;
  /** Any JSON. Stored exactly as given: never masked, indexed or printed. */
  readonly payload?: unknown;
  /** What it does, for people. */
  readonly text?: string;
}

/** The tool call behind an effect that was made in an agent's loop. */
export interface EffectCall {
  readonly agent: string;
  /** The id that the model gave the call. */
  readonly id?: string;
  /** Only the framework's own approval form held it back, so an answer given there is enough. */
  readonly heldByForm?: boolean;
}

/** A person's answer to an effect that waited for approval. */
export interface Answer {
  readonly approved: boolean;
  /** Their name, which only the operator may give. By default, the principal's id. */
  readonly by?: string;
  readonly reason?: string;
}

/** An answer, as the effect keeps it. */
export interface Answered extends Answer {
  readonly by: string;
  readonly time: Time;
  /** Why a person was asked. */
  readonly asked?: string;
}

export interface Schedule extends Intent {
  readonly op: "schedule";
  /** Binds at most once on its branch, and is the idempotency key of every delivery. */
  readonly id: string;
  /** It waits for the effects among these to be done. */
  readonly dependsOn?: readonly Dependency[];
  readonly compensation?: Intent;
  readonly refs?: readonly Ref[];
  readonly call?: EffectCall;
  /** Why a person must approve it first. The proposal then waits in quarantine. */
  readonly ask?: string;
  /** Answers the waiting proposal that this one follows. A refused effect is kept as cancelled. It takes `review`. */
  readonly answer?: Answer;
}

/** Something that was already done outside the ledger. Observing its id again updates it. */
export interface Observe {
  readonly op: "observe";
  readonly id: string;
  readonly type: string;
  readonly text: string;
  readonly state: "done" | "failed" | "unknown";
  readonly dependsOn?: readonly Dependency[];
  readonly refs?: readonly Ref[];
}

export type Review =
  /** `reaffirm` makes a suspect entry current on what now stands. `cancel` retracts it. */
  | { readonly op: "review"; readonly entry: string; readonly verdict: "reaffirm" | "cancel"; readonly reason?: string }
  /**
   * `reaffirm` lets it run on what now stands. `cancel`: it never will. `accept`: what was done stands. `compensate` undoes
   * it. `retry` runs a failed one again as it was, and takes only the right to schedule it.
   */
  | {
      readonly op: "review";
      readonly effect: string;
      readonly verdict: "reaffirm" | "cancel" | "accept" | "compensate" | "retry";
      readonly reason?: string;
      /** For an effect that was scheduled without one. */
      readonly compensation?: Intent;
    };

export type WriterStep =
  | { readonly op: "writer"; readonly step: "prepare" | "retarget"; readonly to: string }
  | { readonly op: "writer"; readonly step: "abort" | "fence" | "activate" };

export type Operation =
  | Put
  /** A retracted id is not put again, unless it is erased. With `replacedBy`, the entry is superseded by that one. */
  | {
      readonly op: "retract";
      readonly id: string;
      readonly version?: number;
      readonly reason?: string;
      readonly replacedBy?: string;
      /** The archived message that ended it. */
      readonly endedBy?: Ref;
    }
  /** The same entry holds until another time, and so does all that rests on it. */
  | { readonly op: "renew"; readonly id: string; readonly version: number; readonly until: Time }
  /** The same meaning in another shape: its author and its dependents stay as they are. */
  | {
      readonly op: "migrate";
      readonly id: string;
      readonly version: number;
      readonly schema: string;
      readonly data: unknown;
    }
  /** Takes entries (by default, all that were current) from an old head. From another branch, it is a merge. */
  | { readonly op: "restore"; readonly branch?: string; readonly at?: number; readonly ids?: readonly string[] }
  /** Starts a new branch with another's entries, and its effects as observed ones. */
  | { readonly op: "fork"; readonly branch: string; readonly at?: number }
  | Schedule
  | Observe
  | Review
  | ({ readonly op: "grant" } & GrantTerms)
  | { readonly op: "revoke"; readonly id: string }
  | WriterStep;

/** What only the ledger proposes, once it has seen it for itself. */
export type Upkeep =
  /** `stale` is the version of an entry whose file has changed. */
  | { readonly op: "lapse"; readonly key: string; readonly stale?: number }
  | {
      readonly op: "settle";
      readonly id: string;
      readonly lease: string;
      readonly outcome: "done" | "failed" | "unknown";
      readonly result?: unknown;
      readonly error?: string;
    }
  | { readonly op: "erase"; readonly keys: readonly string[]; readonly digests: readonly Digest[] };

export interface Proposal<Op = Operation> {
  /** Has one outcome for good, for this principal on this branch. Send it again to learn that outcome. */
  readonly id: string;
  readonly branch: string;
  /** Left out: the current head, and the branch is created if need be. */
  readonly expect?: {
    /** The exact head's hash, or null to create the branch. */
    readonly head?: string | null;
    /** Entries that must still be current at these versions. Null: the id must be unused. */
    readonly versions?: Readonly<Record<string, number | null>>;
  };
  readonly operations: readonly Op[];
  /** The deferred or quarantined proposal that this one tries again, approves or, with no operations, dismisses. */
  readonly follows?: { readonly id: string; readonly by?: string };
}

export const DISPOSITIONS = ["commit", "reject", "quarantine", "defer"] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

/** In the order in which they decide. */
export const CHECKS = [
  "branch",
  "id",
  "head",
  "writer",
  "evidence",
  "effect-ids",
  "freshness",
  "authority",
  "policy",
  "well-formed",
] as const;

export type ProposalCheck = (typeof CHECKS)[number];

export interface Receipt {
  readonly id: string;
  readonly branch: string;
  /** `KIND:ID` of the proposer. */
  readonly by: string;
  readonly time: Time;
  readonly disposition: Disposition;
  /** Unless it committed: the check that decided, a code for programs, and a reason for people. */
  readonly check?: ProposalCheck;
  readonly code?: string;
  readonly reason?: string;
  /** The branch's head after the decision. */
  readonly head: Head | null;
  /** What it changed, with everything downstream. */
  readonly entries: readonly { readonly id: string; readonly version: number; readonly status: EntryStatus }[];
  readonly effects: readonly { readonly id: string; readonly state: EffectState }[];
  /** Ed25519, in base64, when the ledger has a signing key. */
  readonly signature?: string;
}
