// The few things that memory must know about each library's messages. Reading them is the transcript layer's job.
import { isGeminiContent } from "../../transcript/formats/messages/gemini.js";
import { type Fields, fields, isFields, list, str } from "../../transcript/json.js";

export type Role = "system" | "human" | "agent" | "tool";

/** LangChain's messages are class instances, and `{ lc, id, kwargs }` once they have been through JSON. */
export const isLangChain = (message: Fields): boolean => "lc_kwargs" in message;
const isStoredLangChain = (message: Fields): boolean => message.lc === 1 && isFields(message.kwargs);

/** The object that holds a message's content. */
export function bodyOf(value: unknown): Fields {
  const message = fields(value);
  return isStoredLangChain(message) ? fields(message.kwargs) : message;
}

export function partsOf(value: unknown): Fields[] {
  const { content, parts } = bodyOf(value);
  return list(content ?? parts).map(fields);
}

export const isGemini = (message: unknown): boolean => isGeminiContent(fields(message));

const ROLES: readonly (readonly [RegExp, Role])[] = [
  [/^(system|developer)/i, "system"],
  [/^(user|human)/i, "human"],
  [/^(tool|function)(Message.*)?$|_(result|output|response)$/i, "tool"],
];

const isResultPart = (part: Fields): boolean =>
  part.type === "tool_result" || isFields(part.functionResponse ?? part.function_response);

export function roleOf(value: unknown): Role {
  const message = fields(value);
  // Gemini takes a message with no role for the user's.
  const named = message.role ?? message.type ?? (isGemini(message) ? "user" : "");
  const name = str(isStoredLangChain(message) ? list(message.id).at(-1) : named);
  const role = ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? "agent";
  return role === "human" && partsOf(message).some(isResultPart) ? "tool" : role;
}

const KNOWN_ROLE = /^(system|developer|user|human|assistant|ai|tool|function)$/;

/** The items of OpenAI's Responses API and Agents SDK that are not messages. Each new tool adds a pair of the last kind. */
const KNOWN_ITEM = new RegExp(
  `^(${[
    "reasoning|reasoning_deadline|compaction|compaction_trigger|item_reference|unknown|program|program_output",
    "additional_tools|configuration_update|current_time_reminder|tool_search_output|mcp_\\w+",
    "\\w+_call|\\w+_call_(output|result)",
  ].join("|")})$`,
);

/** Why memory cannot read a message, if it cannot. What it cannot read it cannot archive, and a handoff would lose it. */
export function faultOf(value: unknown): string | undefined {
  const message = fields(value);
  if (isLangChain(message) || isStoredLangChain(message)) return undefined;
  if (isGemini(message))
    return /^(user|model|function|tool)?$/.test(str(message.role))
      ? undefined
      : 'has `parts`, but not the role "user" or "model"';
  const { role = message.type, content = fields(message.data).content, parts } = message;
  if (typeof role !== "string") return "has no `role` or `type`";
  if (message.role === undefined && KNOWN_ITEM.test(role)) return undefined;
  if (!KNOWN_ROLE.test(role))
    return `has the unknown ${message.role ? "role" : "type"} ${JSON.stringify(role.slice(0, 40))}`;
  if (parts !== undefined && content === undefined)
    return "has `parts` that are not Gemini's. The AI SDK's interface messages need `convertToModelMessages` first";
  if (Array.isArray(content))
    return content.every((part) => typeof part === "string" || typeof fields(part).type === "string")
      ? undefined
      : "has a part with no `type`";
  if (typeof content === "string" || (content !== undefined && roleOf(message) === "tool")) return undefined;
  const hasCalls = ["tool_calls", "function_call", "refusal", "audio"].some((key) => key in message);
  const isReply = roleOf(message) === "agent" && (content === null || hasCalls);
  return isReply || roleOf(message) === "system" ? undefined : "has no `content` that is text or a list of parts";
}

/** The ids of a message's calls that the provider runs itself. Their results may come several replies later. */
export const serverCallsOf = (message: unknown): string[] =>
  partsOf(message)
    .filter(
      ({ type, providerExecuted }) => /^(server|mcp)_tool_(use|call)$/.test(str(type)) || providerExecuted === true,
    )
    .map(({ id, toolCallId }) => str(toolCallId ?? id));

/** Every library but Gemini's own takes `{ role, content }`. */
export const noteMessage = (text: string, dialect?: "gemini"): unknown =>
  dialect === "gemini" ? { role: "user", parts: [{ text }] } : { role: "user", content: text };

/** The text of a message that may be one of memory's own notes, however the framework has recast it. */
export function noteText(value: unknown): string {
  const parts = partsOf(value);
  return parts.length === 1 ? str(parts[0]?.text) : str(bodyOf(value).content);
}

/** A copy with some fields changed, of the same class. */
export function changed(message: Fields, change: Fields): Fields {
  if (isStoredLangChain(message)) return { ...message, kwargs: { ...fields(message.kwargs), ...change } };
  if (!isLangChain(message)) return { ...message, ...change };
  const own = Object.entries(message).filter(([key]) => !/^(lc_|type$|artifact$)/.test(key));
  return new (message.constructor as new (fields: Fields) => Fields)({ ...Object.fromEntries(own), ...change });
}
