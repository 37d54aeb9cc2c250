import { type AgentInputItem, type CallModelInputFilter, handoff, type Session, type Tool, tool } from "@openai/agents";
import { HeldoverError } from "../error.js";
import { MEMORY, type Memory } from "../memory/memory.js";
import { roleOf } from "../memory/message.js";
import { checkArgument } from "../options.js";

/** Memory in the terms of the OpenAI Agents SDK. Like a session, it serves one run at a time. */
export interface AgentsMemory {
  /** For `run`: the session, and the filter that keeps each request within budget. */
  readonly runOptions: { readonly session: Session; readonly callModelInputFilter: CallModelInputFilter };
  /** The SDK's `tool`, behind the guard. One that is named in `effects` runs once for its key. */
  readonly tool: typeof tool;
  /** The SDK's `handoff`, through the kernel: the taker starts from a handoff, and the giver can write no more. */
  readonly handoff: typeof handoff;
  /** Add it to each agent's tools. */
  readonly recall: Tool;
}

/**
 * Joins a memory to the OpenAI Agents SDK.
 *
 * @example
 * const { tool, recall, runOptions } = withMemory(memory);
 * const agent = new Agent({ name: "support", tools: [recall, tool({ name: "refund", description, parameters, execute })] });
 * await run(agent, "Refund order 4417", { ...runOptions, maxTurns: 1000 });
 */
export function withMemory(memory: Memory): AgentsMemory {
  checkArgument("withMemory's argument", memory, MEMORY);
  let active = memory;
  let starting = true;

  async function begin(): Promise<Memory> {
    starting = true;
    active = await memory.current();
    return active;
  }

  // The SDK adds a run's items only when it ends, so the session reads what the filter has stored at each step.
  const session: Session = {
    getSessionId: async () => memory.conversation,
    async getItems(limit) {
      const items = await (await begin()).messages<AgentInputItem>();
      return limit === undefined ? items : items.slice(Math.max(0, items.length - limit));
    },
    addItems: (items) => active.record(items),
    replaceHistoryWithCompaction: (items) => active.record(items),
    popItem: async () => (await begin()).pop(),
    clearSession: () => memory.forget(),
  };

  const filter: CallModelInputFilter = async ({ modelData: { input, instructions }, agent }) => {
    if (starting) {
      active = await memory.current();
      // The application has put a person's message to another agent than the one that held the conversation.
      if (active !== memory && active.agent !== agent.name && roleOf(input.at(-1)) === "human")
        active = await active.handOver(agent.name);
      starting = false;
    }
    return { input: await active.prepare(input, { system: instructions }), instructions };
  };
  filter.preserveInputIdentity = true;

  const guardedTool = ((options: Parameters<typeof tool>[0]) => {
    const made: { name: string } = tool({
      ...options,
      name: options.name ?? options.execute.name,
      execute: (input: unknown, context: never, details: never) =>
        active
          .run({ tool: made.name, input }, () => options.execute(input as never, context, details))
          .catch((error) => {
            // For an error, the SDK tells the model only to try again. A tool with an output schema can return no words.
            if (error instanceof HeldoverError && !options.outputSchema) return `Error: ${error.message}`;
            throw error;
          }),
    } as typeof options);
    return made;
  }) as typeof tool;

  const kernelHandoff: typeof handoff = (agent, config) => {
    const plain = handoff(agent, config);
    return plain.clone({
      async onInvokeHandoff(context, input) {
        const taker = await plain.onInvokeHandoff(context, input);
        active = await active.handOver(taker.name);
        return taker;
      },
    });
  };

  const { name, description, parameters, execute } = memory.recallTool;
  return {
    runOptions: { session, callModelInputFilter: filter },
    tool: guardedTool,
    handoff: kernelHandoff,
    recall: tool({ name, description, parameters, execute }),
  };
}
