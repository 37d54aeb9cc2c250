import { Agent, run, setTraceProcessors, setTracingDisabled, Usage } from "@openai/agents";
import { withMemory } from "heldover/openai-agents";
import { z } from "zod";
import { memory, PAUSED, reply, SYSTEM, TOOLS } from "./script.mjs";

setTracingDisabled(true);
setTraceProcessors([]);

const textOf = (content = "") =>
  typeof content === "string"
    ? content
    : [content]
        .flat()
        .map(({ text }) => text)
        .join("");

const read = (item, i, items) => ({
  role: item.role,
  text: textOf(item.content ?? item.output),
  calls: item.type === "function_call" ? [item.callId] : [],
  results: item.type === "function_call_result" ? [item.callId] : [],
  signed: items[i - 1]?.providerData?.encryptedContent,
});

const model = {
  async getResponse({ systemInstructions, input: items }) {
    const request = [{ role: "system", content: systemInstructions }, ...items];
    const { text, id, name, input, signature } = reply(request.map(read), request);
    const output = text
      ? [{ type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text }] }]
      : [
          { type: "reasoning", id: `rs_${id}`, content: [], providerData: { encryptedContent: signature } },
          { type: "function_call", callId: id, name, arguments: JSON.stringify(input), status: "completed" },
        ];
    return { usage: new Usage(), output };
  },
};

const { tool, recall, runOptions } = withMemory(memory);
const parameters = z.object({ order: z.string(), amount: z.number() });
const tools = Object.entries(TOOLS).map(([name, execute]) => tool({ name, description: name, parameters, execute }));
const agent = new Agent({ name: "support", instructions: SYSTEM, model, tools: [recall, ...tools] });

export async function ask(prompt) {
  const { finalOutput } = await run(agent, prompt, { ...runOptions, maxTurns: 2000 });
  if (finalOutput === PAUSED) await ask("Next batch.");
}
