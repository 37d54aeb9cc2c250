import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { LedgerSaver, memoryMiddleware } from "heldover/langgraph";
import { AIMessage, createAgent, tool } from "langchain";
import { z } from "zod";
import { ledger, memory, reply, SYSTEM, TOOLS, task } from "./script.mjs";

const read = (message) => ({
  role: message.type === "human" ? "user" : message.type,
  text: message.text,
  calls: message.tool_calls?.map(({ id }) => id),
  results: message.tool_call_id ? [message.tool_call_id] : [],
  signed: message.content[0]?.signature,
});

class Scripted extends BaseChatModel {
  _llmType() {
    return "scripted";
  }
  bindTools = () => this;
  async _generate(messages) {
    const request = messages.map(({ type, content, tool_calls, tool_call_id }) => ({
      type,
      content,
      tool_calls,
      tool_call_id,
    }));
    const { text, id, name, input, signature } = reply(messages.map(read), request);
    const content = text ?? [{ type: "thinking", thinking: "Next in the queue.", signature }];
    const message = new AIMessage({ content, tool_calls: text ? [] : [{ id, name, args: input }] });
    return { generations: [{ text: "", message }] };
  }
}

const schema = z.object({ order: z.string(), amount: z.number() });
const agent = createAgent({
  model: new Scripted({}),
  systemPrompt: SYSTEM,
  tools: Object.entries(TOOLS).map(([name, execute]) => tool(execute, { name, schema })),
  // Agents that run side by side are separate graphs, and a thread belongs to one graph.
  checkpointer: task === "count" ? undefined : new LedgerSaver(ledger),
  middleware: [memoryMiddleware(memory)],
});

/** After a crash, LangGraph is resumed with no input. */
export const ask = (prompt) =>
  agent.invoke(prompt === "Carry on." ? null : { messages: [{ role: "user", content: prompt }] }, {
    configurable: { thread_id: memory.conversation },
    recursionLimit: 5000,
    durability: "sync",
  });
