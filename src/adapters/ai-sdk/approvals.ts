// The SDK asks for approval in a part of the agent's message, and expects the answer in the very next one. Here a
// request also goes to the ledger, and the conversation may go on while it waits.
import type { ModelMessage } from "ai";
import type { Memory, ToolCall } from "../../memory/memory.js";
import { type Fields, fields, list, str } from "../../transcript/json.js";
import { type ApprovalOptions, askAhead, FORM_ASKS, STILL_WAITING } from "../approval-options.js";

const partsOf = (message: unknown): Fields[] => list(fields(message).content).map(fields);
const isRequest = ({ type, isAutomatic }: Fields): boolean => type === "tool-approval-request" && !isAutomatic;

/** The calls for which one message asks approval, by the approval's id. A provider's own tool is the provider's to run. */
function requestsIn(message: unknown): [approvalId: string, call: ToolCall][] {
  const parts = fields(message).role === "assistant" ? partsOf(message) : [];
  return parts.filter(isRequest).flatMap(({ approvalId, toolCallId }) => {
    const call = parts.find((part) => part.type === "tool-call" && part.toolCallId === toolCallId);
    if (!call || call.providerExecuted) return [];
    return [[str(approvalId), { tool: str(call.toolName), input: call.input, id: str(toolCallId) }]];
  });
}

/** The answers at the end of a list, which the SDK acts on before its first step. */
export function answersIn(messages: readonly ModelMessage[]) {
  const tail = messages.slice(messages.findLastIndex(({ role }) => role !== "tool") + 1);
  const responses = tail.flatMap(partsOf).filter(({ type }) => type === "tool-approval-response");
  const requests = new Map(responses.length > 0 ? messages.flatMap(requestsIn) : []);
  return responses.flatMap(({ approvalId, approved, reason }) => {
    const call = requests.get(str(approvalId));
    return call ? [{ call, approved: approved === true, reason: str(reason) || undefined }] : [];
  });
}

/** With `id`, the answer to that call alone. Without it, the refusals, since the SDK calls no tool for those. */
export async function passOnAnswers(
  memory: Memory,
  messages: readonly ModelMessage[],
  { approver: by, pauseForApproval: overrules }: ApprovalOptions,
  id?: string,
): Promise<void> {
  for (const { call, approved, reason } of answersIn(messages))
    if (id === undefined ? !approved : call.id === id) await memory.answer(call, { approved, by, reason, overrules });
}

/** Puts the requests with which a run ended in the ledger. */
export async function passOnRequests(memory: Memory, reply: readonly unknown[], tools: object): Promise<void> {
  for (const [, call] of requestsIn(reply.findLast((message) => fields(message).role === "assistant")))
    if (Object.hasOwn(tools, call.tool)) await askAhead(memory, call, FORM_ASKS);
}

function placeholder(calls: Iterable<ToolCall>): ModelMessage {
  const output = { type: "error-text", value: STILL_WAITING } as const;
  const content = Array.from(
    calls,
    ({ id = "", tool }) => ({ type: "tool-result", toolCallId: id, toolName: tool, output }) as const,
  );
  return { role: "tool", content };
}

/**
 * The messages as a provider takes them. A call that still waits when someone speaks gets a result that says so. Its
 * answer and its real result, which come later, are left out: memory's update tells the model of them.
 */
export function withWaitingCalls(messages: readonly ModelMessage[]): readonly ModelMessage[] {
  if (!messages.some((message) => message.role === "assistant" && partsOf(message).some(isRequest))) return messages;
  /** The calls that were asked about, by the approval's id, and of those the ones with no result yet, by their own. */
  const asked = new Map<string, ToolCall>();
  const open = new Map<string, ToolCall>();
  const passed = new Set<string | undefined>();
  const sent: ModelMessage[] = [];
  for (const message of messages) {
    if (message.role === "tool") {
      const callOf = (part: Fields) =>
        part.type === "tool-result" ? str(part.toolCallId) : asked.get(str(part.approvalId))?.id;
      const content = message.content.filter((part) => !passed.has(callOf(fields(part))));
      for (const part of content) if (part.type === "tool-result") open.delete(part.toolCallId);
      if (content.length > 0) sent.push(content.length === message.content.length ? message : { ...message, content });
      continue;
    }
    if (open.size > 0) sent.push(placeholder(open.values()));
    open.clear();
    for (const { id } of asked.values()) passed.add(id);
    // Some providers number each reply's calls afresh.
    for (const part of partsOf(message)) {
      if (part.type !== "tool-call") continue;
      passed.delete(str(part.toolCallId));
      for (const [approvalId, { id }] of asked) if (id === part.toolCallId) asked.delete(approvalId);
    }
    for (const [approvalId, call] of requestsIn(message)) {
      asked.set(approvalId, call);
      open.set(call.id ?? "", call);
    }
    sent.push(message);
  }
  return sent;
}

/** For a caller who passes only a new prompt: gives the stored context's waiting calls their result first. */
export async function closeStoredCalls(memory: Memory): Promise<void> {
  // If the ledger has failed, `prepare` comes next and tells `onError`.
  const stored = await memory.messages<ModelMessage>().catch(() => []);
  const prompt: ModelMessage = { role: "user", content: "" };
  const closing = withWaitingCalls([...stored, prompt]).at(-2);
  if (closing && closing !== stored.at(-1) && closing.role === "tool") await memory.record([closing]);
}
