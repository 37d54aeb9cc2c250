import type { CallEvent, Event } from "./event.js";
import { printed } from "./json.js";

const TODO_MARKS = { pending: "[ ]", active: "[>]", done: "[x]" };

function callText({ tool, input, action }: CallEvent): string {
  switch (action.kind) {
    case "shell":
      return action.command;
    case "read":
      return `${tool} ${action.path}`;
    case "edit":
      return [`${tool} ${action.paths.join(" ")}`, action.removed, action.added].filter(Boolean).join("\n");
    case "delegate":
      return `${tool} ${action.task}`;
    default:
      return `${tool} ${printed(input)}`;
  }
}

/** An event's words, whole and unmasked, for searching, counting and showing. Empty when it has none. */
export function eventText(event: Event): string {
  switch (event.kind) {
    case "message":
    case "result":
    case "plan":
    case "fault":
      return event.text;
    case "call":
      return callText(event);
    case "todos":
      return event.items.map((item) => `${TODO_MARKS[item.status]} ${item.text}`).join("\n");
    case "compaction":
      return event.summary ?? "";
    default:
      return "";
  }
}
