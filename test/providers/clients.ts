// Each way to reach a provider, with its real packages. `start(url, read)` gives a function that runs one prompt to
// its end on a memory, and keeps between prompts only what an application of that kind would.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { tool as langchainTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import { generateText, jsonSchema, stepCountIs } from "ai";
import { createAgent } from "langchain";
import OpenAI from "openai";
import * as aiSdkAdapter from "../../src/adapters/ai-sdk.js";
import { memoryMiddleware } from "../../src/adapters/langgraph.js";
import * as agentsAdapter from "../../src/adapters/openai-agents.js";
import { anthropic } from "./anthropic.js";
import { gemini } from "./gemini.js";
import { openaiChat, openaiResponses } from "./openai.js";

agents.setTracingDisabled(true);

const [apiKey, CLAUDE, GPT, GEMINI] = ["made-up", "claude-opus-5-5", "gpt-5.6", "gemini-3-pro-preview"];
const SYSTEM = "You audit a warehouse's records.";
const READ = { name: "read", description: "Reads a file" };
const parameters = {
  type: "object",
  properties: { path: { type: "string" } },
  required: ["path"],
  additionalProperties: false,
};
const user = (content) => ({ role: "user", content });
const openai = (baseURL) => new OpenAI({ baseURL, apiKey, maxRetries: 0 });

/** `keeps` is the history, nothing, or the id of the last response. */
const aiSdk =
  (modelAt, { keeps = "history", more = () => ({}), providerOptions = {} } = {}) =>
  (url, read) => {
    const history = [];
    let previousResponseId: string | undefined;
    return async (memory, prompt) => {
      const tools = { read: { inputSchema: jsonSchema(parameters), execute: ({ path }) => read(path) }, ...more() };
      const result = await generateText({
        model: modelAt(url),
        messages: [...history, user(prompt)],
        stopWhen: stepCountIs(99),
        maxRetries: 0,
        providerOptions: previousResponseId ? { openai: { previousResponseId } } : providerOptions,
        ...aiSdkAdapter.withMemory(memory, { instructions: SYSTEM, tools }),
      });
      if (keeps === "history") history.push(user(prompt), ...result.responseMessages);
      if (keeps === "id") previousResponseId = result.response.id;
    };
  };

const langchain = (modelAt) => (url, read) => {
  let messages = [];
  return async (memory, prompt) => {
    const tools = [langchainTool(({ path }) => read(path), { ...READ, schema: parameters })];
    const agent = createAgent({
      model: modelAt(url),
      tools,
      systemPrompt: SYSTEM,
      middleware: [memoryMiddleware(memory)],
    });
    ({ messages } = await agent.invoke({ messages: [...messages, user(prompt)] }, { recursionLimit: 500 }));
  };
};

const agentsSdk =
  (Model, held = () => ({})) =>
  (url, read) => {
    let last = null;
    return async (memory, prompt) => {
      const { tool, recall, runOptions } = agentsAdapter.withMemory(memory);
      const tools = [recall, tool({ ...READ, parameters, execute: ({ path }) => read(path) })];
      const agent = new agents.Agent({ name: "main", instructions: SYSTEM, model: new Model(openai(url), GPT), tools });
      last = await agents.run(agent, prompt, { ...runOptions, maxTurns: 99, ...held(last) });
    };
  };

/** `ask` sends a request with these tools, and gives the reply's messages, its usage, and the messages that answer its calls. */
const plainLoop =
  (askAt, { asUser = user, keeps = "history" } = {}) =>
  (url, read) => {
    const ask = askAt(url, read);
    let messages = [];
    return async (memory, prompt) => {
      messages.push(asUser(prompt));
      for (let usage = null; ; ) {
        const request = await memory.prepare(messages, { system: SYSTEM, usage, heldByProvider: keeps === "id" });
        const answer = await ask(request, [{ ...READ, parameters }, ...memory.toolsFor(request)]);
        ({ usage } = answer);
        if (keeps === "id" || answer.results.length === 0) await memory.record(answer.reply, { usage });
        const before = { history: messages, request, id: [] }[keeps];
        messages = [...before, ...(keeps === "id" ? [] : answer.reply), ...answer.results];
        if (answer.results.length === 0) return;
      }
    };
  };

const askAnthropic = (baseURL, read) => async (messages, tools) => {
  const { content, usage } = await new Anthropic({ baseURL, apiKey, maxRetries: 0 }).messages.create({
    model: CLAUDE,
    max_tokens: 1000,
    system: SYSTEM,
    cache_control: { type: "ephemeral" },
    tools: [
      ...tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
      { type: "web_search_20250305", name: "web_search" },
    ],
    messages,
  });
  const document = (data) => [{ type: "document", source: { type: "text", media_type: "text/plain", data } }];
  const results = content
    .filter(({ type }) => type === "tool_use")
    .map(({ id, input }) => ({ type: "tool_result", tool_use_id: id, content: document(read(input.path)) }));
  return { reply: [{ role: "assistant", content }], usage, results: results.length > 0 ? [user(results)] : [] };
};

