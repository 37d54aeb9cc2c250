// Made-up conversations for the tests of memory, in each framework's messages.
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { onTestFinished } from "vitest";
import { openLedger } from "../src/ledger/open.js";
import { createMemory } from "../src/memory/create-memory.js";

/** A result of about 500 tokens. */
export const LOG = Array.from(
  { length: 40 },
  (_, i) => `parcel pk_44${String(i).padStart(2, "0")} left the depot on time`,
).join("\n");

export const user = (content) => ({ role: "user", content });

export const exchange = (id, content, name = "lookup", input = { id }) => [
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
  },
  { role: "tool", tool_call_id: id, content },
];

export const DIALECTS = {
  "OpenAI chat": { user, exchange },
  "OpenAI Responses": {
    user,
    exchange: (call_id, output) => [
      { type: "reasoning", id: `rs_${call_id}`, summary: [], encrypted_content: "sealed" },
      { type: "function_call", call_id, name: "lookup", arguments: "{}" },
      { type: "function_call_output", call_id, output },
    ],
  },
  "OpenAI Agents": {
    user,
    exchange: (callId, text) => [
      { type: "function_call", callId, name: "lookup", arguments: "{}" },
      { type: "function_call_result", callId, name: "lookup", status: "completed", output: { type: "text", text } },
    ],
  },
  Anthropic: {
    user,
    exchange: (id, content) => [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Look.", signature: "signed" },
          { type: "tool_use", id, name: "lookup", input: {} },
        ],
      },
      user([{ type: "tool_result", tool_use_id: id, is_error: false, content }]),
    ],
  },
  "AI SDK": {
    user,
    exchange: (toolCallId, value) => [
      { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName: "lookup", input: {} }] },
      {
        role: "tool",
        content: [
          {
            type: "tool-result",
            toolCallId,
            toolName: "lookup",
            output: { type: "text", value },
            providerOptions: { google: { thoughtSignature: "signed" } },
          },
        ],
      },
    ],
  },
  LangChain: {
    user: (content) => new HumanMessage(content),
    exchange: (id, content) => [
      new AIMessage({ content: "", tool_calls: [{ id, name: "lookup", args: {} }] }),
      new ToolMessage({
        id: `m-${id}`,
        name: "lookup",
        status: "success",
        tool_call_id: id,
        additional_kwargs: {},
        response_metadata: {},
        content,
      }),
    ],
  },
};

export const textOf = (messages) => JSON.stringify(messages);

/** A memory that hides no failure. `again` makes another on the same ledger, as a new process would. */
export async function open(options = {}, where = ":memory:", opening = {}) {
  const ledger = await openLedger(where, opening);
  onTestFinished(() => ledger.close());
  const onError = (error) => {
    throw error;
  };
  const again = (more = {}) => createMemory({ ledger, conversation: "c", onError, ...options, ...more });
  return { ledger, again, memory: again() };
}

/** The same, through the URL of a server that runs in this process. */
export async function openServed(options) {
  const { url, member } = await (await import("./server.js")).served();
  return open(options, url, { token: (await member("operator:app")).token });
}

/** Adds steps to `history`, each with a large result, and returns the request that follows each. */
export async function talk(memory, history, steps) {
  const requests = [];
  for (let i = 0; i < steps; i++) {
    history.push(...exchange(`c${i}`, LOG));
    requests.push(await memory.prepare(history));
  }
  return requests;
}
