// Some programs run the hooks that were installed for another. They read other parts of an answer, or none, so to answer
// them would use up reminders unseen, and tell the person of a block that does not hold.
import type { Payload } from "./host.js";

/** Cursor runs Claude Code's hooks. VS Code runs those and Copilot CLI's. */
export const isFromEditor = (payload: Payload): boolean =>
  "cursor_version" in payload || /[\\/]workspaceStorage[\\/]/.test(String(payload.transcript_path));

/**
 * Copilot CLI's variable alone is not enough, since a Claude Code that it starts inherits it. But Claude Code's
 * payloads have no timestamp.
 */
export const isFromCopilotCli = (payload: Payload): boolean =>
  Boolean(process.env.COPILOT_CLI) && "timestamp" in payload;
