import type { EventWriter, MessageFields } from "../../event-writer.js";
import { inside, withoutTag } from "../../tags.js";

/** What a block of text under the user role turns out to be. */
export type Prompt =
  | { readonly kind: "typed" | "command" | "host" | "plan" | "notification" | "shell"; readonly text: string }
  | { readonly kind: "shell-output"; readonly text: string }
  | { readonly kind: "interrupt" | "nothing" };

const SHARED_SPANS = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "system_instruction"];
const HOST_TEXT =
  /^(?:<(?:local-command-\w+|teammate-message|user-prompt-submit-hook|channel|tick|bash-notification|agent-notification)[ >]|Caveat: The messages below were generated|This session is being continued from|Base directory for this skill:|Stop hook feedback:|Unknown (?:skill|slash command): |\[Image: (?:source|original))/;
const PLAN_OPENING = "Implement the following plan:";
/** The arguments of these commands are settings, not words for the agent. */
const SETTINGS_COMMAND =
  /^\/(?:model|effort|config|theme|resume|rename|login|mcp|plugins?|permissions|export|add-dir|color|fast|copy|output-style)$/;

/** Markers count only at the start of a block: people paste logs and transcripts that hold them too. */
export function promptOf(block: string): Prompt {
  const text = (block.includes("<") ? SHARED_SPANS.reduce(withoutTag, block) : block).trim();
  if (!text) return { kind: "nothing" };
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return { kind: "interrupt" };
  if (text.startsWith("<task-notification>")) return { kind: "notification", text };
  if (text.startsWith("<bash-input>")) return { kind: "shell", text: inside(text, "bash-input") ?? "" };
  if (/^<bash-std(?:out|err)>/.test(text)) {
    const output = [inside(text, "bash-stdout"), inside(text, "bash-stderr")];
    return { kind: "shell-output", text: output.filter(Boolean).join("\n") };
  }
  if (/^<command-(?:name|message)>/.test(text)) {
    const name = inside(text, "command-name") ?? "";
    const words = inside(text, "command-args");
    if (words && !SETTINGS_COMMAND.test(name)) return { kind: "command", text: words };
    return { kind: "host", text: `${name} ${words ?? ""}` };
  }
  if (text.startsWith(PLAN_OPENING)) return { kind: "plan", text: text.slice(PLAN_OPENING.length) };
  return { kind: HOST_TEXT.test(text) ? "host" : "typed", text };
}

/** After an approved plan the host says where the planning transcript is, and then adds what the person typed. */
export function writePlan(text: string, out: EventWriter, more?: MessageFields): void {
  const [plan = "", trailer = ""] = text.split(/\n+If you need specific details from before exiting plan mode/);
  out.plan(plan);
  out.message("human", trailer.split(/User feedback on this plan: /)[1] ?? "", more);
}
