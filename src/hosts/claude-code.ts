import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { scheduledPrompt, typedWords } from "../transcript/formats/claude-code/user-text.js";
import { chatCommands } from "./chat-commands.js";
import { HOST_TIMEOUT, hookCommand } from "./hook-command.js";
import type { HookCall, HookEntry, Host, Payload, Reply, Setting } from "./host.js";
import { isFromCopilotCli, isFromEditor } from "./other-callers.js";
import { COMMON_EVENTS, COMMON_NAMES, INSTALLED_EVENTS, readEvents, writeCommonReply } from "./payload.js";
import { entriesOf, firstField, readPart, sessionIn } from "./session-files.js";

const home = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** Different directories can have the same folder, so a transcript's own `cwd` decides between them. */
const folderFor = (cwd: string): string => cwd.replace(/[^a-zA-Z0-9]/g, "-");

const hooks: HookEntry[] = [...INSTALLED_EVENTS, "PreCompact"].map((event) => ({
  event,
  handler: { type: "command", command: hookCommand("claude-code"), timeout: HOST_TIMEOUT },
}));

/**
 * The permission modes in which a person can be asked. In the others the user has turned prompts off, and under `claude
 * -p` nobody is there.
 */
const ASKING_MODES: readonly unknown[] = ["default", "acceptEdits", "plan", "auto"];

/** Claude Code loads a plugin that lies among the skills. Only instant compaction needs this one. */
function pluginIn(settings: string): Setting[] {
  const folder = join(settings, "skills", "heldover");
  return [
    { kind: "manifest", path: join(folder, ".claude-plugin", "plugin.json"), content: { name: "heldover" } },
    { kind: "manifest", path: join(folder, "hooks", "hooks.json"), content: { modules: ["./heldover.js"] } },
    { kind: "plugin", path: join(folder, "hooks", "heldover.js"), name: "claude-code" },
  ];
}

const isFromPlugin = (payload: Payload): boolean => payload.replaceable !== undefined;

/** A plugin is not told where the transcript is. */
function withTranscript(payload: Payload): Payload {
  const paths = entriesOf(join(home(), "projects")).map((folder) => join(folder, `${payload.session_id}.jsonl`));
  return { transcript_path: paths.find((path) => existsSync(path)), ...payload };
}

function read(payload: Payload): HookCall | undefined {
  if (isFromCopilotCli(payload) || isFromEditor(payload)) return undefined;
  return readEvents(COMMON_EVENTS)(isFromPlugin(payload) ? withTranscript(payload) : payload);
}

function write(reply: Reply, payload: Payload): unknown {
  if (isFromPlugin(payload)) return reply;
  // What this hook prints is added to the summariser's prompt.
  if (payload.hook_event_name === "PreCompact") return reply.steering;
  const attended = ASKING_MODES.includes(payload.permission_mode) && process.env.CLAUDE_CODE_ENTRYPOINT !== "sdk-cli";
  if (!reply.question || !attended) return writeCommonReply(reply, payload);
  const asking = { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: reply.question };
  return { systemMessage: reply.notice, hookSpecificOutput: asking };
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  program: "claude",
  home,
  sessions: async (root) =>
    entriesOf(join(home(), "projects")).flatMap((folder) =>
      entriesOf(folder, /^(?!agent-).+\.jsonl$/).flatMap((path) => {
        const cwd = firstField(path, "cwd");
        const movedHere = cwd && basename(folder) === folderFor(root) && folderFor(cwd) !== folderFor(root);
        return sessionIn(path, basename(path, ".jsonl"), movedHere ? root : cwd);
      }),
    ),
  settings: (root) => [
    ...pluginIn(root ? join(root, ".claude") : home()),
    ...chatCommands(join(root ? join(root, ".claude") : home(), "commands")),
    { kind: "json", path: root ? join(root, ".claude", "settings.local.json") : join(home(), "settings.json"), hooks },
    {
      kind: "json",
      path: root ? join(root, ".mcp.json") : join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
      mcp: true,
    },
  ],
  trust: (root) =>
    root && "Start `claude` here, and say yes when it asks about this folder and the heldover MCP server.",
  inheritsHooks: true,
  obstacle(root) {
    const files = [
      join(root, ".claude", "settings.local.json"),
      join(root, ".claude", "settings.json"),
      join(home(), "settings.json"),
    ];
    // The first file that has the setting decides.
    for (const file of files) {
      const value = /"disableAllHooks"\s*:\s*(\w+)/.exec(readPart(file, 0, 1_048_576))?.[1];
      if (value) return value === "true" ? `${file} sets disableAllHooks, so Claude Code runs no hook.` : undefined;
    }
    return undefined;
  },
  hooks: {
    // Past 10,000 characters the model gets a file's path and a preview.
    maxBytes: 10_000,
    pluginNeeds: "version 2.1.287 or later, a trusted folder, and a restart after `heldover init`",
    // A prompt, a message typed during a turn, feedback on a refused call, or the answers to a question.
    userSpoke: /^(?!.*"tool_result").*"role":\s*"user"|"queued_command"|"enqueue"|the user said:|"answers":/,
    typedWords,
    scheduledPrompt,
    read,
    write,
    names: { ...COMMON_NAMES, shell: "Bash" },
  },
  interactive: (message) => [message],
  headless: ["-p"],
};
