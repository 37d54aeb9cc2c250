/** A session that a host has stored. */
export interface StoredSession {
  readonly id: string;
  readonly path: string;
  /** The directory that it was started in. */
  readonly cwd: string;
  /** When it was last written to, in milliseconds since 1970. */
  readonly updated: number;
  /** Set when `path` holds other sessions too. */
  readonly shared?: boolean;
  /** The session that this is a copy of. The copy has less in it, and is listed only once the original is gone. */
  readonly copyOf?: string | undefined;
}

/** A host is about to compact, and lets Heldover have a part in it. */
export interface Compacting {
  readonly kind: "compaction";
  /** Whether it takes a summary in the place of its own. */
  readonly replaceable: boolean;
  /** Whether it takes instructions for its summariser. */
  readonly steerable: boolean;
  /** Whether it keeps the last turns beside a summary. */
  readonly keepsTurns: boolean;
  /** The id of the last message, where the transcript may not have it yet. */
  readonly lastMessage?: string | undefined;
}

/** Why a host called the hook. */
export type Moment =
  /** A context window opens. A fresh one has no history behind it. */
  | { readonly kind: "start"; readonly fresh: boolean; readonly compacted: boolean }
  /** A request is about to go to the model. `window` changes when the host compacts; absent, it tells nothing. */
  | { readonly kind: "request"; readonly window?: string | undefined }
  | { readonly kind: "subagent" }
  | { readonly kind: "prompt"; readonly text: string }
  | { readonly kind: "call"; readonly tool: string; readonly input: unknown; readonly id?: string | undefined }
  | { readonly kind: "result" }
  | Compacting
  /** The agent has stopped for now or, with `last`, for good. With `compacting`, the host is about to compact. */
  | {
      readonly kind: "pause";
      readonly last?: boolean;
      readonly compacting?: boolean;
      readonly turn?: TurnEnd | undefined;
    };

/** The end of a turn that the hook can refuse, with the agent's last message where the host passes it. */
export interface TurnEnd {
  readonly message: string | undefined;
}

export interface HookCall {
  readonly moment: Moment;
  readonly session: string;
  readonly cwd: string;
  /** Absent when the host stores no transcript of this session. */
  readonly transcript?: string | undefined;
  /** The subagent that this is about. It shares the session's branch, and has a context window of its own. */
  readonly agent?: string | undefined;
}

export interface Reply {
  /** For the agent to read. */
  readonly context?: string | undefined;
  /** To stand in the place of the host's summary. */
  readonly summary?: string | undefined;
  /** For the host's summariser to read. */
  readonly steering?: string | undefined;
  /** Why the call must not run. */
  readonly denial?: string | undefined;
  /** Comes with a denial that the person may overrule. A host that can put this to them does so in its place. */
  readonly question?: string | undefined;
  /** Why the turn must not end yet. The agent reads it, and goes on. */
  readonly sendBack?: string | undefined;
  /** For the person to read. Within the hook, a line gets here through `hook.tell`. */
  readonly notice?: string | undefined;
}

export type Payload = Readonly<Record<string, unknown>>;

export interface HookProtocol {
  /** The most UTF-8 bytes of context that arrive whole. */
  readonly maxBytes: number;
  /** Set when the host forgets injected text after one request, so that each `request` must bring it again. */
  readonly forgets?: boolean;
  /** Set when the answer to a `call` cannot carry context, so that a reminder waits for the `result`. */
  readonly remindsAfter?: boolean;
  /** Set when no event follows a compaction, so that the handoff must go with the next prompt or call. */
  readonly compactsUnseen?: boolean;
  /** What instant compaction needs, in a host whose hooks may run though its plugin is not loaded. */
  readonly pluginNeeds?: string;
  /** Matches a line of the transcript that may hold the user's words, for which the guard reads the transcript again. */
  readonly userSpoke?: RegExp;
  /** The words of a prompt that a person may have typed: none, when its text shows that the host or an agent wrote it. */
  typedWords?(prompt: string): string;
  /** The prompt that a call arranges for later, if any. When it comes, nothing in the payload says that no person typed it. */
  scheduledPrompt?(tool: string, input: Payload): string;
  /** Gives nothing for an event that is of no use to Heldover. */
  read(payload: Payload): HookCall | undefined;
  /** What to print, as JSON. A list is printed with one value on each line, and a string as it is. */
  write(reply: Reply, payload: Payload): unknown;
  /** The host's own names, from which `doctor` makes up a prompt and a shell call. */
  readonly names: { readonly prompt: string; readonly call: string; readonly shell: string };
}

export interface HookEntry {
  readonly event: string;
  readonly handler: { readonly type: "command"; readonly command: string } & Payload;
}

/** One file that `init` creates or adds to. */
export type Setting = { readonly path: string } & (
  | { readonly kind: "json"; readonly hooks?: readonly HookEntry[]; readonly mcp?: boolean }
  | { readonly kind: "toml"; readonly lines: readonly string[] }
  | { readonly kind: "plugin"; readonly name: string }
  /** A JSON file that is all Heldover's, and describes its plugin. */
  | { readonly kind: "manifest"; readonly content: Payload }
  /** A command for the host's chat. Its text holds the mark by which Heldover knows its own files. */
  | { readonly kind: "command"; text(mark: string): string }
);

/** A program that keeps sessions on disk. */
export interface SessionKeeper {
  /** Also the name of its transcripts' format. */
  readonly name: string;
  readonly title: string;
  /** The sessions of every project, without subagents'. `root` claims those that are filed under it but name another directory. */
  sessions(root: string): Promise<StoredSession[]>;
}

/** A coding agent that Heldover installs into. Whatever differs between them is here; the rest of this folder is the same for all. */
export interface Host extends SessionKeeper {
  /** The command that starts it. */
  readonly program: string;
  /** Its folder of settings for this user. */
  home(): string;
  /** What to install in the project at `root`, or, given none, for all of this user's projects. */
  settings(root?: string): Setting[];
  /** What the user must do before the host runs what was installed. */
  trust(root?: string): string | undefined;
  /** Set when, in a linked worktree, it also runs the hooks that were installed in the main one. */
  readonly inheritsHooks?: boolean;
  /** A setting of the host's own that keeps installed hooks from running in the project at `root`. */
  obstacle?(root: string): string | undefined;
  readonly hooks: HookProtocol;
  /** The arguments that start it in a terminal on a first message. */
  interactive(message: string): string[];
  /** The arguments without which its hooks, in a terminal, would not see the variables that it is started with. */
  readonly passesVariables?: readonly string[];
  /** The arguments that make it answer standard input and end. */
  readonly headless: readonly string[];
}
