import type { TraceEvent } from "../audit/trace-event.js";
import { HeldoverError } from "../error.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Help } from "../record/help.js";
import { digest } from "../transcript/digest.js";
import { isFields } from "../transcript/json.js";

/** A tool that acts on the outside world. Its input is whatever the tool takes, which memory does not know. */
// biome-ignore lint/suspicious/noExplicitAny: lets a caller annotate the input, or destructure it with no cast.
export interface EffectOptions<Input = any> {
  /** Two calls with the same key are the same action. By default the key is the whole input. */
  key?(input: Input): unknown;
  /** Running it twice does no harm, so a call whose outcome was lost in a crash may simply run again. */
  readonly idempotent?: boolean;
  /** Finds the result of a call whose outcome was lost in a crash. Undefined means that it did not happen. */
  lookup?(input: Input): unknown;
}

/** A limit on tool calls that holds whatever the model remembers. */
export interface ToolCheck {
  /** What the model is told when a call is refused. */
  readonly rule: string;
  readonly tool?: string;
  /** A CEL expression over `tool` and `input`. The call is refused when it is true. */
  readonly when?: string;
}

export interface MemoryOptions {
  readonly ledger: Ledger;
  /** Rules, recall, effects and erasure never cross from one conversation to another. It names a branch of the ledger. */
  readonly conversation: string;
  /** Each agent of a conversation has its own messages, and shares the rest. By default `main`. */
  readonly agent?: string;
  /** The most tokens that a request's messages may take. At this threshold a handoff is made. By default 32,000. */
  readonly budget?: number;
  /** The size of a handoff. By default 3,000 tokens, or a quarter of a smaller budget. It grows if the rules need it. */
  readonly handoffBudget?: number;
  /** How many model calls see a large result before a stub takes its place. By default 1. */
  readonly keepTurns?: number;
  /** A result of up to this many tokens is never cleared. By default 200. */
  readonly smallResult?: number;
  /** Tools whose results are never cleared. */
  readonly keepTools?: readonly string[];
  /** Tools that act on the outside world, by name. A call that is issued again gets the stored result. */
  readonly effects?: Readonly<Record<string, EffectOptions>>;
  readonly checks?: readonly ToolCheck[];
  /** A model that may point at rules and observations before each handoff: see `modelHelp` in `heldover/ai-sdk`. */
  readonly help?: Help;
  /** By default, o200k_base. */
  countTokens?(text: string): number;
  onTrace?(event: TraceEvent): void;
  /** Puts masked text in trace events and spans. */
  readonly traceText?: boolean;
  /** Told of each failure that memory went on without. By default, a process warning. Throw to stop the run. */
  onError?(error: unknown): void;
}

type Optional = "help" | "onTrace" | "traceText";

export interface Settings extends Required<Omit<MemoryOptions, Optional>>, Pick<MemoryOptions, Optional> {
  /** Names this agent's events in refs, and its turn as the conversation's writer. */
  readonly session: string;
}

export const DEFAULT_AGENT = "main";

/** Room for a short handoff and one exchange. */
const SMALLEST_BUDGET = 500;
const SMALLEST_HANDOFF = 180;

export const sessionOf = (conversation: string, agent: string): string => digest(JSON.stringify([conversation, agent]));

function requireName(option: string, value: unknown, why: string): void {
  if (typeof value === "string" && /^[^@*\s\p{Cc}\p{Cs}][^*\p{Cc}\p{Cs}]{0,199}$/u.test(value)) return;
  const form = "up to 200 characters, without * or a leading @";
  throw new HeldoverError(
    "bad-option",
    `createMemory needs \`${option}\`, ${why}: ${form}. It got ${JSON.stringify(value)}.`,
  );
}

function requireCount(option: string, value: unknown, least: number): void {
  if (value === undefined || (typeof value === "number" && value >= least)) return;
  throw new HeldoverError(
    "bad-option",
    `createMemory's \`${option}\` must be a number, at least ${least}. It got ${String(value)}.`,
  );
}

/** Checks the options, and fills in all defaults but the token counter, which takes a while to load. */
export function settingsOf(options: MemoryOptions): Omit<Settings, "countTokens"> {
  if (!options?.ledger?.checkpoints)
    throw new HeldoverError("bad-option", "createMemory needs `ledger`: pass what `await openLedger(path)` gives.");
  const { conversation, agent = DEFAULT_AGENT, budget = 32_000, keepTurns = 1, smallResult = 200 } = options;
  requireName("conversation", conversation, "an id that keeps one user's memory apart from another's");
  requireName("agent", agent, "the agent's name");
  requireCount("budget", budget, SMALLEST_BUDGET);
  requireCount("handoffBudget", options.handoffBudget, SMALLEST_HANDOFF);
  requireCount("keepTurns", keepTurns, 1);
  requireCount("smallResult", smallResult, 0);
  for (const [tool, effect] of Object.entries(options.effects ?? {})) {
    if (isFields(effect as unknown) && ["function", "undefined"].includes(typeof effect.key)) continue;
    throw new HeldoverError(
      "bad-option",
      `createMemory's \`effects.${tool}\` must be an object, such as { key: (input) => input.order }.`,
    );
  }
  return {
    ...options,
    agent,
    session: sessionOf(conversation, agent),
    budget,
    handoffBudget: options.handoffBudget ?? Math.min(3000, Math.max(SMALLEST_HANDOFF, Math.floor(budget / 4))),
    keepTurns,
    smallResult,
    keepTools: options.keepTools ?? [],
    effects: options.effects ?? {},
    checks: options.checks ?? [],
    onError: options.onError ?? ((error) => process.emitWarning(String(error), "HeldoverWarning")),
  };
}
