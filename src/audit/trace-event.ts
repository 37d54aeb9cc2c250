import type { Receipt } from "../kernel/proposal.js";
import type { Ref } from "../transcript/event.js";

export const TRACE_VERSION = 1;

/** What a context holds, in tokens. The last three are the memory tiers. */
export interface TierTokens {
  /** The caller's own system prompt. */
  readonly system: number;
  /** The messages of the current sub-task. */
  readonly scratchpad: number;
  /** The handoff that stands for older messages. */
  readonly episodic: number;
  /** Rules retrieved for this step. */
  readonly anchor: number;
}

/** One piece of a context. A piece is known by its ref and kind together: a rule shares the ref of its message. */
export interface TraceItem {
  readonly ref: Ref;
  /** A `stub` stands for a cleared result. A `rule` is in the context through the anchor or a handoff. */
  readonly kind: "system" | "human" | "agent" | "call" | "result" | "stub" | "rule" | "handoff";
  readonly tokens: number;
  /** With `call`, `result` and `stub`: the tool's name. */
  readonly tool?: string;
  /** Masked, and present only when the caller asked for text. */
  readonly text?: string;
}

export const itemKey = ({ kind, ref }: Pick<TraceItem, "kind" | "ref">): string => `${kind} ${ref}`;

interface Traced {
  readonly trace: typeof TRACE_VERSION;
  /** ISO 8601. */
  readonly time: string;
  readonly conversation: string;
  /** Each agent has a context of its own. */
  readonly agent: string;
}

interface ContextChange extends Traced {
  /** How many model calls this agent's context has been prepared for. */
  readonly step: number;
  /** The context was read back from the ledger. `entered` is then all of it, and anything else has gone. */
  readonly snapshot?: true;
  /** The context after this event. */
  readonly tokens: TierTokens;
  /** What came into this agent's context since its previous event. */
  readonly entered: readonly TraceItem[];
  /** What went out of it since then. */
  readonly left: readonly Pick<TraceItem, "ref" | "kind">[];
}

/** A request is about to go to the model. */
export interface ModelCallTrace extends ContextChange {
  readonly kind: "model-call";
}

/** Tool output gave way to stubs. */
export interface ClearingTrace extends ContextChange {
  readonly kind: "clearing";
}

/** Older messages gave way to a handoff, or another agent took over. */
export interface HandoffTrace extends ContextChange {
  readonly kind: "handoff";
  /** `restart`: a call was left with no result. `stale`: the last handoff quoted what has since been withdrawn. */
  readonly reason: "threshold" | "demand" | "agent" | "restart" | "stale";
  /** With `agent`: who takes over from `agent`. `entered` and `left` then turn the giver's context into the taker's. */
  readonly to?: string;
  /** The refs that the handoff cites: what left the context as a message and lives on in the handoff. */
  readonly carried: readonly Ref[];
  /** How many rules in force did not fit. */
  readonly missingRules: number;
}

/** An agent asked the ledger to change what is true. */
export interface ProposalTrace extends Traced {
  readonly kind: "proposal";
  readonly proposal: string;
  /** As on its receipt. */
  readonly disposition: Receipt["disposition"];
  readonly code?: string;
  /** The branch's position that the agent had last read, and the position when the proposal was decided. */
  readonly seen: number;
  readonly head: number;
  readonly changes: readonly {
    /** What is changed. It is the same for two proposals that set the same thing. */
    readonly key: string;
    /** The value that this replaces, if any: the position at which it was set, and by which agent. */
    readonly replaces?: { readonly at: number; readonly by?: string };
    /** Masked, and present only when the caller asked for text. */
    readonly text?: string;
  }[];
}

/**
 * One step of the library's trace. Written one to a line, these make a file that `heldover trace` reads.
 *
 * @example
 * const write = (event: TraceEvent) => appendFileSync("trace.jsonl", `${JSON.stringify(event)}\n`);
 */
export type TraceEvent = ModelCallTrace | ClearingTrace | HandoffTrace | ProposalTrace;
