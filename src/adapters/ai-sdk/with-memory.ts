import type { ModelMessage, Tool, ToolSet } from "ai";
import { MEMORY, type Memory } from "../../memory/memory.js";
import { checkArgument, checkOptions, OBJECT } from "../../options.js";
import { APPROVAL_OPTIONS, type ApprovalOptions } from "../approval-options.js";
import { closeStoredCalls, passOnAnswers, passOnRequests } from "./approvals.js";
import { type Finish, lastReply, prepareRequest, type RequestSettings, recordRun, type Step } from "./requests.js";
import { guardedTools, runApproved } from "./tools.js";

interface Settings extends RequestSettings, ApprovalOptions {}

type Replaced = "tools" | "prepareStep" | "onFinish" | "onEnd" | keyof ApprovalOptions;
type OwnTools = Record<"recall" | "record_fact" | "keep_note", Tool<unknown, string>>;

type WithMemory<Given extends Settings> = Omit<Given, Replaced> & {
  tools: (Given["tools"] extends ToolSet ? Given["tools"] : unknown) & OwnTools;
  prepareStep(step: Step): Promise<{ messages: ModelMessage[] }>;
  onFinish(event: Finish): Promise<void>;
};

/**
 * Settings for `generateText`, `streamText` or `ToolLoopAgent`, in version 6 or 7: the tools behind the guard, memory's
 * own tools, and callbacks that keep the context within budget. A `prepareStep` or `onFinish` of your own goes in
 * `settings`, and runs after memory's.
 *
 * @example
 * await generateText({ model, prompt, stopWhen: stepCountIs(1000), ...withMemory(memory, { system, tools }) });
 */
export function withMemory<Given extends Settings>(memory: Memory, settings: Given): WithMemory<Given>;
export function withMemory(memory: Memory): WithMemory<Record<never, never>>;
export function withMemory(memory: Memory, settings: Settings = {}): WithMemory<Settings> {
  checkArgument("withMemory's first argument", memory, MEMORY);
  checkArgument("withMemory's settings", settings, OBJECT);
  const { tools = {}, prepareStep: _, onFinish, onEnd, pauseForApproval, approver, ...rest } = settings;
  const approval = { pauseForApproval, approver };
  checkArgument("withMemory's `tools`", tools, OBJECT);
  checkOptions("withMemory", approval, APPROVAL_OPTIONS);
  return {
    ...rest,
    tools: guardedTools(memory, tools, approval) as OwnTools,
    async prepareStep(step: Step) {
      if (!step.stepNumber) await passOnAnswers(memory, step.messages, approval);
      if (step.messages.every(({ role }) => role === "user" || role === "system")) await closeStoredCalls(memory);
      await runApproved(memory, tools, step);
      return prepareRequest(memory, step, settings);
    },
    async onFinish(event: Finish) {
      await passOnRequests(memory, lastReply(event), tools);
      await recordRun(memory, event);
      await (onEnd ?? onFinish)?.(event);
    },
  };
}
