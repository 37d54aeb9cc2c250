import type { Entry } from "../ledger/data.js";
import { expected, FUNCTION } from "../options.js";
import { fields } from "../transcript/json.js";

/** A tool as most APIs describe one, with the function that answers it. */
export interface RecallTool {
  readonly name: "recall";
  readonly description: string;
  /** JSON Schema. */
  readonly parameters: {
    readonly type: "object";
    readonly properties: Record<string, object>;
    readonly required: string[];
    readonly additionalProperties: false;
  };
  execute(input: unknown): Promise<string>;
}

/**
 * One agent's memory of one conversation. Messages may be OpenAI's, Anthropic's, the AI SDK's or LangChain's. Calls on
 * one object run one after another, and all its state is in the ledger: make a new one in any process to go on.
 */
export interface Memory {
  readonly conversation: string;
  readonly agent: string;

  /**
   * Call it before each request. It stores the new messages, and returns what to send: within the budget, with large
   * old results as stubs, the rules that bear on this step, and a handoff in place of older messages. Pass the whole
   * history, or what it last returned and what came since, or only a new prompt. Nothing passed in is changed.
   *
   * A `system` prompt that travels apart from the messages is only counted. If the ledger fails, `onError` is told and
   * the messages come back as they were.
   *
   * @example
   * const reply = await openai.chat.completions.create({ model, tools, messages: await memory.prepare(messages) });
   */
  prepare<Message>(messages: readonly Message[], options?: { readonly system?: unknown }): Promise<Message[]>;

  /** Stores messages that no request follows, such as a run's last reply. Those that are stored already are skipped. */
  record(messages: readonly unknown[]): Promise<void>;

  /** The context as it was last stored, without a system prompt. */
  messages<Message = unknown>(): Promise<Message[]>;

  /** Withdraws the last message since the handoff, with any rule in it, and returns it. What was done stays done. */
  pop<Message = unknown>(): Promise<Message | undefined>;

  /**
   * Runs a tool call unless a rule or a check forbids it, in which case it throws `denied` with words for the model.
   * A tool named in `effects` runs at most once for its key. `execute` is then given an idempotency key to pass on.
   *
   * @example
   * const output = await memory.run({ tool: "refund", input }, () => payments.refund(input)).catch(String);
   */
  run<Result>(
    call: { readonly tool: string; readonly input: unknown },
    execute: (effect: { readonly key?: string }) => Result | PromiseLike<Result>,
  ): Promise<Result>;

  /** Lets the model read a cleared result by its ref, or search this conversation's archive. */
  readonly recallTool: RecallTool;

  /**
   * Commits a fact, which later handoffs carry. With a `key` it replaces the version that this object last read or
   * wrote, and throws `conflict` if there is a newer one.
   *
   * @example
   * await memory.remember("Ship to the Lyon depot", { key: "address" });
   */
  remember(text: string, options?: { readonly key?: string }): Promise<void>;

  /** The conversation's current facts. An entry's `id` is its key. */
  facts(): Promise<Entry[]>;

  /** Puts a handoff in place of the older messages now, and returns its text. `for` names the task to favour. */
  handoff(options?: { readonly for?: string }): Promise<string>;

  /**
   * Gives the conversation to another agent, whose context starts with a handoff. From then on the kernel refuses
   * every other agent's effects and facts, in any process.
   *
   * @example
   * const billing = await triage.handOver("billing", { for: "refund order 4417" });
   */
  handOver(agent: string, options?: { readonly for?: string }): Promise<Memory>;

  /** The memory of the agent that the conversation was last handed to, or else this one. */
  current(): Promise<Memory>;

  /** Erases the conversation for every agent: its archive, rules, facts, effects' contents and checkpoints. */
  forget(): Promise<void>;
}

export const MEMORY = expected("what `createMemory` gives", (value) => FUNCTION.accepts(fields(value).prepare));
