// LangChain's tools, behind the guard and the ledger. Memory wraps the tool itself, and not the chain of middleware, so
// it sees the input that really runs and every retry, wherever it stands in the list.
import { isDeepStrictEqual } from "node:util";
import { ToolMessage } from "@langchain/core/messages";
import { type ClientTool, ToolInputParsingException } from "@langchain/core/tools";
import { interrupt, isGraphBubbleUp, isGraphInterrupt } from "@langchain/langgraph";
import type { AgentMiddleware } from "langchain";
import { HeldoverError } from "../../error.js";
import { DidNotAct } from "../../memory/calls/failure.js";
import type { Memory, ToolCall } from "../../memory/memory.js";
import { fields, isFields, printed, str, unpacked } from "../../transcript/json.js";
import { type ApprovalOptions, askAhead, FORM_ASKS } from "../approval-options.js";

type WrapToolCall = NonNullable<AgentMiddleware["wrapToolCall"]>;
type Request = Parameters<WrapToolCall>[0];
type Output = Awaited<ReturnType<WrapToolCall>>;
type Invoke = (key: string | undefined) => Promise<unknown>;

/**
 * An interrupt, bad input for a tool, or another middleware's error. LangChain handles each of these itself, so they
 * are rethrown.
 */
const isLangChainsOwn = (error: unknown): boolean => isGraphBubbleUp(error as Error) || "~brand" in Object(error);

const errorMessage = ({ id = "", tool }: ToolCall, content: string) =>
  new ToolMessage({ content, status: "error", name: tool, tool_call_id: id });

/** What the tool returned, as the application's `didNotAct` and `value` expect it and as the ledger stores it. */
function resultOf(output: unknown): unknown {
  if (!ToolMessage.isInstance(output)) return isFields(output) && "lg_name" in output ? "Done." : output;
  const { content, artifact, status, text } = output;
  if (status === "error") throw new Error(text);
  const value = unpacked(content);
  const isAmbiguous = artifact !== undefined || Array.isArray(content) || "content" in fields(value);
  return isAmbiguous ? { content, artifact } : value;
}

function messageOf({ id = "", tool }: ToolCall, stored: unknown): ToolMessage {
  const { content = printed(stored), artifact } = fields(stored);
  return new ToolMessage({ content: content as string, artifact, name: tool, tool_call_id: id });
}

async function started(invoke: Invoke, key: string | undefined): Promise<unknown> {
  try {
    return await invoke(key);
  } catch (cause) {
    throw cause instanceof ToolInputParsingException ? new DidNotAct(cause.message, { cause }) : cause;
  }
}

/** Stops the graph while a check or a policy waits for a person, and passes on the value that resumes it. */
async function pause(memory: Memory, call: ToolCall, { approver }: ApprovalOptions): Promise<void> {
  const approval = await askAhead(memory, call);
  if (!approval) return;
  for (;;) {
    const resumed = interrupt(approval);
    const { approved = resumed, by = approver, reason } = fields(resumed);
    if (typeof approved !== "boolean") continue;
    return memory.answer(call, {
      approved,
      by: str(by) || undefined,
      reason: str(reason) || undefined,
      overrules: true,
    });
  }
}

async function runCall(memory: Memory, call: ToolCall, invoke: Invoke, options: ApprovalOptions): Promise<Output> {
  // The call has reached its tool, so any approval form of the framework's that held it back has approved it.
  if (memory.effects.includes(call.tool)) await memory.answer(call, { approved: true, by: options.approver });
  if (options.pauseForApproval) await pause(memory, call, options);
  let own: { output: unknown; result?: unknown } | undefined;
  try {
    const result = await memory.run(call, async ({ key }) => {
      own = { output: await started(invoke, key) };
      own.result = resultOf(own.output);
      return own.result;
    });
    return own && own.result === result ? (own.output as Output) : messageOf(call, result);
  } catch (error) {
    if (!(error instanceof HeldoverError))
      return own && ToolMessage.isInstance(own.output) ? own.output : Promise.reject(error);
    if (error.cause instanceof ToolInputParsingException) throw error.cause;
    return errorMessage(call, error.message);
  }
}

function invoking(tool: ClientTool, input: unknown, config: object): Invoke {
  return (key) => tool.invoke(input as never, (key ? { ...config, idempotencyKey: key } : config) as never);
}

export async function wrapToolCall(
  memory: Memory,
  request: Request,
  handler: Parameters<WrapToolCall>[1],
  options: ApprovalOptions,
): Promise<Output> {
  const { id, name, args } = request.toolCall;
  const call: ToolCall = { tool: name, input: args, id };
  const tool = request.tool as ClientTool | undefined;
  const isEffect = memory.effects.includes(name);
  let reached = false;
  async function invoke(input: Request["toolCall"], config: object): Promise<Output> {
    reached = true;
    if (isEffect && !isDeepStrictEqual(input.args, args))
      await memory.answer(call, { approved: false, by: options.approver, reason: "Its input was edited." });
    return runCall(memory, { ...call, input: input.args }, invoking(tool as ClientTool, input, config), options);
  }

  try {
    // A tool that later middleware supplies can only be wrapped from outside.
    if (!tool) return await runCall(memory, call, async () => handler(request), options);
    const output = await handler({ ...request, tool: Object.create(tool, { invoke: { value: invoke } }) });
    const reason = ToolMessage.isInstance(output) ? output.text : undefined;
    if (!reached && isEffect) await memory.answer(call, { approved: false, by: options.approver, reason });
    return output;
  } catch (error) {
    if (isGraphInterrupt(error) && tool && !reached && isEffect) await askAhead(memory, call, FORM_ASKS);
    // LangChain reports a tool's error to the model only while no middleware wraps tool calls.
    if (isLangChainsOwn(error) || request.runtime.signal?.aborted) throw error;
    return errorMessage(call, `${error}\n Please fix your mistakes.`);
  }
}

/** Runs the calls that were approved outside this run. `config` is what a tool gets beside its input. */
export async function runApproved(memory: Memory, tools: readonly unknown[], config: object): Promise<void> {
  const runners = (tools as ClientTool[])
    .filter((tool) => typeof tool.invoke === "function")
    .map((tool) => {
      const { name } = tool;
      const run = async (args: unknown, { key }: { readonly key: string }) => {
        const invoke = invoking(tool, { type: "tool_call", id: key, name, args }, { ...config, toolCallId: key });
        return resultOf(await started(invoke, key));
      };
      return [name, run] as const;
    });
  await memory.runApproved(Object.fromEntries(runners));
}
