// What each step sends to the model, and what is stored of its reply.
import { type BaseMessageLike, coerceMessageLikeToMessage } from "@langchain/core/messages";
import type { AgentMiddleware } from "langchain";
import type { Memory } from "../../memory/memory.js";
import { partsOf, roleOf } from "../../memory/messages/shapes.js";
import { digest } from "../../transcript/digest.js";
import { fields } from "../../transcript/json.js";
import { parentTaskOf } from "./workers.js";

/** Anthropic refuses a request with more. */
const MOST_MARKERS = 4;

type WrapModelCall = NonNullable<AgentMiddleware["wrapModelCall"]>;

type Request = Parameters<WrapModelCall>[0];

function isAnthropic({ model }: Request): boolean {
  const { getName, _defaultConfig } = fields(model);
  const name = typeof getName === "function" ? getName.call(model) : "";
  return name === "ChatAnthropic" || fields(_defaultConfig).modelProvider === "anthropic";
}

/** Has Anthropic put a cache marker at the end, unless the application sets its own. Others cache by themselves. */
function withCaching(request: Request): Request {
  const { messages, systemMessage, modelSettings } = request;
  const isMarked = (message: unknown) => partsOf(message).some((part) => part.cache_control);
  if (!isAnthropic(request) || modelSettings?.cache_control || messages.some(isMarked)) return request;
  const taken = [...partsOf(systemMessage), ...request.tools.map((tool) => fields(fields(tool).extras ?? tool))];
  if (taken.filter((holder) => holder.cache_control).length >= MOST_MARKERS) return request;
  return { ...request, modelSettings: { ...modelSettings, cache_control: { type: "ephemeral" } } };
}

/** A call to a tool that was left out here is still answered, since the agent itself has them all. */
function withoutTools({ tools, toolChoice }: Request, own: readonly unknown[]): Request["tools"] {
  const chosen = fields(fields(toolChoice).function).name;
  return tools.filter((tool) => !own.includes(tool) || tool.name === chosen);
}

/** `own` are memory's tools, as the agent has them. */
export async function callModel(
  memory: Memory,
  own: readonly unknown[],
  ...[request, handler]: Parameters<WrapModelCall>
) {
  // LangGraph gives each message an id, so the prompt's names its run in any process.
  const prompt = request.messages.findLast((message) => roleOf(message) === "human");
  const run = digest(`${parentTaskOf(request.runtime)} ${prompt?.id}`);
  const { previous_response_id, conversation } = request.modelSettings ?? {};
  const options = { system: request.systemMessage, run, heldByProvider: Boolean(previous_response_id ?? conversation) };
  const prepared = await memory.prepare<BaseMessageLike>(request.messages, options);
  const tools = memory.toolsFor(prepared).length > 0 ? request.tools : withoutTools(request, own);
  const shaped = { ...request, tools, messages: prepared.map(coerceMessageLikeToMessage) };
  // With `keepTurns` the end is about to change, so caching it would be paid for and never read.
  const reply = await handler(memory.keepTurns ? shaped : withCaching(shaped));
  // A reply with calls is stored with their results, by which time other middleware has had its say on them.
  if ("content" in reply && !reply.tool_calls?.length) await memory.record([reply], { run });
  return reply;
}
