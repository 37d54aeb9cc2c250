import { MCP_SERVER } from "../hook-command.js";
import type { Payload, Reply } from "../host.js";
import { callHook } from "./call-hook.js";

// The parts of pi's extension interface that are used here.
interface Context {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly ui: {
    notify(message: string, type: "info"): void;
    confirm(title: string, message: string): Promise<boolean>;
  };
  readonly sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): readonly { readonly type: string }[];
  };
}

interface Pi {
  on(event: string, handler: (event: Payload, context: Context) => Promise<unknown>): void;
  sendMessage(message: { customType: string; content: string; display: boolean }): void;
  appendEntry(customType: string, data: Payload): void;
  registerMcpServer?(name: string, config: Payload): void;
}

export default function heldover(pi: Pi): void {
  async function ask(context: Context, event: string, fields: Payload = {}): Promise<Reply> {
    const reply = await callHook("pi", {
      hook_event_name: event,
      session_id: context.sessionManager.getSessionId(),
      transcript_path: context.sessionManager.getSessionFile(),
      cwd: context.cwd,
      ...fields,
    });
    if (reply.context) pi.sendMessage({ customType: "heldover", content: reply.context, display: false });
    if (reply.notice && context.hasUI) context.ui.notify(reply.notice, "info");
    else if (reply.notice) console.error(reply.notice);
    return reply;
  }

  pi.registerMcpServer?.("heldover", { ...MCP_SERVER, exposure: "direct" });
  pi.on("session_start", async (_, context) => {
    // `--continue` is reported as a plain start, so the history decides.
    const resumed = context.sessionManager.getEntries().some(({ type }) => type === "message");
    await ask(context, "SessionStart", { source: resumed ? "resume" : "startup" });
  });
  let offered: string | undefined;
  pi.on("session_before_compact", async ({ preparation, customInstructions }, context) => {
    const { summary } = await ask(context, "PreCompact", { replaceable: !customInstructions, keeps_turns: true });
    const { firstKeptEntryId, tokensBefore } = preparation as Payload;
    offered = summary;
    return summary ? { compaction: { summary, firstKeptEntryId, tokensBefore } } : undefined;
  });
  pi.on("session_compact", async ({ compactionEntry }, context) => {
    // Another extension's summary may have won, and the hook must then hear that ours was not used.
    if (offered && (compactionEntry as Payload).summary !== offered)
      await ask(context, "PreCompact", { replaceable: false });
    await ask(context, "SessionStart", { source: "compact" });
  });
  pi.on("input", async ({ text, source }, context) => {
    // pi stores an extension's prompt just as it stores a person's. This entry tells the transcript's reader which it is.
    if (source === "extension") pi.appendEntry("heldover-extension-prompt", { text });
    else await ask(context, "UserPromptSubmit", { prompt: text });
  });
  pi.on("tool_call", async ({ toolName, input }, context) => {
    const { denial, question } = await ask(context, "PreToolUse", { tool_name: toolName, tool_input: input });
    if (question && context.hasUI) {
      const allowed = await context.ui.confirm("Run this call?", question);
      return allowed ? undefined : { block: true, reason: `The user refused this call. ${question}` };
    }
    return denial ? { block: true, reason: denial } : undefined;
  });
  pi.on("agent_settled", async (_, context) => void (await ask(context, "Stop")));
}
