import { longRegex } from "../../../text/long-regex.js";
import type { EventWriter, MessageFields } from "../../event-writer.js";
import { type Fields, fields, list, str } from "../../json.js";
import { field, inside, withoutTag } from "../../tags.js";
import type { TurnState } from "./state.js";
import { readNotification } from "./tools.js";

/** What a block of text under the user role turns out to be. */
export interface Prompt {
  readonly kind: "typed" | "command" | "host" | "summary" | "plan" | "notification" | "shell" | "output" | "interrupt";
  readonly text: string;
}

/** Spans that may share a block with typed text. */
const HOST_SPANS = [
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "system_instruction",
  "system-instruction",
];
const HOST_TEXT = longRegex(String.raw`^(?:<(?:local-command-\w+|teammate-message|user-prompt-submit-hook|channel|tick|
  bash-notification|agent-notification|environment_context|skill|turn_aborted)[ >]|
  Caveat: The messages below were generated|Base directory for this skill:|Stop hook feedback:|Unknown (?:skill|
  slash command): |# AGENTS\.md instructions|\[Image: (?:source|original)|Tool loaded\.$|
  System: Please continue\.$|Continue from where you left off\.$)`);
const PLAN_OPENING = "Implement the following plan:";
/** The arguments of these commands are settings, not words for the agent. */
const SETTINGS_COMMAND =
  /^\/(?:model|effort|config|theme|resume|rename|login|mcp|plugins?|permissions|export|add-dir|color|fast|copy|output-style)$/;

/** Markers count only at the start of a block: people paste logs and transcripts that hold them too. */
function promptOf(block: string): Prompt {
  const text = (block.includes("<") ? HOST_SPANS.reduce(withoutTag, block) : block).trim();
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return { kind: "interrupt", text };
  if (text.startsWith("This session is being continued from a previous")) return { kind: "summary", text };
  if (text.startsWith("<task-notification>")) return { kind: "notification", text };
  if (text.startsWith("<bash-input>")) return { kind: "shell", text: inside(text, "bash-input") ?? "" };
  if (/^<bash-std(?:out|err)>/.test(text))
    return { kind: "output", text: [inside(text, "bash-stdout"), inside(text, "bash-stderr")].join("\n").trim() };
  if (/^<command-(?:name|message)>/.test(text)) {
    const name = field(text, "command-name") ?? "";
    const words = inside(text, "command-args");
    if (words && !SETTINGS_COMMAND.test(name)) return { kind: "command", text: words };
    return { kind: "host", text: `${name} ${words ?? ""}` };
  }
  if (text.startsWith(PLAN_OPENING)) return { kind: "plan", text: text.slice(PLAN_OPENING.length) };
  if (HOST_TEXT.test(text)) return { kind: "host", text };
  // In an export from Gemini CLI, the files that a prompt mentions follow it in the same block.
  const files = text.indexOf("\n--- Content from referenced files ---\n");
  return { kind: "typed", text: files < 0 ? text : text.slice(0, files) };
}

export const blocksOf = (content: unknown): Fields[] =>
  (Array.isArray(content) ? list(content) : [content]).map((block) =>
    typeof block === "string" ? { type: "text", text: block } : fields(block),
  );

/** One message may be several blocks; what the person typed in them is one turn. */
export function promptsOf(content: unknown, byHuman: boolean): Prompt[] {
  const prompts: Prompt[] = [];
  for (const block of blocksOf(content)) {
    if (block.type !== "text" && block.type !== "input_text") continue;
    const { kind, text } = promptOf(str(block.text));
    const last = prompts.at(-1);
    if (!text && kind !== "output") continue;
    if (!byHuman && (kind === "typed" || kind === "command")) prompts.push({ kind: "host", text });
    else if (kind === "typed" && last?.kind === "typed")
      prompts.splice(-1, 1, { kind, text: `${last.text}\n\n${text}` });
    else prompts.push({ kind, text });
  }
  return prompts;
}

/** After an approved plan the host says where the planning transcript is, and then adds what the person typed. */
function readPlan(text: string, out: EventWriter): void {
  const [plan = "", trailer = ""] = text.split("\nIf you need specific details from before exiting plan mode");
  out.plan(plan);
  out.message("human", trailer.split("User feedback on this plan: ")[1] ?? "");
}

export function readPrompt({ kind, text }: Prompt, state: TurnState, out: EventWriter, more?: MessageFields): void {
  if (kind === "typed") out.message("human", text, more);
  else if (kind === "command") out.message("human", text, { via: "command" });
  else if (kind === "host") out.message("host", text);
  else if (kind === "summary") out.add({ kind: "compaction", author: "host", summary: text });
  else if (kind === "plan") readPlan(text, out);
  else if (kind === "notification") readNotification(text, state, out);
  else if (kind === "shell") state.humanCall = out.humanCommand(text);
  else if (kind === "output") out.result(state.humanCall, text, "ok");
  else out.interrupt();
}
