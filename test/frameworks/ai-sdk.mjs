import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { withMemory } from "heldover/ai-sdk";
import { z } from "zod";
import { memory, reply, SYSTEM, TOOLS } from "./script.mjs";

function read({ role, content }) {
  const parts = typeof content === "string" ? [{ text: content }] : content;
  const ids = (type) => parts.filter((part) => part.type === type).map((part) => part.toolCallId);
  const text = parts.map((part) => part.text ?? part.output?.value ?? "").join("");
  const signed = parts[0].providerOptions?.anthropic?.signature;
  return { role, text, calls: ids("tool-call"), results: ids("tool-result"), signed };
}

const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    model.doGenerateCalls.length = 0;
    const { text, id, name, input, signature } = reply(prompt.map(read), prompt);
    const content = text
      ? [{ type: "text", text }]
      : [
          { type: "reasoning", text: "Next in the queue.", providerMetadata: { anthropic: { signature } } },
          { type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(input) },
        ];
    const usage = { inputTokens: {}, outputTokens: {} };
    return { content, finishReason: { unified: text ? "stop" : "tool-calls" }, usage, warnings: [] };
  },
});

const inputSchema = z.object({ order: z.string(), amount: z.number() });
const tools = Object.fromEntries(
  Object.entries(TOOLS).map(([name, execute]) => [name, tool({ inputSchema, execute })]),
);

export const ask = (prompt) =>
  generateText({ model, prompt, stopWhen: stepCountIs(2000), ...withMemory(memory, { system: SYSTEM, tools }) });
