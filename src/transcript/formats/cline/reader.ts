import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EventWriter } from "../../event-writer.js";
import type { Format } from "../../format.js";
import { type Fields, fields, list, str, sum, textOf, unpacked } from "../../json.js";
import { blocksOf } from "../claude-code/prompt.js";
import { type ClineState, readCall, readReplyText } from "./calls.js";
import { RESULT_HEADER, readResult, readTextResult, wordsIn } from "./results.js";

const DIRECTORY = /^# Current Work(?:ing|space) Directory \((.+)\) Files/m;
const CONTINUED = "This session is being continued from a previous conversation";

function readUser(message: Fields, state: ClineState, out: EventWriter): void {
  const blocks = blocksOf(message.content).values();
  const { displayRole, kind } = fields(message.metadata);
  for (const block of blocks) {
    const text = block.type === "text" ? str(block.text).trim() : "";
    const header = RESULT_HEADER.exec(text);
    const words = wordsIn(text);
    if (block.type === "tool_result")
      readResult(str(block.tool_use_id), block.content, block.is_error === true, state, out);
    else if (header)
      readTextResult(header[1] ?? "", text.slice(header[0].length) || str(blocks.next().value?.text), state, out);
    else if (text.startsWith("<environment_details>")) out.describe({ cwd: DIRECTORY.exec(text)?.[1] });
    else if (text.startsWith(CONTINUED)) out.add({ kind: "compaction", author: "host", summary: text });
    else if (displayRole || kind) out.message("host", text);
    // Roo Code may resume a task with its subtask's report, in the tag that it uses for the person's words.
    else if (words !== undefined && state.open.some(([call]) => call === state.subtask))
      readResult(state.subtask ?? "", words, false, state, out);
    else if (words !== undefined) out.message("human", words);
    // A task's history always tags what was typed. In a session's messages it may be bare, and the host's notes are bracketed.
    else out.message(message.bare === true && !/^(?:\[[A-Z ]+\]|<[a-z_]+[ >])/.test(text) ? "human" : "host", text);
  }
  state.subtask = undefined;
}

function readReply(message: Fields, state: ClineState, out: EventWriter): void {
  for (const block of blocksOf(message.content))
    if (block.type === "text") readReplyText(str(block.text), state, out);
    else if (block.type === "tool_use") readCall(str(block.id), str(block.name), fields(block.input), state, out);
  out.usage(sum(fields(message.metrics).inputTokens));
}

/** Roo Code notes beside a task whether another task began it, and so wrote its prompt. */
function parentOfTask(folder: string): string {
  try {
    return str(fields(unpacked(readFileSync(join(folder, "history_item.json"), "utf8"))).parentTaskId);
  } catch {
    return "";
  }
}

/** A task's `api_conversation_history.json`, from Cline or Roo Code, or a session's `ID.messages.json`, from newer Cline. */
export const format: Format<ClineState> = {
  start: () => ({ open: [], question: "" }),

  sessionAt(path) {
    const name = /\/tasks\/([\w-]+)\/api_conversation_history\.json$/.exec(path)?.[1];
    return name ? { name, parent: parentOfTask(dirname(path)) } : {};
  },

  unpack([document = {}], out) {
    out.name(str(document.sessionId));
    out.describe({ parent: document.agent === "lead" ? "" : "unknown" });
    return list(document.messages).map((message) => ({ ...fields(message), bare: true }));
  },

  read(message, state, out) {
    out.at(message.ts);
    if (message.isSummary === true || fields(message.metadata).kind === "compaction_summary")
      out.add({ kind: "compaction", author: "host", summary: textOf(blocksOf(message.content).slice(0, 1)) });
    else if (message.role === "user") readUser(message, state, out);
    else if (message.role === "assistant") readReply(message, state, out);
    else if (message.type !== "reasoning") out.unknown(message.role);
  },
};
