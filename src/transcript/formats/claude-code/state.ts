import type { Todo } from "../../event.js";
import type { Recent } from "../../format.js";

/** A call whose result means more than its text. */
export type Awaited =
  | { readonly kind: "question" | "plan" | "shell" }
  | { readonly kind: "poll" | "stop"; readonly job: string }
  | { readonly kind: "new-task"; readonly text: string }
  | { readonly kind: "task-change"; readonly id: string; readonly text: string; readonly status: string };

export interface ClaudeState {
  awaited: Recent<Awaited>;
  /** Background jobs, each with the call that started it. */
  jobs: Recent<string>;
  tasks: Recent<Todo>;
  /** The line of each recent prompt, by its parent. A second prompt under one parent is a rewind. */
  prompts: Recent<number>;
  /** Messages typed mid-turn that were read from the queue, by digest, so that their delivery is not read again. */
  queued: Recent<number>;
  /** The line of the last thing that the person said. */
  lastSaid: number;
  /** Whether the agent is in the middle of a turn. */
  busy: boolean;
  /** The reply whose usage was last reported. */
  reply: string;
  humanCall: string;
  /** A compaction whose summary is still to come. */
  boundary?: { trigger?: "auto" | "manual"; tokensBefore?: number };
}
