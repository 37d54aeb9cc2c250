import type { Reply } from "../../language/replies.js";
import type { Ref } from "../../transcript/event.js";
import type { Mutable } from "../bounded.js";
import type { Decision, Quote, Said } from "../record.js";
import type { Candidate } from "./goal.js";
import type { Assertions, Worded } from "./utterance.js";

export interface Message extends Mutable<Omit<Said, "intervention">> {
  readonly at: number;
  readonly opening: readonly string[];
  readonly reply: Reply;
  /** It comes from an earlier handoff. */
  readonly carried?: boolean;
  intervention?: Mutable<NonNullable<Said["intervention"]>>;
  /** Whether the agent has changed anything, here or outside, since this was said. */
  ledToChange?: boolean;
}

/** A message of the user's whose reading may still change with what the agent does next. */
export interface Unsettled extends Worded, Pick<Assertions, "sentences"> {
  readonly ref: Ref;
  readonly at: number;
  /** What it answers, if it turns out to decide something. */
  readonly answers: string | undefined;
  /** How far the agent had got when it was last read. */
  stage?: string;
}

export interface ConversationState {
  readonly messages: Message[];
  readonly decisions: (Decision & { readonly at: number })[];
  /** The agent's last message. It is `final` until a call follows it. */
  agent?: Quote & { readonly at: number; final: boolean };
  lastWord?: Quote & { readonly at: number; readonly goOn: boolean };
  /** What the user has just cut short, until they say why. */
  cut?: { readonly ref: Ref; readonly kind: "interruption" | "rejection"; readonly what?: string };
  /** When the agent last spoke or made a call. */
  activeAt: number;
  /** The messages and plans, as far as they bear on what the task is. */
  readonly candidates: Candidate[];
  /** The messages that the agent is acting on now. */
  unsettled: Unsettled[];
  /** Topic words of the user's messages, newest last. */
  earlierWords: string[];
  /** Those of the last few turns, the agent's too: with the latest message, and before it. */
  recentWords: readonly string[];
  wordsBefore: readonly string[];
  /** Files that the agent has used, each with the time of the last message for which it did. */
  readonly paths: { readonly path: string; turn: number }[];
  /** Whether the last change has gone out: a commit, a push, a booking. */
  shipped: boolean;
  dropped: number;
}
