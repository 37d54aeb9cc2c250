import { homedir } from "node:os";
import { join } from "node:path";
import { mainWorktree } from "../ledger/project.js";
import { typedWords } from "../transcript/formats/codex/user-text.js";
import { HOST_TIMEOUT, hookCommand, MCP_SERVER } from "./hook-command.js";
import type { HookEntry, Host } from "./host.js";
import { COMMON_EVENTS, COMMON_NAMES, INSTALLED_EVENTS, readEvents, writeCommonReply } from "./payload.js";
import { entriesOf, firstField, readPart, sessionIn } from "./session-files.js";

const home = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

/** Codex allows no more at the end of a session. */
const END_TIMEOUT = 3;

// Codex asks for trust again whenever one of these changes.
const hooks: HookEntry[] = INSTALLED_EVENTS.map((event) => ({
  event,
  handler: {
    type: "command",
    command: hookCommand("codex"),
    timeout: event === "SessionEnd" ? END_TIMEOUT : HOST_TIMEOUT,
  },
}));

const mcpServer = [
  `command = ${JSON.stringify(MCP_SERVER.command)}`,
  `args = [${MCP_SERVER.args.map((arg) => JSON.stringify(arg)).join(", ")}]`,
  // Codex passes a server only the variables that it names.
  'env_vars = ["HELDOVER_LEDGER", "HELDOVER_PROJECT", "HELDOVER_TOKEN", "CODEX_HOME", "XDG_DATA_HOME"]',
];

/** Rollouts are filed by year, month and day. */
const rolloutsIn = (folder: string): string[] => [
  ...entriesOf(folder, /^rollout-.+\.jsonl$/),
  ...entriesOf(folder, /^\d+$/).flatMap(rolloutsIn),
];

export const codex: Host = {
  name: "codex",
  title: "Codex",
  program: "codex",
  home,
  sessions: async () =>
    rolloutsIn(join(home(), "sessions"))
      .filter((path) => !/"source":\s*\{\s*"subagent"/.test(readPart(path, 0, 4096)))
      .flatMap((path) => sessionIn(path, firstField(path, "id"), firstField(path, "cwd"))),
  settings(root) {
    const folder = root ? join(root, ".codex") : home();
    return [
      // In a linked worktree Codex reads the main one's hooks, and never its own.
      { kind: "json", path: join(root ? join(mainWorktree(root), ".codex") : folder, "hooks.json"), hooks },
      { kind: "toml", path: join(folder, "config.toml"), lines: mcpServer },
    ];
  },
  trust: (root) =>
    `Start \`codex\`${root ? " here, trust this folder" : ""} and trust the hooks under /hooks. Until then Codex skips them without a word.`,
  hooks: {
    // Past 10,000 bytes the middle is cut out.
    maxBytes: 10_000,
    // A prompt in either layout, or the answers to a question.
    userSpoke: /"type":\s*"(user_message|UserMessage)"|\\"answers\\":/,
    typedWords,
    read: readEvents(COMMON_EVENTS),
    write: writeCommonReply,
    names: { ...COMMON_NAMES, shell: "Bash" },
  },
  interactive: (message) => [message],
  // Otherwise hooks run in a shared server, which keeps the variables of its own start.
  passesVariables: ["--no-daemon"],
  headless: ["exec"],
};
