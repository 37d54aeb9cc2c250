import type { Answer } from "../kernel/proposal.js";
import type { Approval, Effect, Entry } from "../ledger/results.js";
import { expected, FUNCTION } from "../options.js";
import { fields } from "../transcript/json.js";

/** A tool's input, result or error, which memory does not know. */
// biome-ignore lint/suspicious/noExplicitAny: lets a caller annotate it, or destructure it with no cast.
export type Untyped = any;

export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  /** The id that the model gave it. */
  readonly id?: string;
}

/** Something to rest on: the key of a fact or a decision, or an effect by its tool and its key. */
export type Support = string | { readonly tool: string; readonly key: unknown };

export interface RememberOptions {
  readonly key?: string;
  /** By default, `fact`. */
  readonly kind?: "fact" | "decision";
  readonly dependsOn?: readonly Support[];
  /** How long it holds. */
  readonly ttlMs?: number;
}

export interface RecordOptions {
  /** What the provider reported with the last reply, in its own shape or a framework's. It corrects the count of tokens. */
  readonly usage?: unknown;
  /** Names the run that these messages belong to, where one object serves several at once. */
  readonly run?: string;
}

export interface PrepareOptions extends RecordOptions {
  /** A system prompt that travels apart from the messages. It is only counted. */
  readonly system?: unknown;
  /** The provider keeps the history, as with `previous_response_id`. Only your messages and new notes come back. */
  readonly heldByProvider?: boolean;
}

/** One run of an agent inside a node of a graph. */
export interface GraphTask {
  readonly id: string;
  readonly node: string;
  /** The same for tasks that run side by side. Later rounds sort after earlier ones. */
  readonly round: string;
  /** It was given a conversation, and not only a prompt. */
  readonly hasHistory: boolean;
}

/** A tool as most APIs describe one, with the function that answers it. */
export interface ModelTool<Name extends string = string> {
  readonly name: Name;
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

export type RecallTool = ModelTool<"recall">;

/**
 * One agent's memory of one conversation. Messages may be OpenAI's, Anthropic's, Gemini's, the AI SDK's or LangChain's. Calls on
 * one object run one after another, and all its state is in the ledger: make a new one in any process to go on.
 */
export interface Memory {
  readonly conversation: string;
  readonly agent: string;
  /** As it was given. An adapter places its cache markers by it. */
  readonly keepTurns: number | undefined;
  /** The names of the tools in `effects`. */
  readonly effects: readonly string[];

  /**
   * Call it before each request. It stores the new messages, and returns what to send: the last request and what came
   * since, with the rules that bear on this step. Under pressure, stubs or a handoff take the place of what is older.
   * Pass the whole history, or what it last returned and what came since, or only a new prompt. Nothing passed in is
   * changed. If the ledger fails, `onError` is told and the request is not shortened.
   *
   * @example
   * const reply = await openai.chat.completions.create({ model, tools, messages: await memory.prepare(messages) });
   */
  prepare<Message>(messages: readonly Message[], options?: PrepareOptions): Promise<Message[]>;

  /**
   * Which of memory's own tools to offer with a list that `prepare` returned. None until something has left the
   * context, so that a short conversation does not pay for their definitions, and all three from then on. Pass
   * `heldByProvider` if you learn only after `prepare` that the provider keeps the history.
   *
   * @example
   * const messages = await memory.prepare(history);
   * const reply = await complete(messages, [...tools, ...memory.toolsFor(messages)]);
   */
  toolsFor(request: readonly unknown[], options?: Pick<PrepareOptions, "heldByProvider">): ModelTool[];

  /** Stores messages that no request follows, such as a run's last reply. Those that are stored already are skipped. */
  record(messages: readonly unknown[], options?: RecordOptions): Promise<void>;

  /** The context as it was last stored, without a system prompt. */
  messages<Message = unknown>(): Promise<Message[]>;

  /** Withdraws the last message since the handoff, with any rule in it, and returns it. What was done stays done. */
  pop<Message = unknown>(): Promise<Message | undefined>;

  /**
   * Runs a tool call unless a rule or a check forbids it, in which case it throws `denied` with words for the model.
   * A tool named in `effects` runs at most once for its key. `execute` is then given an idempotency key to pass on.
   * A call that has to wait for a person throws `quarantined`.
   *
   * @example
   * const output = await memory.run({ tool: "refund", input }, () => payments.refund(input)).catch(String);
   */
  run<Result>(
    call: ToolCall,
    execute: (effect: { readonly key?: string }) => Result | PromiseLike<Result>,
  ): Promise<Result>;

  /**
   * Runs each call that a person has approved or reaffirmed since, with exactly that input, and returns the effects.
   * Call it before `prepare`, which then tells the model how they ended. The adapters do. If the ledger cannot be
   * read, `onError` is told and nothing runs.
   *
   * @example
   * await memory.runApproved({ refund: (input, { key }) => payments.refund(input, key) });
   */
  runApproved(
    tools: Readonly<Record<string, (input: Untyped, effect: { readonly key: string }) => unknown>>,
  ): Promise<Effect[]>;

  /**
   * For an adapter: puts a call in the ledger without running it, and returns its approval if it has to wait. `form`
   * says why the framework's own approval form holds it back, which makes it wait even if no check or policy would.
   */
  ask(call: ToolCall, options?: { readonly form?: string }): Promise<Approval | undefined>;

  /**
   * For an adapter: passes on what the framework's form was told of a call with exactly this input. A yes settles only
   * what that form asked, unless it `overrules`: then it also answers for a check or a policy.
   */
  answer(call: ToolCall, answer: Answer & { readonly overrules?: boolean }): Promise<void>;

  /** Lets the model record a fact or a decision, with the results and facts that it rests on. */
  readonly recordTool: ModelTool<"record_fact">;

  /** Lets the model keep a note, which gets room before any other finding. */
  readonly noteTool: ModelTool<"keep_note">;

  /** Lets the model read a cleared result by its ref, list its findings, or search this conversation's archive. */
  readonly recallTool: RecallTool;

  /**
   * Commits a fact, which later handoffs carry. With a `key` it replaces the version that this object last read or
   * wrote, and throws `conflict` if there is a newer one.
   *
   * @example
   * await memory.remember("Ship to the Lyon depot", { key: "address" });
   */
  remember(text: string, options?: RememberOptions): Promise<void>;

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

  /** For an adapter: this memory if the task runs alone, and a new worker's if it is one of several side by side. */
  forTask(task: GraphTask): Promise<Memory>;

  /** The memory of the agent that the conversation was last handed to, or else this one. */
  current(): Promise<Memory>;

  /** Erases the conversation for every agent: its archive, rules, facts, effects' contents and checkpoints. */
  forget(): Promise<void>;
}

export const MEMORY = expected("what `createMemory` gives", (value) => FUNCTION.accepts(fields(value).prepare));
