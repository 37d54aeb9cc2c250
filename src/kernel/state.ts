import type { PrincipalKind } from "./principal.js";

/** The reserved branch that holds a project's grants and its own rules. */
export const PROJECT_BRANCH = "@project";

/** ISO 8601 in UTC with milliseconds, so that times compare as text. */
export type Time = string;

/** A salted hash. It stands for content in the chain, so that content can be erased and the chain still verifies. */
export type Digest = string;

export interface Head {
  /** Counts a branch's commits from 1. */
  readonly seq: number;
  readonly hash: string;
}

export const ENTRY_KINDS = ["rule", "decision", "fact", "task"] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

export const ENTRY_STATUSES = ["current", "superseded", "retracted", "expired", "suspect"] as const;
export type EntryStatus = (typeof ENTRY_STATUSES)[number];

export const EFFECT_STATES = [
  "pending",
  "held",
  "running",
  "done",
  "failed",
  "unknown",
  "cancelled",
  "needs-review",
  "compensated",
] as const;
export type EffectState = (typeof EFFECT_STATES)[number];

/** Entries and effects are on the same branch as what depends on them. Without a version, it is the current one. */
export type Dependency =
  { readonly entry: string; readonly version?: number } | { readonly effect: string } | { readonly grant: string };

/** What first went wrong, upstream or here. */
export interface Cause {
  /** `entry:ID`, `effect:ID`, `grant:ID` or `session:ID`. */
  readonly on: string;
  readonly what:
    | "retracted"
    | "replaced"
    | "expired"
    | "stale"
    | "erased"
    | "revoked"
    | "fenced"
    | "failed"
    | "cancelled"
    | "compensated"
    | "unknown";
}

/** What can lapse without a commit on this branch, gathered from everything upstream, so that one row tells. */
export interface Basis {
  readonly until?: Time;
  readonly grants?: readonly string[];
  readonly files?: true;
}

interface Tracked {
  readonly id: string;
  /** Orders a branch's entries and effects by when each first appeared. */
  readonly place: number;
  /** The commit that last changed it, and the one before that. */
  readonly seq: number;
  readonly previous?: number;
  readonly time: Time;
  /** `KIND:ID` of the principal that proposed it. */
  readonly by: string;
  readonly dependsOn: readonly Dependency[];
  readonly cause?: Cause;
}

export interface EntryFields extends Tracked {
  readonly kind: EntryKind;
  /** The `seq` of the commit that put it. A review or a migration keeps it. */
  readonly version: number;
  readonly status: EntryStatus;
  /** Whose words these are. */
  readonly author: PrincipalKind;
  readonly schema?: string;
  readonly until?: Time;
  readonly replacedBy?: string;
  /** The ref of the archived message that ended it. */
  readonly endedBy?: string;
}

export interface EntryRow extends EntryFields {
  readonly digest: Digest;
  readonly basis?: Basis;
  /** Why it was retracted or reaffirmed. */
  readonly reason?: Digest;
}

export interface EffectFields extends Tracked {
  readonly type: string;
  readonly state: EffectState;
  /** Seen in a transcript, or inherited by a fork: never dispatched. */
  readonly observed?: true;
  /** How its delivery ended. It outlasts `needs-review` and `compensated`. */
  readonly outcome?: "done" | "failed" | "unknown";
  readonly compensates?: string;
  readonly compensatedBy?: string;
}

/** Leases are outside the chain, so a row is never `running`. */
export interface EffectRow extends EffectFields {
  readonly digest: Digest;
  readonly basis?: Basis;
  /** The result or the error. */
  readonly ending?: Digest;
  /** Why its last review ended as it did. */
  readonly reason?: Digest;
  /** The grant that allowed it, which must still stand when it starts. */
  readonly grant?: string;
  /** Set when an agent or a tool scheduled it: it runs only while that session is the writer. */
  readonly writer?: { readonly session?: string; readonly epoch?: number };
}

export type EntryOrEffect = EntryRow | EffectRow;

/** Delivery so far, for an effect that has not ended. */
export interface Delivery {
  readonly attempts: number;
  /** When it may next be claimed: the end of its backoff, or of its lease. */
  readonly due: Time;
  /** Set from a claim until its worker reports. Past `due`, the outcome is unknown. */
  readonly lease?: string;
  /** Why the last attempt failed. */
  readonly error?: string;
}

/**
 * `write`: entries, observed effects, the archive and checkpoints. `effect`: schedule one. `deliver`: claim and complete.
 * `review`: review, restore and migrate. `speak`: act as another principal or author. `admin`: erase, prune, export and import.
 */
export type Right = "read" | "write" | "effect" | "deliver" | "review" | "handoff" | "grant" | "speak" | "admin";

/** Each is a whole name, or a prefix followed by `*`. Left out, it is `*`. */
export interface Scope {
  readonly branch?: string;
  /** An entry's id, or an effect's type. */
  readonly name?: string;
}

export interface GrantTerms {
  readonly id: string;
  /** `KIND:ID`. */
  readonly to: string;
  readonly rights: readonly Right[];
  readonly scope?: Scope;
  readonly until?: Time;
  /** The proposer's own grant that this one is delegated from. */
  readonly parent?: string;
}

export interface Grant extends GrantTerms {
  readonly by: string;
  readonly revoked?: true;
}

/** A branch is `open` to every agent until its first handoff. */
export type Writer =
  | { readonly phase: "open"; readonly epoch: number }
  | { readonly phase: "active"; readonly epoch: number; readonly session: string }
  | { readonly phase: "prepared"; readonly epoch: number; readonly session?: string; readonly to: string }
  | { readonly phase: "fenced"; readonly epoch: number; readonly to: string };

export interface Source extends Head {
  readonly branch: string;
}

export interface BranchState {
  readonly id: string;
  readonly head: Head;
  readonly time: Time;
  readonly writer: Writer;
  /** How many entries and effects it has ever had. */
  readonly size: number;
  readonly forkedFrom?: Source;
}

/** A branch, or as much of it as one decision needs. Grants are the project's. */
export interface State {
  readonly branch?: BranchState;
  readonly entries: ReadonlyMap<string, EntryRow>;
  readonly effects: ReadonlyMap<string, EffectRow>;
  readonly grants: ReadonlyMap<string, Grant>;
  readonly deliveries: ReadonlyMap<string, Delivery>;
}

/** What a commit installs: whole rows, so that replay is assignment and never runs a rule again. */
export interface Changes {
  readonly entries?: readonly EntryRow[];
  readonly effects?: readonly EffectRow[];
  readonly grants?: readonly Grant[];
  readonly writer?: Writer;
  /** Where a fork, a restore or a merge took its content from. */
  readonly source?: Source;
  readonly erased?: readonly Digest[];
}

/** `entry:ID`, `effect:ID` or `grant:ID`. */
export function keyOf(dependency: Dependency): string {
  if ("entry" in dependency) return `entry:${dependency.entry}`;
  return "effect" in dependency ? `effect:${dependency.effect}` : `grant:${dependency.grant}`;
}

/** All the content that a row stands for. */
export function digestsOf(row: EntryRow | EffectRow): Digest[] {
  return [row.digest, row.reason, "state" in row ? row.ending : undefined].filter((digest) => digest !== undefined);
}
