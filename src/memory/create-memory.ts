import type { Memory } from "./memory.js";
import { recallToolOf } from "./recall-tool.js";
import { type MemoryOptions, settingsOf } from "./settings.js";

/**
 * Keeps an agent's context flat over any number of steps, and its rules, effects and place safe across a crash.
 *
 * @example
 * const memory = createMemory({
 *   ledger: await openLedger("agent.db"),
 *   conversation: ticket.id,
 *   effects: { refund: { key: ({ order }) => order } },
 *   checks: [{ rule: "Refunds stop at 250", tool: "refund", when: "input.amount > 250" }],
 * });
 * const request = await memory.prepare(messages);
 */
export function createMemory(options: MemoryOptions): Memory {
  const settings = settingsOf(options);
  // The tokenizer, the guard and the tracer are slow to load, and `import "heldover"` should not be.
  let opening: ReturnType<typeof import("./tiers.js").openTiers> | undefined;
  const tiers = () =>
    (opening ??= import("./tiers.js").then(({ openTiers }) => openTiers(settings, options.countTokens)));
  const others = new Map<string, Memory>();

  function memoryOf(agent = settings.agent): Memory {
    if (agent === settings.agent) return memory;
    const other = others.get(agent) ?? createMemory({ ...options, agent });
    others.set(agent, other);
    return other;
  }

  const memory: Memory = {
    conversation: settings.conversation,
    agent: settings.agent,
    recallTool: recallToolOf(settings),
    prepare: async (messages, options) => (await tiers()).prepare(messages, options),
    record: async (messages) => (await tiers()).record(messages),
    messages: async () => (await tiers()).messages(),
    pop: async () => (await tiers()).pop(),
    run: async (call, execute) => (await tiers()).run(call, execute),
    remember: async (text, options) => (await tiers()).remember(text, options),
    facts: async () => (await tiers()).facts(),
    handoff: async (options) => (await tiers()).handoff(options),
    forget: async () => (await tiers()).forget(),
    current: async () => memoryOf(await (await tiers()).holder()),
    async handOver(agent, task) {
      await (await tiers()).handOver(settingsOf({ ...options, agent }), task);
      return memoryOf(agent);
    },
  };
  return memory;
}
