import type { Step } from "../language/grammar/order.js";
import type { Target } from "../language/grammar/target.js";
import type { Action } from "../transcript/event.js";
import type { PastCall } from "./pointed-at.js";

/** Goes up whenever a rule could compile differently. A cache of checks from another version is rebuilt. */
export const CHECKS_VERSION = 6;

export interface GuardRule {
  readonly id: string;
  readonly text: string;
  /** The call that its "that" pointed at. */
  readonly about?: PastCall | undefined;
}

/** One thing that a rule forbids or concerns, as plain JSON. */
export interface Check {
  readonly rule: { readonly id: string; readonly text: string };
  readonly action: "deny" | "ask" | "remind";
  readonly target: Target;
  /** Turns a reminder into a question for a call that is hard to undo, where a reminder would come too late. */
  readonly asksIfGrave?: boolean | undefined;
  /** It gives no reminder, since the agent has the rule in mind. It may still ask. */
  readonly silent?: boolean;
  /** The target in words: "force pushes". Absent when the rule only mentions it. */
  readonly label?: string | undefined;
  /** The target was guessed from a word that may not be a program or a tool at all. */
  readonly tentative?: boolean | undefined;
  /** The topic words in which the rule names the target. */
  readonly said?: readonly string[] | undefined;
  /** The learned model found it, and the grammar did not. */
  readonly guessed?: boolean | undefined;
  /** Topic words of the only work that the rule is for. */
  readonly during?: readonly string[] | undefined;
  /**
   * Parts of the target that the user has permitted (`waived`, which pass) or may have (`doubted`, which are asked
   * about).
   */
  readonly waived?: readonly Target[] | undefined;
  readonly doubted?: readonly Target[] | undefined;
  /** A waiver of it is for one call, so these checks are out of date once such a call has run. */
  readonly waivedOnce?: boolean | undefined;
  /** It applies only while this has not passed since the last edit. */
  readonly needs?: Step | undefined;
  /** Set when words in the chat cannot get round it: the rule is an application's. */
  readonly fixed?: boolean | undefined;
}

export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  readonly action: Action;
}

/** A call that the guard stopped, and that the user then said yes to. Unless `sure`, the yes may have been to something like it. */
export interface Agreed {
  readonly call: ToolCall;
  readonly sure: boolean;
}

/** The commands that have run since code was last edited. There is none of this while nothing has been edited. */
export type SinceEdit = readonly { readonly command: string; readonly failed: boolean }[];

export type GuardMode = "block" | "remind" | "off";

/** `text` is ready for the agent to read. */
export type Verdict =
  | { readonly kind: "allow" }
  | {
      readonly kind: "remind";
      readonly text: string;
      /** To be stored, and passed as `reminded` until the context window is next emptied. */
      readonly keys: readonly string[];
    }
  | {
      readonly kind: "ask";
      /** For an agent whose host cannot put the question: it must ask the user itself. */
      readonly text: string;
      /** For the person, where the host has a permission prompt. */
      readonly question: string;
      readonly rule: Check["rule"];
      readonly matched: string;
    }
  | { readonly kind: "deny"; readonly text: string; readonly rule: Check["rule"]; readonly matched: string };
