// What each step sends to the model, and what is stored when a run ends.
import { randomUUID } from "node:crypto";
import type { ModelMessage, ToolSet } from "ai";
import type { Memory } from "../../memory/memory.js";
import { roleOf } from "../../memory/messages/shapes.js";
import { OPENING } from "../../record/rounds/layout.js";
import { fields, str, textOf } from "../../transcript/json.js";
import { withWaitingCalls } from "./approvals.js";
import { withCacheMarkers } from "./cache-markers.js";
import { beforeEachCall, type Call } from "./model-call.js";
import { ownToolNames } from "./tools.js";

// Versions 6 and 7 name and type their callbacks differently, so these say only what both have and memory needs.

export interface Step {
  readonly messages: ModelMessage[];
  readonly stepNumber?: number;
  readonly steps?: readonly { readonly usage?: unknown }[];
  readonly model?: unknown;
  /** These three are in version 7 only. Its `messages` go on from the last request, and the other two are as they came. */
  readonly instructions?: unknown;
  readonly initialMessages?: readonly ModelMessage[];
  readonly responseMessages?: readonly ModelMessage[];
}

export interface Finish {
  readonly steps: readonly { readonly response: { readonly messages: readonly unknown[] }; readonly usage?: unknown }[];
}

// biome-ignore lint/suspicious/noExplicitAny: the caller's callback has the types of the caller's version of the SDK.
type Callback = (event: any) => unknown;

export interface RequestSettings {
  readonly system?: unknown;
  readonly instructions?: unknown;
  readonly tools?: ToolSet;
  readonly prepareStep?: Callback;
  readonly onFinish?: Callback;
  readonly onEnd?: Callback;
}

interface Run {
  readonly id: string;
  /** Learned at the first request, since a step is not told of `providerOptions`. */
  heldByProvider: boolean;
}

/** One set of settings may serve many runs at once. Each has one list of steps, from its start to its end. */
const runs = new WeakMap<object, Run>();

function runOf(steps: object = []): Run {
  const run = runs.get(steps) ?? { id: randomUUID(), heldByProvider: false };
  runs.set(steps, run);
  return run;
}

const continuesAtProvider = ({ providerOptions }: Call): boolean =>
  Object.values(providerOptions ?? {}).some((own) => fields(own).previousResponseId || fields(own).conversation);

/** The system prompt, and the prompts and notes at the end: the history that memory put between them is not sent. */
function withoutHistory({ prompt, ...call }: Call): Call {
  const end = prompt.findLastIndex(({ role }) => role !== "user" && role !== "system");
  return {
    ...call,
    prompt: prompt.filter(
      ({ role, content }, i) => role === "system" || (i > end && !textOf(content).startsWith(OPENING)),
    ),
  };
}

/** A call to a tool that was left out here is still answered, since the SDK itself has them all. */
function withoutTools(call: Call, names: readonly string[]): Call {
  const { type, toolName } = fields(call.toolChoice);
  const tools = call.tools?.filter(({ name }) => name === toolName || !names.includes(str(name)));
  if (tools?.length) return { ...call, tools };
  return type === "required" ? call : { ...call, tools: undefined, toolChoice: undefined };
}

export async function prepareRequest(
  memory: Memory,
  step: Step,
  settings: RequestSettings,
): Promise<{ messages: ModelMessage[] }> {
  const run = runOf(step.steps);
  const { heldByProvider } = run;
  const asGiven = heldByProvider && step.initialMessages && [...step.initialMessages, ...(step.responseMessages ?? [])];
  const given = withWaitingCalls(asGiven || step.messages);
  const system = step.instructions ?? settings.instructions ?? settings.system;
  const usage = step.steps?.at(-1)?.usage;
  const messages = await memory.prepare(given, { system, usage, heldByProvider, run: run.id });
  const own = Object(await settings.prepareStep?.({ ...step, messages }));

  const model = beforeEachCall(own.model ?? step.model, (whole, name) => {
    const isHeld = continuesAtProvider(whole);
    const isOffered = memory.toolsFor(messages, { heldByProvider: isHeld }).length > 0;
    const call = isOffered ? whole : withoutTools(whole, ownToolNames(memory, settings.tools));
    if (!isHeld) return withCacheMarkers(call, name, memory.keepTurns);
    run.heldByProvider = true;
    return !heldByProvider && given.every(({ role }) => role === "user" || role === "system")
      ? withoutHistory(call)
      : call;
  });
  return { ...own, ...(model !== undefined && { model }), messages: own.messages ?? messages };
}

export const recordRun = (memory: Memory, event: Finish): Promise<void> =>
  memory.record(lastReply(event), { run: runs.get(event.steps)?.id, usage: event.steps.at(-1)?.usage });

/** Version 6 opens it with the results of approved calls, which the run's first step has already dealt with. */
export function lastReply({ steps }: Finish): readonly unknown[] {
  const messages = steps.at(-1)?.response.messages ?? [];
  return roleOf(messages[0]) === "tool" ? messages.slice(1) : messages;
}
