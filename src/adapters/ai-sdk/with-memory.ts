import { PassThrough } from "node:stream";
import { jsonSchema, type ModelMessage, type Tool, type ToolSet } from "ai";
import { MEMORY, type Memory } from "../../memory/memory.js";
import { checkArgument, OBJECT } from "../../options.js";

// Versions 6 and 7 name and type their callbacks differently, so these say only what both have and memory needs.

interface Step {
  readonly messages: ModelMessage[];
  /** Version 7 only. */
  readonly instructions?: unknown;
}

interface Finish {
  readonly steps: readonly { readonly response: { readonly messages: readonly unknown[] } }[];
}

// biome-ignore lint/suspicious/noExplicitAny: the caller's callback has the types of the caller's version of the SDK.
type Callback = (event: any) => unknown;

interface Settings {
  readonly tools?: ToolSet;
  readonly system?: unknown;
  readonly instructions?: unknown;
  readonly prepareStep?: Callback;
  readonly onFinish?: Callback;
  readonly onEnd?: Callback;
}

type WithMemory<Given extends Settings> = Omit<Given, "tools" | "prepareStep" | "onFinish" | "onEnd"> & {
  tools: (Given["tools"] extends ToolSet ? Given["tools"] : unknown) & { recall: Tool<unknown, string> };
  prepareStep(step: Step): Promise<{ messages: ModelMessage[] }>;
  onFinish(event: Finish): Promise<void>;
};

type Start = (effect: { readonly key?: string }) => unknown;

/** A tool may stream its outputs. The last is its result. */
async function lastOutput(started: unknown, onOutput?: (output: unknown) => void): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(started))) return started;
  let last: unknown;
  for await (last of started as AsyncIterable<unknown>) onOutput?.(last);
  return last;
}

/** The SDK tells a streaming tool by what `execute` returns at once, which is before the guard has answered. */
async function* runStreaming(memory: Memory, tool: string, input: unknown, start: Start) {
  const outputs = new PassThrough({ objectMode: true });
  let ran = false;
  const result = memory.run({ tool, input }, (effect) => {
    ran = true;
    return lastOutput(start(effect), (output) => outputs.write([output]));
  });
  const end = () => outputs.end();
  result.then(end, end);
  for await (const [output] of outputs) yield output;
  const stored = await result;
  if (!ran) yield stored;
}

function guarded(memory: Memory, name: string, tool: ToolSet[string]): ToolSet[string] {
  checkArgument(`withMemory's \`tools.${name}\``, tool, OBJECT);
  const execute = tool.execute?.bind(tool) as ((input: unknown, options: unknown) => unknown) | undefined;
  if (!execute) return tool;
  const streams = Object.prototype.toString.call(tool.execute) === "[object AsyncGeneratorFunction]";
  return {
    ...tool,
    execute(input: unknown, options: object) {
      const start: Start = ({ key }) => execute(input, key ? { ...options, idempotencyKey: key } : options);
      if (streams) return runStreaming(memory, name, input, start);
      return memory.run({ tool: name, input }, (effect) => lastOutput(start(effect)));
    },
  } as ToolSet[string];
}

/**
 * Settings for `generateText`, `streamText` or `ToolLoopAgent`, in version 6 or 7: the tools behind the guard, a
 * `recall` tool, and callbacks that keep the context within budget. A `prepareStep` or `onFinish` of your own goes in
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
  const { tools = {}, prepareStep, onFinish, onEnd, ...rest } = settings;
  checkArgument("withMemory's `tools`", tools, OBJECT);
  const { description, parameters, execute } = memory.recallTool;
  return {
    ...rest,
    tools: {
      recall: { description, inputSchema: jsonSchema(parameters), execute },
      ...Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, guarded(memory, name, tool)])),
    },
    async prepareStep(step: Step) {
      const system = step.instructions ?? settings.instructions ?? settings.system;
      const messages = await memory.prepare(step.messages, { system });
      const own = Object(await prepareStep?.({ ...step, messages }));
      return { ...own, messages: own.messages ?? messages };
    },
    async onFinish(event: Finish) {
      await memory.record(event.steps.at(-1)?.response.messages ?? []);
      await (onEnd ?? onFinish)?.(event);
    },
  };
}
