import { homedir } from "node:os";
import { basename, join } from "node:path";
import { typedWords } from "../transcript/formats/gemini-cli/user-text.js";
import { chatCommands } from "./chat-commands.js";
import { HOST_TIMEOUT, hookCommand } from "./hook-command.js";
import type { HookEntry, Host, Moment, Payload, Reply } from "./host.js";
import { callIn, promptIn, readEvents, requiredText, startIn, stopIn } from "./payload.js";
import { entriesOf, firstField, readPart, sessionIn } from "./session-files.js";

const home = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

interface Message {
  readonly role: string;
  readonly content: string;
}

const messagesIn = (payload: Payload): Message[] =>
  (payload.llm_request as { messages?: Message[] } | undefined)?.messages ?? [];

/** No event follows a compression. Its only sign is a summary, a stock reply and the kept tail at the head of a request. */
function requestIn(payload: Payload): Moment {
  const head = messagesIn(payload).slice(0, 4);
  const summary = head
    .slice(0, 2)
    .findIndex(({ role, content }) => role === "user" && content.includes("<state_snapshot>"));
  return { kind: "request", window: summary < 0 ? undefined : JSON.stringify(head.slice(summary, summary + 3)) };
}

/** No event announces a subagent either, so its rules go into the call that starts it. */
const delegates = (payload: Payload): boolean =>
  payload.hook_event_name === "BeforeTool" && payload.tool_name === "invoke_agent";

/** Other hooks' context is put in front of the prompt, and is not the user's. */
function typedIn(payload: Payload): Moment {
  const end = "</hook_context>";
  const prompt = requiredText(payload, "prompt");
  const injected = prompt.startsWith("<hook_context>") && prompt.includes(end);
  return promptIn({ prompt: injected ? prompt.slice(prompt.lastIndexOf(end) + end.length).trimStart() : prompt });
}

const events = {
  SessionStart: startIn,
  BeforeAgent: typedIn,
  BeforeModel: requestIn,
  BeforeTool: (payload: Payload): Moment => (delegates(payload) ? { kind: "subagent" } : callIn(payload)),
  AfterTool: (): Moment => ({ kind: "result" }),
  AfterAgent: stopIn("prompt_response"),
};

/** Context at the start of a session has its `<` and `>` rewritten, and makes a resume lose the first prompt. */
function placed(context: string, payload: Payload): Payload {
  if (delegates(payload)) {
    const input = payload.tool_input as Payload;
    return { tool_input: { ...input, prompt: `${input.prompt}\n\n${context}` } };
  }
  const [first] = messagesIn(payload);
  if (!first) return { additionalContext: context };
  // A message that comes back is rebuilt from its text, which loses its thought signature. One left out stays as it is.
  return { llm_request: { messages: [{ ...first, content: `${context}\n\n${first.content}` }] } };
}

const write = ({ context, sendBack, denial = sendBack, notice }: Reply, payload: Payload): unknown => ({
  systemMessage: notice,
  ...(denial && { decision: "deny", reason: denial }),
  ...(context && { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...placed(context, payload) } }),
});

const hooks: HookEntry[] = Object.keys(events).map((event) => ({
  event,
  handler: { type: "command", name: "heldover", command: hookCommand("gemini-cli"), timeout: HOST_TIMEOUT * 1000 },
}));

export const geminiCli: Host = {
  name: "gemini-cli",
  title: "Gemini CLI",
  program: "gemini",
  home,
  async sessions(root) {
    const { createHash } = await import("node:crypto");
    // Older versions name a project's folder by this hash, and keep its path nowhere.
    const hash = createHash("sha256").update(root).digest("hex");
    return entriesOf(join(home(), "tmp")).flatMap((folder) => {
      const cwd = basename(folder) === hash ? root : readPart(join(folder, ".project_root"), 0, 4096).trim();
      return entriesOf(join(folder, "chats"), /^session-.+\.jsonl?$/).flatMap((path) =>
        sessionIn(path, firstField(path, "sessionId"), cwd),
      );
    });
  },
  settings: (root) => [
    { kind: "json", path: join(root ? join(root, ".gemini") : home(), "settings.json"), hooks, mcp: true },
    ...chatCommands(join(root ? join(root, ".gemini") : home(), "commands"), "toml"),
  ],
  trust: (root) => root && "Start `gemini` here and trust this folder.",
  hooks: {
    maxBytes: 50_000,
    forgets: true,
    remindsAfter: true,
    // Words typed during a turn, feedback on a refused plan, or the answers to a question.
    userSpoke: /User steering update:|User hints:|User feedback:|\\"answers\\":/,
    typedWords,
    read: readEvents(events),
    write,
    names: { prompt: "BeforeAgent", call: "BeforeTool", shell: "run_shell_command" },
  },
  interactive: (message) => ["--prompt-interactive", message],
  headless: [],
};
