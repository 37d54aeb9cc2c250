import { type Fields, fields, isFields, list, str } from "../../json.js";

const ROLES = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["system", "system"],
  ["tool", "tool"],
  ["function", "function"],
]);

function typeOf(message: Fields): string {
  if (message.lc === 1)
    return str(list(message.id).at(-1))
      .replace(/Message(?:Chunk)?$/, "")
      .toLowerCase();
  const getType = message.getType ?? message._getType;
  return str(typeof getType === "function" ? getType.call(message) : message.type);
}

/** A LangChain message, whether live, serialized or stored, with a role as OpenAI has it. Others pass through. */
export function withRole(message: Fields): Fields {
  if (typeof message.role === "string") return message;
  const body = [message.kwargs, message.data].find(isFields) ?? message;
  const role = ROLES.get(typeOf(message)) ?? body.role;
  if (!role) return message;
  const extra = fields(body.additional_kwargs);
  return {
    role: extra.lc_source === "summarization" ? "summary" : role,
    content: body.content,
    name: body.name,
    tool_calls: list(body.tool_calls).length > 0 ? body.tool_calls : extra.tool_calls,
    tool_call_id: body.tool_call_id,
    status: body.status,
    usage: body.usage_metadata,
  };
}
