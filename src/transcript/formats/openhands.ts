import type { EventWriter } from "../event-writer.js";
import type { Format } from "../format.js";
import { type Fields, fields, idOf, num, str, sum } from "../json.js";

/** The actions that are calls, each with the name of a tool that does the same. */
const TOOLS = new Map<unknown, string>([
  ["run", "execute_bash"],
  ["run_ipython", "execute_ipython_cell"],
  ["read", "read"],
  ["write", "write"],
  ["edit", "edit"],
  ["browse", "fetch"],
  ["browse_interactive", "browser"],
  ["delegate", "delegate"],
  ["call_tool_mcp", "mcp"],
]);

function readAction(event: Fields, out: EventWriter): void {
  const { thought, ...args } = fields(event.args);
  const tool = TOOLS.get(event.action);
  if (event.action === "message")
    out.message(event.source === "user" ? "human" : event.source === "agent" ? "agent" : "host", str(args.content));
  else if (event.action === "finish") out.message("agent", str(args.final_thought || thought || event.message));
  else if (event.action === "task_tracking") out.todos(args.command === "plan" ? args.task_list : undefined);
  else if (event.action === "condensation")
    out.add({ kind: "compaction", author: "host", ...(args.summary ? { summary: str(args.summary) } : {}) });
  else if (tool) {
    out.message("agent", str(thought));
    if (tool === "mcp") out.call(idOf(event.id), str(args.name), args.arguments);
    else out.call(idOf(event.id), tool, args);
  }
  out.usage(sum(fields(fields(fields(event.tool_call_metadata).model_response).usage).prompt_tokens));
}

function readObservation(event: Fields, out: EventWriter): void {
  const [call, text, extras] = [idOf(event.cause), str(event.content), fields(event.extras)];
  const exit = num(fields(extras.metadata).exit_code ?? extras.exit_code);
  if (event.observation === "error" && !call) out.fault(text);
  else if (event.observation === "user_rejected") out.rejection(call, "");
  else if (event.observation === "error" || text.startsWith("ERROR:")) out.result(call, text, "failed");
  // An exit code of -1 means that the command has not finished.
  else if (exit === -1) out.result(call, text, "running");
  else if (call && (TOOLS.has(event.observation) || event.observation === "mcp")) out.exited(call, text, exit);
}

export const format: Format<null> = {
  start: () => null,

  read(event, _state, out) {
    out.at(event.timestamp);
    if ("action" in event) readAction(event, out);
    else if ("observation" in event) readObservation(event, out);
    else out.unknown(event.kind);
  },
};
