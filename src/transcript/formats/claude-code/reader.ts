import { digest } from "../../digest.js";
import type { EventWriter, MessageFields } from "../../event-writer.js";
import { type Format, recall, remember, take } from "../../format.js";
import { type Fields, fields, list, num, str, sum, textOf } from "../../json.js";
import { type Prompt, promptOf, writePlan } from "./prompt.js";
import type { ClaudeState } from "./state.js";
import { readNotification, readToolResult, readToolUse } from "./tools.js";

const BOOKKEEPING = new Set(
  `progress file-history-snapshot file-history-delta last-prompt permission-mode mode ai-title custom-title agent-name
   pr-link bridge-session summary tag agent-setting agent-color worktree-state result`.split(/\s+/),
);

const blocksOf = (content: unknown): Fields[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : list(content).map(fields);

function readPrompt(prompt: Prompt, state: ClaudeState, out: EventWriter, more?: MessageFields): void {
  switch (prompt.kind) {
    case "typed":
    case "command":
      state.lastSaid = out.n;
      state.busy = true;
      out.message("human", prompt.text, prompt.kind === "command" ? { via: "command" } : more);
      return;
    case "host":
      out.message("host", prompt.text);
      return;
    case "plan":
      writePlan(prompt.text, out);
      return;
    case "notification":
      readNotification(prompt.text, state, out);
      return;
    case "shell":
      state.humanCall = out.humanCommand(prompt.text);
      return;
    case "shell-output":
      out.result(state.humanCall, prompt.text, "ok");
      return;
    case "interrupt":
      state.busy = false;
      out.interrupt();
      return;
  }
}

/** One message may be several blocks; what the person typed in them is one turn. */
function promptsOf(content: unknown, byHuman: boolean): Prompt[] {
  const prompts: Prompt[] = [];
  for (const block of blocksOf(content)) {
    if (block.type !== "text") continue;
    const prompt = promptOf(str(block.text));
    const last = prompts.at(-1);
    if (!byHuman && (prompt.kind === "typed" || prompt.kind === "command")) prompts.push({ ...prompt, kind: "host" });
    else if (prompt.kind === "typed" && last?.kind === "typed")
      prompts[prompts.length - 1] = { kind: "typed", text: `${last.text}\n\n${prompt.text}` };
    else if (prompt.kind !== "nothing") prompts.push(prompt);
  }
  return prompts;
}

function fromHuman(record: Fields): boolean {
  const origin = fields(record.origin).kind;
  return record.isMeta !== true && record.promptSource !== "system" && (origin === undefined || origin === "human");
}

function wasQueued(prompt: Prompt, state: ClaudeState): boolean {
  return "text" in prompt && state.queued.length > 0 && take(state.queued, digest(prompt.text)) !== undefined;
}

function readSummary(text: string, state: ClaudeState, out: EventWriter): void {
  out.add({ kind: "compaction", author: "host", summary: text, ...state.boundary });
  delete state.boundary;
}

function readUser(record: Fields, state: ClaudeState, out: EventWriter): void {
  const content = fields(record.message).content;
  if (record.isCompactSummary === true) {
    readSummary(textOf(content), state, out);
    return;
  }
  const results = list(content).filter((block) => fields(block).type === "tool_result");
  for (const block of results) readToolResult(fields(block), fields(record.toolUseResult), state, out);
  if (out.subagent) return;
  for (const prompt of promptsOf(content, fromHuman(record))) {
    if (wasQueued(prompt, state)) continue;
    if (prompt.kind === "typed" && results.length === 0 && typeof record.uuid === "string") {
      const parent = str(record.parentUuid);
      const sibling = parent ? recall(state.prompts, parent) : undefined;
      if (sibling !== undefined && sibling < out.n) out.rewind(sibling);
      remember(state.prompts, parent, out.n);
    }
    readPrompt(prompt, state, out);
  }
}

function readAssistant(record: Fields, state: ClaudeState, out: EventWriter): void {
  const message = fields(record.message);
  if (message.model === "<synthetic>") {
    const text = textOf(message.content);
    if (text !== "No response requested.") out.fault(text);
    return;
  }
  for (const block of blocksOf(message.content)) {
    if (block.type === "text") out.message("agent", str(block.text));
    else if (block.type === "tool_use") readToolUse(block, state, out);
  }
  if (out.subagent || message.id === state.reply) return;
  state.reply = str(message.id);
  const usage = fields(message.usage);
  out.usage(sum(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens));
}

function readSystem(record: Fields, state: ClaudeState, out: EventWriter): void {
  if (record.subtype === "compact_boundary" && !out.subagent) {
    const { trigger, preTokens } = fields(record.compactMetadata);
    state.boundary = {
      ...(trigger === "auto" || trigger === "manual" ? { trigger } : {}),
      ...(num(preTokens) ? { tokensBefore: num(preTokens) } : {}),
    };
  } else if (record.subtype === "local_command") {
    const prompt = promptOf(str(record.content));
    if (prompt.kind === "command") readPrompt(prompt, state, out);
  }
}

function readAttachment(attachment: Fields, state: ClaudeState, out: EventWriter): void {
  if (attachment.type === "hook_additional_context") {
    for (const text of [attachment.content].flat()) out.message("host", str(text), { via: "hook" });
  } else if (attachment.type === "queued_command") {
    const byHuman = (attachment.commandMode ?? "prompt") === "prompt" && fromHuman(attachment);
    for (const prompt of promptsOf(attachment.prompt, byHuman))
      if (!wasQueued(prompt, state)) readPrompt(prompt, state, out, { via: "queued" });
  }
}

/** In older releases the queue holds the only copy of a message typed mid-turn, so it is read as it is typed. */
function readQueue(record: Fields, state: ClaudeState, out: EventWriter): void {
  for (const prompt of promptsOf(record.content, true)) {
    if (prompt.kind !== "typed" && prompt.kind !== "notification") continue;
    if (record.operation === "enqueue" && state.busy && !prompt.text.startsWith("/")) {
      remember(state.queued, digest(prompt.text), out.n);
      readPrompt(prompt, state, out, { via: "queued" });
    } else if (record.operation === "popAll") {
      const line = take(state.queued, digest(prompt.text));
      if (line !== undefined) out.rewind(line);
    }
  }
}

export const claudeCode: Format<ClaudeState> = {
  start: () => ({
    awaited: [],
    jobs: [],
    tasks: [],
    prompts: [],
    queued: [],
    lastSaid: 0,
    busy: false,
    reply: "",
    humanCall: "",
  }),

  read(record, state, out) {
    out.name(str(record.sessionId));
    out.at(record.timestamp);
    if (record.isSidechain === true) out.subagent = str(record.agentId) || "subagent";
    else out.describe({ cwd: str(record.cwd), gitBranch: str(record.gitBranch) });
    switch (record.type) {
      case "user":
        return readUser(record, state, out);
      case "assistant":
        return readAssistant(record, state, out);
      case "system":
        return readSystem(record, state, out);
      case "attachment":
        return readAttachment(fields(record.attachment), state, out);
      case "queue-operation":
        return readQueue(record, state, out);
      default:
        if (!BOOKKEEPING.has(str(record.type))) out.unknown(record.type);
    }
  },
};