const askChat = (url, read) => async (messages, offered) => {
  const tools = offered.map((tool) => ({ type: "function", function: tool }));
  const all = [{ role: "system", content: SYSTEM }, ...messages];
  const { choices, usage } = await openai(url).chat.completions.create({ model: GPT, tools, messages: all });
  const [{ message }] = choices;
  const result = ({ id, function: call }) => ({
    role: "tool",
    tool_call_id: id,
    content: read(JSON.parse(call.arguments).path),
  });
  return { reply: [message], usage, results: (message.tool_calls ?? []).map(result) };
};

const askResponses = (chains) => (url, read) => {
  let previous_response_id: string | undefined;
  return async (input, offered) => {
    const tools = offered.map((tool) => ({ type: "function", ...tool }));
    const { id, output, usage } = await openai(url).responses.create({
      model: GPT,
      instructions: SYSTEM,
      tools,
      input,
      previous_response_id,
    });
    if (chains) previous_response_id = id;
    const result = (call) => ({
      type: "function_call_output",
      call_id: call.call_id,
      output: read(JSON.parse(call.arguments).path),
    });
    return { reply: output, usage, results: output.filter(({ type }) => type === "function_call").map(result) };
  };
};

const askGemini = (baseUrl, read) => async (contents, tools) => {
  const declared = ({ name, description, parameters }) => ({ name, description, parametersJsonSchema: parameters });
  const config = {
    systemInstruction: SYSTEM,
    tools: [{ functionDeclarations: tools.map(declared) }],
  };
  const { models } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
  const {
    candidates,
    usageMetadata,
    functionCalls = [],
  } = await models.generateContent({ model: GEMINI, contents, config });
  const parts = functionCalls.map(({ name, args }) => ({
    functionResponse: { name, response: { output: read(args.path) } },
  }));
  return {
    reply: [candidates[0].content],
    usage: usageMetadata,
    results: parts.length > 0 ? [{ role: "user", parts }] : [],
  };
};

const claude = (baseURL) => createAnthropic({ baseURL, apiKey })(CLAUDE);
const gpt = (baseURL) => createOpenAI({ baseURL, apiKey });
const webSearch = () => ({ web_search: createAnthropic({ apiKey }).tools.webSearch_20250305() });
const chatOpenAI = (useResponsesApi) => (baseURL) =>
  new ChatOpenAI({ model: GPT, apiKey, maxRetries: 0, useResponsesApi, configuration: { baseURL } });
const geminiUser = (text) => ({ role: "user", parts: [{ text }] });

/** Memory holds the history. */
export const CLIENTS = {
  "AI SDK, Anthropic": [anthropic, aiSdk(claude, { more: webSearch })],
  "AI SDK, Anthropic, prompts only": [anthropic, aiSdk(claude, { keeps: "nothing" })],
  "AI SDK, Responses": [
    openaiResponses,
    aiSdk((url) => gpt(url)(GPT), { providerOptions: { openai: { store: false } } }),
  ],
  "AI SDK, Responses with stored items": [openaiResponses, aiSdk((url) => gpt(url)(GPT))],
  "AI SDK, Chat": [openaiChat, aiSdk((url) => gpt(url).chat(GPT))],
  "AI SDK, Gemini": [gemini, aiSdk((baseURL) => createGoogleGenerativeAI({ baseURL, apiKey })(GEMINI))],
  "LangChain, Anthropic": [
    anthropic,
    langchain(
      (anthropicApiUrl) =>
        new ChatAnthropic({ model: CLAUDE, apiKey, anthropicApiUrl, maxRetries: 0, maxTokens: 1000 }),
    ),
  ],
  "LangChain, Chat": [openaiChat, langchain(chatOpenAI(false))],
  "LangChain, Responses": [openaiResponses, langchain(chatOpenAI(true))],
  "OpenAI Agents, Responses": [openaiResponses, agentsSdk(agents.OpenAIResponsesModel)],
  "OpenAI Agents, Chat": [openaiChat, agentsSdk(agents.OpenAIChatCompletionsModel)],
  "Anthropic's SDK": [anthropic, plainLoop(askAnthropic)],
  "OpenAI's SDK, Chat": [openaiChat, plainLoop(askChat, { keeps: "request" })],
  "OpenAI's SDK, Responses": [openaiResponses, plainLoop(askResponses(false))],
  "Gemini's SDK": [gemini, plainLoop(askGemini, { asUser: geminiUser })],
  "Gemini's SDK, the request fed back": [gemini, plainLoop(askGemini, { asUser: geminiUser, keeps: "request" })],
};

/** The provider holds it. */
export const HELD_CLIENTS = {
  "AI SDK, previousResponseId": aiSdk((url) => gpt(url)(GPT), { keeps: "id" }),
  "OpenAI Agents, previousResponseId": agentsSdk(agents.OpenAIResponsesModel, (last) => ({
    previousResponseId: last?.lastResponseId ?? "resp_0",
  })),
  "OpenAI Agents, conversationId": agentsSdk(agents.OpenAIResponsesModel, () => ({ conversationId: "conv_1" })),
  "OpenAI's SDK, previous_response_id": plainLoop(askResponses(true), { keeps: "id" }),
};
