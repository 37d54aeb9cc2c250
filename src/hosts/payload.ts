import type { HookCall, Moment, Payload, Reply } from "./host.js";

// Hosts' payloads are checked by hand because loading a schema library would cost more than the whole hook.

export const optionalText = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export function requiredText(payload: Payload, field: string): string {
  const value = payload[field];
  if (typeof value === "string") return value;
  throw new Error(`the host's payload has no ${field}`);
}

export const promptIn = (payload: Payload): Moment => ({ kind: "prompt", text: requiredText(payload, "prompt") });

export const callIn = (payload: Payload): Moment => ({
  kind: "call",
  tool: requiredText(payload, "tool_name"),
  input: payload.tool_input,
  id: optionalText(payload.tool_use_id),
});

export const startIn = ({ source }: Payload): Moment => ({
  kind: "start",
  fresh: source === "startup" || source === "clear",
  compacted: source === "compact",
});

/** A command hook can only steer. Heldover's own plugins say what they can do. */
const compactionIn = (payload: Payload): Moment => ({
  kind: "compaction",
  replaceable: payload.replaceable === true,
  steerable: payload.steerable === true || payload.replaceable === undefined,
  keepsTurns: payload.keeps_turns === true,
  lastMessage: optionalText(payload.last_message),
});

/** A turn that a hook has already sent back may end, whatever the agent says. So may one in a host that cannot be told otherwise. */
export const stopIn =
  (field: string) =>
  (payload: Payload): Moment => ({
    kind: "pause",
    turn: payload.stop_hook_active === false ? { message: optionalText(payload[field]) } : undefined,
  });

/** Claude Code's names for events, which Codex and Heldover's own plugins use too. */
export const COMMON_EVENTS = {
  SessionStart: startIn,
  SubagentStart: (): Moment => ({ kind: "subagent" }),
  UserPromptSubmit: promptIn,
  PreToolUse: callIn,
  PreCompact: compactionIn,
  Stop: stopIn("last_assistant_message"),
  SessionEnd: (): Moment => ({ kind: "pause", last: true }),
};

/** Those that `init` asks of every such host. `PreCompact` is of use only where it can steer the summary. */
export const INSTALLED_EVENTS = Object.keys(COMMON_EVENTS).filter((event) => event !== "PreCompact");

export const COMMON_NAMES = { prompt: "UserPromptSubmit", call: "PreToolUse" };

/** Reads the fields that every host sends, and the rest through the entry for the payload's event. */
export function readEvents(events: Readonly<Record<string, (payload: Payload) => Moment>>) {
  return (payload: Payload): HookCall | undefined => {
    const event = requiredText(payload, "hook_event_name");
    const moment = Object.hasOwn(events, event) ? events[event]?.(payload) : undefined;
    if (!moment) return undefined;
    return {
      moment,
      session: requiredText(payload, "session_id"),
      cwd: optionalText(payload.cwd) ?? process.cwd(),
      transcript: optionalText(payload.transcript_path),
      agent: optionalText(payload.agent_id),
    };
  };
}

/** Codex runs the tool when a reply has one key that it does not know, so nothing may be added here. */
export function writeCommonReply({ context, denial, sendBack, notice }: Reply, payload: Payload): unknown {
  if (sendBack) return { systemMessage: notice, decision: "block", reason: sendBack };
  const specific = denial
    ? { permissionDecision: "deny", permissionDecisionReason: denial }
    : context && { additionalContext: context };
  return {
    systemMessage: notice,
    hookSpecificOutput: specific ? { hookEventName: payload.hook_event_name, ...specific } : undefined,
  };
}
