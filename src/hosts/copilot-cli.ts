import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { hooksDirectory, readStored, writeStored } from "./hook/session-store.js";
import { HOST_TIMEOUT, hookCommand } from "./hook-command.js";
import type { HookCall, HookEntry, Host, Moment, Payload, Reply } from "./host.js";
import { isFromEditor } from "./other-callers.js";
import { COMMON_EVENTS, COMMON_NAMES, optionalText, readEvents, requiredText } from "./payload.js";
import { entriesOf, firstField, sessionIn } from "./session-files.js";

const home = (): string => process.env.COPILOT_HOME || join(homedir(), ".copilot");
const sessionsFolder = (): string => join(home(), "session-state");

/** Under Claude Code's names for events, Copilot CLI sends Claude Code's names for fields and tools. */
const events = {
  ...COMMON_EVENTS,
  SessionStart: ({ source }: Payload): Moment => ({ kind: "start", fresh: source !== "resume", compacted: false }),
  PreCompact: (): Moment => ({ kind: "pause", compacting: true }),
};
const readEvent = readEvents(events);

const noteOf = (agent: string): string =>
  join(hooksDirectory(), "sessions", `_${encodeURIComponent(agent).slice(-200)}`, "session.json");

/**
 * A subagent's payloads name only the agent that started it, which may be another subagent. The one that announces it,
 * which has no event name, gives the session's transcript, so the session is noted then.
 */
function sessionOf(payload: Payload): string {
  const [agent, transcript] = [optionalText(payload.agent_id), optionalText(payload.transcriptPath)];
  if (!agent) return requiredText(payload, "session_id");
  if (!transcript)
    return (
      readStored<string>(noteOf(agent)) ?? optionalText(payload.parent_agent_id) ?? requiredText(payload, "session_id")
    );
  const session = basename(dirname(transcript));
  try {
    writeStored(noteOf(agent), session);
  } catch {
    // The hook tells the person when it cannot save. The session's own subagents need no note.
  }
  return session;
}

function read(payload: Payload): HookCall | undefined {
  if (isFromEditor(payload)) return undefined;
  const session_id = sessionOf(payload);
  const transcript_path = join(sessionsFolder(), basename(session_id), "events.jsonl");
  return readEvent({
    ...("agentName" in payload && { hook_event_name: "SubagentStart" }),
    transcript_path,
    ...payload,
    session_id,
  });
}

/** No payload says whether a person is there to be asked, so a question is a denial that has the agent ask. */
function write({ context, denial, sendBack, notice }: Reply): unknown {
  const answer = {
    additionalContext: context,
    ...(sendBack && { decision: "block", reason: sendBack }),
    ...(denial && { permissionDecision: "deny", permissionDecisionReason: denial }),
  };
  return notice ? [{ type: "progress", message: notice }, answer] : answer;
}

const hooks: HookEntry[] = Object.keys(events).map((event) => ({
  event,
  handler: { type: "command", command: hookCommand("copilot-cli"), timeout: HOST_TIMEOUT },
}));

export const copilotCli: Host = {
  name: "copilot-cli",
  title: "Copilot CLI",
  program: "copilot",
  home,
  sessions: async () =>
    entriesOf(sessionsFolder()).flatMap((folder) => {
      const path = join(folder, "events.jsonl");
      return sessionIn(path, firstField(path, "sessionId"), firstField(path, "cwd"));
    }),
  settings: (root) => [
    { kind: "json", path: join(root ? join(root, ".github") : home(), "hooks", "heldover.json"), hooks },
    { kind: "json", path: root ? join(root, ".github", "mcp.json") : join(home(), "mcp-config.json"), mcp: true },
  ],
  trust: (root) => root && "Start `copilot` here and trust this folder. Until then it skips the hooks without a word.",
  hooks: {
    // 45,000 bytes arrive whole. This leaves room for the reminder that may share an answer with a handoff.
    maxBytes: 30_000,
    compactsUnseen: true,
    // A message typed during a turn, feedback on a refused call, or the answer to a question.
    userSpoke: /"type":\s*"user\.message"|"code":\s*"rejected"|User (?:responded|selected): /,
    read,
    write,
    names: { ...COMMON_NAMES, shell: "Bash" },
  },
  interactive: (message) => ["--interactive", message],
  headless: [],
};
