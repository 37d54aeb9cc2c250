// Ways to keep a context small. Each is given a session's history, which only grows, and returns the request to send:
// its messages, and any tools of the strategy's own.
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { pruneMessages } from "ai";
import { createMemory, openLedger } from "heldover";
import { ClearToolUsesEdit, countTokensApproximately } from "langchain";

const ledger = await openLedger(":memory:");

function toLangChain({ role, content }) {
  if (role === "user") return new HumanMessage(content);
  if (role === "tool")
    return new ToolMessage({ content: content[0].output.value, tool_call_id: content[0].toolCallId });
  const calls = content.filter(({ type }) => type === "tool-call");
  return new AIMessage({
    content: content.filter(({ type }) => type === "text"),
    tool_calls: calls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, args: input })),
  });
}

/** Like the middleware, it edits its list in place, so what it has cleared stays cleared. */
const contextEditing = (options) => () => {
  const edit = new ClearToolUsesEdit(options);
  const messages = [];
  const counts = new WeakMap();
  const count = (message) =>
    counts.get(message) ?? counts.set(message, countTokensApproximately([message])).get(message);
  const countTokens = (list) => list.reduce((sum, message) => sum + count(message), 0);
  let taken = 0;
  return async (history) => {
    messages.push(...history.slice(taken).map(toLangChain));
    taken = history.length;
    await edit.apply({ messages, countTokens });
    return { messages: [...messages] };
  };
};

const heldover = (options) => () => {
  const onError = (error) => {
    throw error;
  };
  const memory = createMemory({ ledger, conversation: crypto.randomUUID(), onError, ...options });
  return async (history, usage) => {
    const messages = await memory.prepare(history, { usage });
    return { messages, tools: memory.toolsFor(messages) };
  };
};

export const STRATEGIES = {
  "Full history": () => (history) => ({ messages: [...history] }),
  "`pruneMessages`, before the last 2": () => (messages) => ({
    messages: pruneMessages({ messages, toolCalls: "before-last-2-messages" }),
  }),
  "Context editing, defaults": contextEditing({}),
  "Context editing, at 32,000": contextEditing({ trigger: { tokens: 32_000 } }),
  "Heldover, defaults": heldover({}),
};

/** What a provider would read of a message, whichever framework holds it. */
export function textOf(message): string {
  if (typeof message.content === "string") return message.content;
  const parts = message.content.map(
    (part) => part.text ?? part.output?.value ?? part.toolName + JSON.stringify(part.input),
  );
  return [...parts, ...(message.tool_calls ?? []).map(({ name, args }) => name + JSON.stringify(args))].join("\n");
}
