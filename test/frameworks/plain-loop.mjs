// Anthropic's message format, with no framework.
import { memory, reply, SYSTEM, TOOLS } from "./script.mjs";

function read({ role, content }) {
  const blocks = typeof content === "string" ? [{ text: content }] : content;
  return {
    role: blocks[0].type === "tool_result" ? "tool" : role,
    text: blocks.map((block) => block.text ?? block.content ?? "").join(""),
    calls: blocks.flatMap((block) => block.id ?? []),
    results: blocks.flatMap((block) => block.tool_use_id ?? []),
    signed: blocks[0].signature,
  };
}

export async function ask(prompt) {
  let messages = [{ role: "user", content: prompt }];
  for (;;) {
    messages = await memory.prepare(messages, { system: SYSTEM });
    const request = [{ role: "system", content: SYSTEM }, ...messages];
    const { text, id, name, input, signature } = reply(request.map(read), request);
    if (text) return memory.record([{ role: "assistant", content: text }]);
    const content = await memory.run({ tool: name, input }, () => TOOLS[name](input)).catch(String);
    const thinking = { type: "thinking", thinking: "Next in the queue.", signature };
    messages.push(
      { role: "assistant", content: [thinking, { type: "tool_use", id, name, input }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
    );
  }
}
