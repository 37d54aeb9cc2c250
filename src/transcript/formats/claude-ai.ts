import type { EventWriter } from "../event-writer.js";
import type { Format } from "../format.js";
import { type Fields, fields, list, str, textOf } from "../json.js";
import { branchTo, chooseConversation } from "./chat-exports.js";
import { readOutput } from "./messages/tools.js";

/** Before artifacts were a tool, a reply's text held each one in a tag, after the model's reasoning about it. */
const INLINE_TAG = /<(antThinking|antArtifact)\b([^<>]{0,1000})>/;

function readText(text: string, call: string, out: EventWriter): void {
  let rest = text;
  for (let tag = INLINE_TAG.exec(rest); tag; tag = INLINE_TAG.exec(rest)) {
    const [opening, name, attributes = ""] = tag;
    const end = rest.indexOf(`</${name}>`, tag.index);
    out.message("agent", rest.slice(0, tag.index));
    if (name === "antArtifact") {
      const id = `${call}-${text.length - rest.length + tag.index}`;
      const content = rest.slice(tag.index + opening.length, end < 0 ? undefined : end).trim();
      out.call(id, "artifacts", { title: /title="([^"]*)"/.exec(attributes)?.[1] ?? "", content });
      // A reply that reached its length limit leaves the tag open.
      if (end >= 0) out.result(id, "", "ok");
    }
    rest = end < 0 ? "" : rest.slice(end + `</${name}>`.length);
  }
  out.message("agent", rest);
}

/** Older exports give a call no id. Its result is then the next one in the same reply. */
function readReply(blocks: readonly Fields[], out: EventWriter): void {
  let call = "";
  for (const [index, block] of blocks.entries()) {
    if (block.type === "text") readText(str(block.text), `call-${out.n}-${index}`, out);
    else if (block.type === "tool_use") {
      call = str(block.id) || `call-${out.n}-${index}`;
      out.call(call, str(block.name), block.input);
    } else if (block.type !== "tool_result") continue;
    else if (block.is_error === true) out.result(str(block.tool_use_id) || call, textOf(block.content), "failed");
    else readOutput(str(block.tool_use_id) || call, textOf(block.content), false, out);
  }
}

/** A prompt and its reply may have the same time. */
const byTime = (a: Fields, b: Fields): number =>
  Date.parse(str(a.created_at)) - Date.parse(str(b.created_at)) ||
  (a.created_at && a.created_at === b.created_at ? Number(b.sender === "human") - Number(a.sender === "human") : 0);

export const format: Format<null> = {
  start: () => null,

  unpack(documents, out, wanted) {
    const conversations = documents.map((document) => ({
      id: str(document.uuid),
      title: str(document.name),
      updated: Date.parse(str(document.updated_at)) || 0,
      document,
    }));
    const conversation = chooseConversation(conversations, wanted, out);
    const messages = list(conversation.chat_messages).map(fields);
    const byId = new Map(messages.map((message) => [message.uuid, message]));
    // Older exports name no parents, and list one branch only, not always in order.
    if (!messages.some((message) => message.parent_message_uuid && byId.has(message.parent_message_uuid)))
      return messages.toSorted(byTime);
    const leaf = byId.get(str(conversation.current_leaf_message_uuid)) ?? messages.at(-1);
    return branchTo(leaf, (message) => byId.get(str(message.parent_message_uuid)));
  },

  read(message, _state, out) {
    // `text` repeats the blocks, with the model's reasoning and a placeholder for each tool.
    const stored = list(message.content).map(fields);
    const blocks = stored.length > 0 ? stored : [{ type: "text", text: message.text }];
    out.at(message.created_at);
    if (message.sender === "assistant") readReply(blocks, out);
    else if (message.sender !== "human") out.unknown(message.sender);
    else {
      out.message("human", textOf(blocks.filter((block) => block.type === "text")));
      for (const file of list(message.attachments)) out.message("host", str(fields(file).extracted_content));
    }
  },
};
