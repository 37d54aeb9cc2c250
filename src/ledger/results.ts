import type { Answered, EffectCall, EntryContent, Intent, Proposal, Receipt } from "../kernel/proposal.js";
import type { EffectFields, EntryFields, Grant, Head, Source, Time, Writer } from "../kernel/state.js";
import type { Ref } from "../transcript/event.js";

/** An authoritative rule, decision, fact or task. Its text and data are masked. */
export interface Entry extends EntryFields, EntryContent {
  /** Why it was retracted or reaffirmed. */
  readonly reason?: string;
  /** Its content is gone for good, and `text` is empty. */
  readonly erased?: true;
}

/** Something done, or to be done, to the outside world. */
export interface Effect extends EffectFields, Intent {
  readonly branch: string;
  readonly refs?: readonly Ref[];
  readonly compensation?: Intent;
  /** The tool call that it was made for. */
  readonly call?: EffectCall;
  /** Who approved or refused it, when and why. */
  readonly approval?: Answered;
  /** When its delivery ended. */
  readonly ended?: Time;
  /** What its handler returned, exactly. */
  readonly result?: unknown;
  readonly error?: string;
  /** Why its last review ended as it did. */
  readonly reason?: string;
  /** Until it ends: how many times it was claimed, and when it may next be. */
  readonly attempts?: number;
  readonly due?: Time;
  readonly erased?: true;
}

/** One link of a branch's chain, with the rows that it installed. */
export interface Commit extends Head {
  readonly branch: string;
  readonly parent: string | null;
  readonly time: Time;
  readonly by: string;
  /** The proposal's id. */
  readonly proposal: string;
  readonly follows?: Proposal["follows"];
  /** The names of its operations, each once. */
  readonly operations: readonly string[];
  readonly entries: readonly Entry[];
  readonly effects: readonly Effect[];
  readonly grants: readonly Grant[];
  readonly writer?: Writer;
  readonly source?: Source;
  readonly signature?: string;
}

/** What became of a proposal. */
export interface Outcome {
  readonly receipt: Receipt;
  /** Kept while it is quarantined or deferred, and nothing has followed it. */
  readonly proposal?: Proposal;
}

/** An entry that something rests on, directly or through others. */
export interface Ground {
  /** The version that was relied on. */
  readonly reliedOn: Entry;
  /** Set once that version no longer stands. */
  readonly change?: {
    readonly what: "replaced" | "retracted" | "expired" | "suspect";
    readonly time: Time;
    /** `KIND:ID` of whoever replaced or retracted it. */
    readonly by?: string;
    readonly reason?: string;
    /** The entry as it is now. */
    readonly now: Entry;
  };
}

/** An effect that waits for a person's yes or no. */
export interface Approval {
  readonly branch: string;
  /** Its proposal's id, which stands for exactly this input. */
  readonly id: string;
  /** The id that the effect will have. */
  readonly effect: string;
  /** The effect's type: in an agent's loop, the tool. */
  readonly type: string;
  readonly text?: string;
  /** Its payload, with credentials masked. */
  readonly input?: unknown;
  /** Why a person is asked: the check's rule, or the policy's reason. */
  readonly asked: string;
  /** `KIND:ID` of the proposer. */
  readonly from: string;
  readonly time: Time;
  readonly call?: EffectCall;
  readonly grounds: readonly Ground[];
  /** One of its grounds has changed. If it is approved, it is held until someone reaffirms it. */
  readonly held: boolean;
}

/** Part of the dependency graph. The edges are each item's `dependsOn`. */
export interface Graph {
  readonly entries: readonly Entry[];
  readonly effects: readonly Effect[];
  readonly grants: readonly Grant[];
}

/** What a retraction does, or would do. Each item is shown as it is afterwards. */
export interface Impact {
  readonly suspect: readonly Entry[];
  readonly held: readonly Effect[];
  /** Finished or running effects that rested on it. */
  readonly needsReview: readonly Effect[];
  /** Pending effects that did not, and may go on. */
  readonly unaffected: readonly Effect[];
}

/** The right to deliver one effect until its `due` time. */
export interface Claim {
  readonly effect: Effect;
  readonly lease: string;
  /** An earlier attempt may have got through. */
  readonly uncertain: boolean;
}

export type Level = "well-formed" | "signed" | "replayed" | "anchored";

export interface Verification {
  /** No problem was found. */
  readonly ok: boolean;
  /** `signed` needs a key, and `anchored` a head hash that was kept elsewhere. */
  readonly reached: readonly Level[];
  readonly branches: readonly { readonly id: string; readonly head: Head }[];
  readonly problems: readonly { readonly level: Level; readonly branch: string; readonly message: string }[];
}

export interface Forgotten {
  readonly entries: number;
  readonly effects: number;
  readonly proposals: number;
  /** Archived events and checkpoints. */
  readonly records: number;
  /** Archived events that the erased entries cited, and that still hold their words. */
  readonly stillArchived: readonly Ref[];
}
