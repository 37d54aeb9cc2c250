// Gemini's own `Content`: a role, and parts that are told apart by which field they have.
import { type Fields, fields, isFields, list, str } from "../../json.js";

const PART_FIELDS = [
  ...["text", "inlineData", "fileData", "thoughtSignature", "audioTranscription"],
  ...["functionCall", "functionResponse", "toolCall", "toolResponse", "executableCode", "codeExecutionResult"],
];

/** The REST API takes either spelling of a field, and Python's SDK writes this one. */
const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const field = (part: Fields, name: string): unknown => part[name] ?? part[snakeCase(name)] ?? undefined;

const isPart = (part: unknown): boolean =>
  isFields(part) && !("type" in part) && PART_FIELDS.some((name) => field(part, name) !== undefined);

export const isGeminiContent = ({ parts, content }: Fields): boolean =>
  content === undefined && Array.isArray(parts) && parts.every(isPart);

/** The call that each part makes or answers. Without ids, the second result of a function answers its second call. */
export function callIdsOf(parts: readonly unknown[]): (string | undefined)[] {
  const counts = new Map<string, number>();
  return parts.map(fields).map((part) => {
    const call = field(part, "functionCall") ?? field(part, "functionResponse");
    if (!isFields(call)) return undefined;
    const name = str(call.name);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return str(call.id) || `${name}#${counts.get(name)}`;
  });
}

/** By convention a response is `{ output }` or `{ error }`, though any object will do. */
function resultBlock(id: string, { response, parts }: Fields): Fields {
  const values = Object.values(fields(response));
  const value = values.length === 1 && typeof values[0] === "string" ? values[0] : response;
  const type = fields(response).error ? "error-json" : "json";
  const output = { type, value: list(parts).length > 0 ? { response: value, parts: "[file]" } : value };
  return { type: "tool-result", toolCallId: id, output };
}

function blockOf(part: Fields, id = ""): Fields {
  const of = (name: string): Fields | undefined => [field(part, name)].find(isFields);
  const [call, response, code, run] = ["functionCall", "functionResponse", "executableCode", "codeExecutionResult"].map(
    of,
  );
  if (call) return { type: "tool_use", id, name: call.name, input: call.args };
  if (response) return resultBlock(id, response);
  if (code) return { type: "server_tool_use", id: str(code.id) || "code", name: "code_execution", input: code };
  if (run) {
    const is_error = run.outcome !== "OUTCOME_OK";
    return { type: "code_tool_result", tool_use_id: str(run.id) || "code", content: run.output, is_error };
  }
  return typeof part.text === "string" && !part.thought ? { type: "text", text: part.text } : {};
}

/** The same message with a role and blocks as the other libraries have them. */
export function fromGemini({ role, parts }: Fields): Fields {
  const ids = callIdsOf(list(parts));
  const content = list(parts).map((part, i) => blockOf(fields(part), ids[i]));
  return { role: role === "model" ? "assistant" : role === "system" ? role : "user", content };
}
