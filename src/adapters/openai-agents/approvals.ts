// The SDK stops a run with an interruption, and expects that run's state to be resumed next. Here the call also waits
// in the ledger, and other runs may come in between.
import type { AgentInputItem, FunctionCallItem, FunctionCallResultItem } from "@openai/agents";
import type { Memory, ToolCall } from "../../memory/memory.js";
import { textOf } from "../../transcript/json.js";
import { type ApprovalOptions, askAhead, FORM_ASKS, STILL_WAITING } from "../approval-options.js";
import { markAgentTools, type Tools } from "./tools.js";

export type Forms = ReturnType<typeof openForms>;

const isCall = (item: AgentInputItem): item is FunctionCallItem => item.type === "function_call";
const isResult = (item: AgentInputItem): item is FunctionCallResultItem => item.type === "function_call_result";

function openCalls(items: readonly AgentInputItem[]): FunctionCallItem[] {
  const answered = new Set(items.filter(isResult).map(({ callId }) => callId));
  return items.filter(isCall).filter(({ callId }) => !answered.has(callId));
}

export function openForms(active: () => Promise<Memory>, tools: Tools, { approver }: ApprovalOptions) {
  /** Calls whose run was resumed after the conversation had gone on. That run holds an old copy of all before them. */
  const late = new Set<string>();
  const mayPause = ({ name }: { name: string }): boolean => tools.byName.get(name)?.mayPause ?? false;

  async function callOf(item: FunctionCallItem | undefined): Promise<ToolCall | undefined> {
    const parsed = item && (await tools.byName.get(item.name)?.parse(item.arguments));
    return item && parsed && { tool: item.name, input: parsed.input, id: item.callId };
  }

  /** The SDK calls no tool for a call that was rejected, so a result that no tool gave is a refusal. */
  async function passOnRefusals(memory: Memory, input: readonly AgentInputItem[]): Promise<void> {
    const results = input.slice(input.findLastIndex((item) => !isResult(item)) + 1).filter(isResult);
    for (const { callId, output } of results.filter(mayPause).filter(({ callId }) => !tools.reached.has(callId))) {
      const call = await callOf(input.filter(isCall).findLast((item) => item.callId === callId));
      if (call) await memory.answer(call, { approved: false, by: approver, reason: textOf(output) });
    }
    tools.reached.clear();
  }

  /** The items without the old copy that a late run holds. Memory has the newer ones, and its update has the result. */
  function current(items: AgentInputItem[]): AgentInputItem[] {
    const at = late.size === 0 ? -1 : items.findLastIndex((item) => isResult(item) && late.has(item.callId));
    if (at < 0) return items;
    const next = items.findIndex((item, i) => i > at && !isResult(item));
    return next < 0 ? [] : items.slice(next);
  }

  return {
    current,

    /** For a new run: a call that still waits gets a result that says so, since no provider takes it without one. */
    withWaitingCalls(stored: readonly AgentInputItem[]): AgentInputItem[] {
      const output = { type: "text", text: STILL_WAITING } as const;
      const results = openCalls(stored)
        .filter(mayPause)
        .map(
          ({ callId, name }) => ({ type: "function_call_result", callId, name, status: "completed", output }) as const,
        );
      return [...stored, ...results];
    },

    /** A resumed run first adds the results of its interruptions. An interrupted one ends by adding their calls. */
    async add(items: AgentInputItem[]): Promise<void> {
      const memory = await active();
      const calls = new Set(items.filter(isCall).map(({ callId }) => callId));
      const resumed = items.filter(isResult).filter((item) => mayPause(item) && !calls.has(item.callId));
      const awaited = resumed.length > 0 ? openCalls(await memory.messages()).map(({ callId }) => callId) : [];
      for (const { callId } of resumed) if (!awaited.includes(callId)) late.add(callId);
      for (const item of openCalls(items).filter(mayPause)) {
        const call = await callOf(item);
        if (call) await askAhead(memory, call, FORM_ASKS);
      }
      // Recorded only now: a call that is stored with no result would be entered as one whose outcome is unknown.
      await memory.record(current(items));
    },

    async beforeRequest(input: readonly AgentInputItem[], own: readonly { readonly name: string }[], context: unknown) {
      const memory = await active();
      markAgentTools(own);
      await passOnRefusals(memory, input);
      const runners = own.flatMap(({ name }) => {
        const tool = tools.byName.get(name);
        return tool
          ? [[name, (given: unknown, { key }: { key: string }) => tool.execute(given, key, context)] as const]
          : [];
      });
      await memory.runApproved(Object.fromEntries(runners));
    },
  };
}
