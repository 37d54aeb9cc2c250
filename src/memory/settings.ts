import type { TraceEvent } from "../audit/trace-event.js";
import type { ExactCheckSpec } from "../guard/exact.js";
import type { Ledger } from "../ledger/ledger.js";
import {
  atLeast,
  checkArgument,
  checkOptions,
  expected,
  FLAG,
  FUNCTION,
  LIST,
  OBJECT,
  required,
  TEXT,
} from "../options.js";
import type { Help } from "../record/help.js";
import { digest } from "../transcript/digest.js";
import { fields } from "../transcript/json.js";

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
  /** Limits on tool calls, which hold whatever the model remembers. */
  readonly checks?: readonly Omit<ExactCheckSpec, "action">[];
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
  /** Names this agent's events in refs. */
  readonly session: string;
}

/** The settings before the default token counter has loaded, which takes a while. */
export type EarlySettings = Omit<Settings, "countTokens"> & Pick<MemoryOptions, "countTokens">;

/** Room for a short handoff and one exchange. */
const SMALLEST_BUDGET = 500;
const SMALLEST_HANDOFF = 180;

export const LEDGER = expected("what `await openLedger(path)` gives", (value) => "checkpoints" in fields(value));

/** Of a conversation or an agent. Each becomes part of a name in the ledger, where * and a leading @ are taken. */
export const NAME = expected(
  "a string of 1 to 200 characters, without * or a leading @",
  (value) => typeof value === "string" && /^[^@*\s\p{Cc}\p{Cs}][^*\p{Cc}\p{Cs}]{0,199}$/u.test(value),
);

const OPTIONS = {
  ledger: required(LEDGER),
  conversation: required(NAME),
  agent: NAME,
  budget: atLeast(SMALLEST_BUDGET),
  handoffBudget: atLeast(SMALLEST_HANDOFF),
  keepTurns: atLeast(1),
  smallResult: atLeast(0),
  keepTools: expected("an array of tools' names", (value) => Array.isArray(value) && value.every(TEXT.accepts)),
  effects: OBJECT,
  checks: LIST,
  help: expected("what `modelHelp(model)` gives", (value) => FUNCTION.accepts(fields(value).find)),
  countTokens: FUNCTION,
  onTrace: FUNCTION,
  traceText: FLAG,
  onError: FUNCTION,
};

/** Checks the options that `owner` was given, and fills in the defaults. */
export function settingsOf(options: MemoryOptions, owner = "createMemory"): EarlySettings {
  checkOptions(owner, options, OPTIONS);
  const { conversation, agent = "main", budget = 32_000, keepTurns = 1, smallResult = 200, effects = {} } = options;
  // A provider's own counter is often asynchronous, and every comparison with a promise is false.
  if (options.countTokens) checkArgument("What `countTokens` returns", options.countTokens("a"), atLeast(0));
  for (const [tool, effect] of Object.entries(effects))
    checkOptions(`effects.${tool}`, effect, { key: FUNCTION, idempotent: FLAG, lookup: FUNCTION });
  return {
    ...options,
    agent,
    session: digest(JSON.stringify([conversation, agent])),
    budget,
    handoffBudget: options.handoffBudget ?? Math.min(3000, Math.max(SMALLEST_HANDOFF, Math.floor(budget / 4))),
    keepTurns,
    smallResult,
    keepTools: options.keepTools ?? [],
    effects,
    checks: options.checks ?? [],
    onError: options.onError ?? ((error) => process.emitWarning(String(error), "HeldoverWarning")),
  };
}
