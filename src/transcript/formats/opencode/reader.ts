import { type EventWriter, PARTS_PER_CALL } from "../../event-writer.js";
import type { Format } from "../../format.js";
import { type Fields, fields, list, num, str, sum, textOf } from "../../json.js";
import { inside, withoutTag } from "../../tags.js";
import { openSession } from "./session.js";
import { typedWords } from "./user-text.js";

interface OpenCodeState {
  trigger?: "auto" | "manual";
}

const BOOKKEEPING = /^(?:system|agent-switched|model-switched|skill)$/;

const KNOWN_PART =
  /^(?:text|tool|reasoning|file|step-start|step-finish|snapshot|patch|agent|subtask|retry|compaction)$/;

function outputOf(tool: string, state: Fields): string {
  const text = withoutTag(str(state.output) || textOf(state.content), "system-reminder");
  if (tool === "read") return inside(text, "content") ?? inside(text, "file") ?? text;
  if (tool === "task") return inside(text, "task_result") ?? withoutTag(text, "task_metadata");
  return text === "(no output)" ? "" : ["bash_metadata", "shell_metadata"].reduce(withoutTag, text);
}

function readTool(part: Fields, finished: boolean, out: EventWriter): void {
  const id = str(part.callID ?? part.id);
  const tool = str(part.tool ?? part.name);
  const state = fields(part.state);
  const [input, metadata] = [fields(state.input), fields(state.metadata)];
  // Until a call runs, its input is still arriving.
  if (state.status === "pending" || state.status === "streaming") return;
  out.call(id, tool, input);
  if (state.status === "completed") {
    out.exited(id, outputOf(tool, state), num(metadata.exit), metadata.exit === null ? "interrupted" : "ok");
    if (tool === "todowrite") out.todos(input.todos);
    const answers = tool === "question" ? list(metadata.answers).slice(0, PARTS_PER_CALL - 2) : [];
    for (const [index, answer] of answers.entries())
      out.answer(id, str(fields(list(input.questions)[index]).question), textOf(answer));
  } else if (state.status === "error") {
    const error = str(state.error) || str(fields(state.error).message);
    if (/^(?:Error: )?The user (?:rejected permission|dismissed this question)/.test(error))
      out.rejection(id, /with the following feedback: (.*)/s.exec(error)?.[1] ?? "");
    else out.result(id, error, /^Tool execution (?:aborted|interrupted)/.test(error) ? "interrupted" : "failed");
  }
  const child = str(metadata.sessionId ?? metadata.sessionID);
  if (child && finished) out.follows.push(child);
}

function readError(error: Fields, out: EventWriter): void {
  if (/abort/i.test(str(error.name ?? error.type))) out.interrupt();
  else out.fault(str(fields(error.data).message ?? error.message ?? error.name));
}

function readReply(info: Fields, parts: readonly Fields[], state: OpenCodeState, out: EventWriter): void {
  const finished = Boolean(fields(info.time).completed ?? info.error);
  const texts = parts.filter((part) => part.type === "text");
  if (info.summary === true) {
    if (info.error) readError(fields(info.error), out);
    else if (finished) out.add({ kind: "compaction", author: "host", summary: textOf(texts), ...state });
    return;
  }
  for (const { type } of finished ? parts : []) if (!KNOWN_PART.test(str(type))) out.unknown(type);
  const said = parts.filter((part) => part.type === "text" || part.type === "tool");
  for (const [index, part] of said.entries()) {
    out.skipTo(index * PARTS_PER_CALL);
    if (part.type === "tool") readTool(part, finished, out);
    else if (finished || fields(part.time).end || index < said.length - 1) out.message("agent", str(part.text));
  }
  if (!finished) return;
  out.skipTo(said.length * PARTS_PER_CALL);
  const { input, cache } = fields(info.tokens);
  out.usage(sum(input, fields(cache).read, fields(cache).write));
  if (info.error) readError(fields(info.error), out);
}

function readPrompt(parts: readonly Fields[], state: OpenCodeState, out: EventWriter): void {
  const compaction = parts.find((part) => part.type === "compaction");
  if (compaction) state.trigger = compaction.auto ? "auto" : "manual";
  const texts = parts.filter((part) => part.type === "text" && part.ignored !== true);
  out.message("human", typedWords(textOf(texts.filter((part) => part.synthetic !== true))));
  out.skipTo(1);
  for (const part of texts) if (part.synthetic === true) out.message("host", str(part.text));
}

/** OpenCode 2 keeps a message in one object, tagged by type. */
function readTagged(record: Fields, state: OpenCodeState, out: EventWriter): void {
  if (record.type === "user") out.message("human", typedWords(str(record.text)));
  else if (record.type === "assistant") readReply(record, list(record.content).map(fields), state, out);
  else if (record.type === "synthetic") out.message("host", str(record.text));
  else if (record.type === "undo") out.rewind(sum(record.to));
  else if (record.type === "shell") {
    const call = out.humanCommand(str(record.command));
    if (fields(record.time).completed)
      out.exited(call, str(fields(record.output).output ?? record.output), num(record.exit));
  } else if (record.type === "compaction") {
    const trigger = record.reason === "manual" ? "manual" : "auto";

    if ((record.status ?? "completed") === "completed")
      out.add({ kind: "compaction", author: "host", summary: str(record.summary), trigger });
  } else if (record.type === "idle") {
    if (record.outcome === "interrupted") out.interrupt();
    else if (record.error) readError(fields(record.error), out);
  } else if (record.type === "location-switched") out.describe({ cwd: str(fields(record.location).directory) });
  else if (!BOOKKEEPING.test(str(record.type))) out.unknown(record.type);
}

export const format: Format<OpenCodeState> = {
  start: () => ({}),

  unpack([document = {}], out) {
    const messages = list(document.messages).map((message) => ({
      id: fields(fields(message).info).id,
      ...fields(message),
    }));
    return openSession(fields(document.info), messages, out);
  },

  read(record, state, out) {
    const info = fields(record.info ?? record);
    const parts = list(record.parts).map(fields);
    out.at(fields(info.time).created);
    if (info.role === "user") readPrompt(parts, state, out);
    else if (info.role === "assistant") readReply(info, parts, state, out);
    else readTagged(record, state, out);
  },

  /** A subagent's session is in the same database. An export holds only its own. */
  locate: async (_session, path) => (/\.(?:db|sqlite3?)$/.test(path) ? path : undefined),
};
