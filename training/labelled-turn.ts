import type { ToolCall } from "../src/guard/check.js";
import type { Lifetime } from "../src/language/lifetime.js";
import type { Span } from "../src/language/sentences.js";
import type { Sequel, Turn } from "../src/language/turn.js";

/** A label on some words of a message. */
export interface Mark {
  readonly span: Span;
  readonly kind: "rule" | "decision" | "maybe" | "paste";
  readonly holds?: Lifetime | undefined;
}

/** Words that name an act or a thing, with what the speaker says of it. marked/README.md has the labels. */
export interface Named {
  readonly label: string;
  readonly span: Span;
}

export interface LabelledTurn {
  readonly turn: Turn;
  readonly sequel?: Sequel | undefined;
  readonly marks: readonly Mark[];
  /** In a real message, the words that name what it forbids. */
  readonly bans?: readonly Named[];
  /** Most of it is pasted, but the labels do not say which part. Left out where every paste is marked. */
  readonly mostlyPasted?: boolean;
  /** Left out where the labels do not say. */
  readonly task?: { readonly opens: boolean; readonly goal: boolean };
}

export interface Conversation {
  readonly name: string;
  /** Whose repository a real session comes from. A made-up conversation has none. */
  readonly owner?: string;
  /** It is one statement from an instruction file or a system prompt. */
  readonly statement?: boolean;
  /** A long message that is there to show whose words it holds. It has far more rules than real ones do, so it teaches nothing of rules. */
  readonly brief?: boolean;
  readonly turns: readonly LabelledTurn[];
  /** Some of a real session's calls. */
  readonly calls?: readonly ToolCall[];
}
