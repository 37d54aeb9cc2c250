/** A person's message, and what surrounds it. With only `text`, the words are judged alone. */
export interface Turn {
  readonly text: string;
  /** How it arrived, when not as an ordinary prompt. `plan` is a plan of the agent's that the person approved. */
  readonly via?: "queued" | "rejection" | "answer" | "command" | "hook" | "plan" | undefined;
  /** With `answer`: what the agent asked. */
  readonly question?: string | undefined;
  /** What it follows: the start of the conversation, the agent's reply, the agent at work, or the person stopping it. */
  readonly after?: "start" | "reply" | "work" | "stop" | undefined;
  /** What the agent has last said since the person's previous message. */
  readonly agent?: string | undefined;
  /** The topic words of the person's earlier messages, newest last. */
  readonly earlier?: readonly string[] | undefined;
  /** The topic words of the last few turns, the agent's among them. */
  readonly recent?: readonly string[] | undefined;
  /** How many messages came before it, and what the agent did for the last of them. */
  readonly number?: number | undefined;
  readonly previous?: Pick<Sequel, "edits" | "used"> | undefined;
  /** Whether the agent's last change went out: a commit, a push, a booking. */
  readonly shipped?: boolean | undefined;
}

/** What the agent did between a message and the next one. */
export interface Sequel {
  /** The start of the first thing that it said. */
  readonly said?: string | undefined;
  /** The start of the last thing that it said, and the topic words of the turns before, to compare that with. */
  readonly concluded?: string | undefined;
  readonly recent: readonly string[];
  readonly calls: number;
  /** The names of its tools, and of its commands of version control: "git switch". */
  readonly used: readonly string[];
  /** How many of the calls searched, fetched or delegated. */
  readonly explored: number;
  readonly edits: number;
  /** How many files it opened or edited for the first time, and how often it went back to one of an earlier turn. */
  readonly newFiles: number;
  readonly oldFiles: number;
  /** Where it wrote something down for later sessions, if it did. */
  readonly noted?: "memory" | "instructions" | undefined;
}
