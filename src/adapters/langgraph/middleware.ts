import {
  type BaseMessageLike,
  coerceMessageLikeToMessage,
  type MessageContent,
  ToolMessage,
} from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { isGraphBubbleUp } from "@langchain/langgraph";
import type { AgentMiddleware } from "langchain";
import { HeldoverError } from "../../error.js";
import { createMemory } from "../../memory/create-memory.js";
import type { Memory } from "../../memory/memory.js";
import { RECALL_TOOL } from "../../memory/recall-tool.js";
import { type MemoryOptions, settingsOf } from "../../memory/settings.js";
import { checkArgument, OBJECT } from "../../options.js";
import { keepWarm } from "./warm.js";

interface Configured {
  readonly configurable?: Readonly<Record<string, unknown>>;
}

/** An interrupt, bad input for a tool, or another middleware's error. Each has its own way up. */
const isLangChainsOwn = (error: unknown): boolean => isGraphBubbleUp(error as Error) || "~brand" in Object(error);

const threadOf = ({ configurable }: Configured): string | undefined => configurable?.thread_id?.toString();

function oneConversation(memory: Memory): (run: Configured) => Memory {
  return (run) => {
    const thread = threadOf(run) ?? memory.conversation;
    if (thread === memory.conversation) return memory;
    throw new HeldoverError(
      "wrong-thread",
      `This memory is of conversation ${memory.conversation}, and the run is of thread ${thread}. To serve many threads, pass memoryMiddleware the options instead.`,
    );
  };
}

function conversationPerThread(options: Omit<MemoryOptions, "conversation">): (run: Configured) => Memory {
  if ("conversation" in options)
    throw new HeldoverError(
      "bad-option",
      "memoryMiddleware makes each thread a conversation, so it takes no `conversation`. For just one, pass it `createMemory(options)`.",
    );
  settingsOf({ ...options, conversation: "any" }, "memoryMiddleware");
  const warm = new Map<string, Memory>();
  return (run) => {
    const thread = threadOf(run);
    if (thread === undefined)
      throw new HeldoverError("no-thread", 'Memory needs a thread: pass { configurable: { thread_id: "…" } }.');
    const memory = warm.get(thread) ?? createMemory({ ...options, conversation: thread });
    keepWarm(warm, thread, memory);
    return memory;
  };
}

/**
 * Middleware for `createAgent`: each request within budget, tools behind the guard, effects run once, and a `recall`
 * tool. Given options, each `thread_id` is a conversation. The graph's own state is left whole.
 *
 * @example
 * createAgent({ model, tools, checkpointer: new LedgerSaver(ledger), middleware: [memoryMiddleware({ ledger })] });
 */
export function memoryMiddleware(source: Memory | Omit<MemoryOptions, "conversation">): AgentMiddleware {
  checkArgument("memoryMiddleware's argument", source, OBJECT);
  const memoryOf = "prepare" in source ? oneConversation(source) : conversationPerThread(source);
  const { name, description, parameters } = RECALL_TOOL;
  return {
    name: "HeldoverMemory",
    tools: [
      tool((input, config) => memoryOf(config).recallTool.execute(input), { name, description, schema: parameters }),
    ],

    async wrapModelCall(request, handler) {
      const memory = memoryOf(request.runtime);
      const prepared = await memory.prepare<BaseMessageLike>(request.messages, { system: request.systemMessage });
      const reply = await handler({ ...request, messages: prepared.map(coerceMessageLikeToMessage) });
      // A reply with calls is stored with their results, by which time other middleware has had its say on them.
      if ("content" in reply && !reply.tool_calls?.length) await memory.record([reply]);
      return reply;
    },

    async wrapToolCall(request, handler) {
      const { id = "", name, args } = request.toolCall;
      const answer = (fields: { content: MessageContent; artifact?: unknown; status?: "error" }) =>
        new ToolMessage({ ...fields, name, tool_call_id: id });
      let output: Awaited<ReturnType<typeof handler>> | undefined;
      try {
        const stored = await memoryOf(request.runtime).run({ tool: name, input: args }, async () => {
          output = await handler(request);
          if (!ToolMessage.isInstance(output)) return { content: "Done." };
          if (output.status === "error") throw new Error(output.text);
          return { content: output.content, artifact: output.artifact };
        });
        return output ?? answer(stored);
      } catch (error) {
        if (ToolMessage.isInstance(output) && output.status === "error") return output;
        if (error instanceof HeldoverError) return answer({ content: error.message, status: "error" });
        // LangChain reports a tool's error to the model only while no middleware wraps tool calls.
        if (isLangChainsOwn(error) || request.runtime.signal?.aborted) throw error;
        return answer({ content: `${error}\n Please fix your mistakes.`, status: "error" });
      }
    },
  };
}
