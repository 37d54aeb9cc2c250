// The user's recent messages, kept for what they permit: the guard weighs them against whichever rules are in force.
import type { ToolCall } from "../../guard/check.js";
import type { PastCall } from "../../guard/pointed-at.js";
import { mayCountCalls, reachesOn, type Saying } from "../../guard/saying.js";
import { DOUBTFUL_REQUESTS } from "../../guard/waivers.js";
import { itemsOf, pickedLabels } from "../../language/picks.js";
import { taskOf } from "../../language/read-turn.js";
import { overlap } from "../../language/sentences.js";
import type { Turn } from "../../language/turn.js";
import { detach } from "../../text/cut.js";
import type { Ref } from "../../transcript/event.js";
import type { Call } from "../work/calls.js";
import type { Utterance } from "./utterance.js";

export interface SayingsState {
  /** The newest last. */
  recent: Saying[];
  /** Older ones that permit something for good. */
  lasting: Saying[];
  /** The calls that the guard has stopped since the user last spoke. */
  stopped: ToolCall[];
  /** Its last few commands and edits since then, which the user may point at. */
  calls: PastCall[];
  /** Whether the agent has changed anything since then. */
  changed: boolean;
}

/** Permission is given briefly, near the start or the end of a message. */
const LIMITS = {
  recent: 16,
  lasting: 16,
  stopped: 8,
  calls: 6,
  ran: 20,
  command: 400,
  first: 8,
  last: 4,
  sentence: 400,
  agent: 700,
  reply: 300,
  steps: 20,
};
const OPENS_TASK = 0.5;

export const emptySayings = (): SayingsState => ({ recent: [], lasting: [], stopped: [], calls: [], changed: false });

export const sayingsOf = ({ lasting, recent }: SayingsState): Saying[] => [...lasting, ...recent];

export function noteStopped(state: SayingsState, { tool, input, action }: ToolCall): void {
  state.stopped = [...state.stopped, { tool, input, action }].slice(-LIMITS.stopped);
}

export function notePastCall({ calls }: SayingsState, { action, edits: [path], looks }: Call): void {
  const call = action.kind === "shell" ? !looks && { command: action.command } : path && { path };
  if (call && calls.push(call) > LIMITS.calls) calls.shift();
}

/** A permission for one call is used up by a command that succeeds. */
export function noteRan({ recent }: SayingsState, { action, looks }: Call): void {
  const saying = recent.at(-1);
  if (action.kind !== "shell" || looks || !saying?.ran || saying.ran.length >= LIMITS.ran) return;
  recent[recent.length - 1] = { ...saying, ran: [...saying.ran, detach(action.command.slice(0, LIMITS.command))] };
}

function keep(state: SayingsState, said: Omit<Saying, "request" | "stopped">, continues: boolean): void {
  const request = (state.recent.at(-1)?.request ?? 0) + (continues ? 0 : 1);
  state.recent.push({ ...said, request, ...(state.stopped.length > 0 && { stopped: state.stopped }) });
  const isOld = (saying?: Saying): boolean => (saying?.request ?? request) < request - DOUBTFUL_REQUESTS;
  while (state.recent.length > LIMITS.recent || isOld(state.recent[0])) {
    const old = state.recent.splice(0, 1);
    // A rule that is said again is newer than the permission, and must stay in view for as long.
    if (old.some((saying) => (state.lasting.length > 0 && saying.rules.length > 0) || reachesOn(saying)))
      state.lasting = [...state.lasting, ...old].slice(-LIMITS.lasting);
  }
  state.stopped = [];
  state.calls = [];
  state.changed = false;
}

export function addSaying(
  state: SayingsState,
  ref: Ref,
  turn: Turn,
  { sentences, doubted, reply, task }: Utterance,
  rules: Saying["rules"],
  unsureBans: Saying["rules"],
): void {
  const { text, via, question } = turn;
  const agent = question ?? (turn.after === "work" ? undefined : turn.agent);
  // An item in a list of bans is worded like an order.
  const lists = [...rules, ...unsureBans].filter((rule) => rule.text.includes("\n"));
  const telling = sentences
    .filter(({ span }) => !lists.some((list) => overlap(list.span, span)))
    .filter(
      (one, at) => one.text.length <= LIMITS.sentence && (at < LIMITS.first || at >= sentences.length - LIMITS.last),
    );
  const [brief, unsure]: [string[], string[]] = [[], []];
  for (const { text, span } of telling)
    (doubted.some((other) => overlap(other, span)) ? unsure : brief).push(detach(text));
  const command = /^\/[\w:-]+(?=\s|$)/.exec(text)?.[0];
  if (command && !brief[0]?.startsWith(command)) brief.unshift(command);
  // A thumb is no sentence, and is an answer all the same.
  if (sentences.length === 0 && /^\s*\p{Extended_Pictographic}[^\n:]*$/u.test(text.trimEnd()))
    brief.push(detach(text.trim().slice(0, LIMITS.sentence)));
  const picked = reply === "choice" ? itemsOf(agent ?? "", pickedLabels(text)) : undefined;
  const answersQuestion = !state.changed && agent?.includes("?") === true && text.length <= LIMITS.reply;
  const inTurn = via === "queued" || via === "answer" || via === "rejection";
  const continues = inTurn || reply === "nudge" || answersQuestion;
  const edited = rules.length > 0 ? state.calls.flatMap((call) => ("path" in call ? call.path : [])) : [];
  const said = {
    ref,
    sentences: brief,
    ...(unsure.length > 0 && { doubted: unsure }),
    rules: rules.map(({ text, span, holds }) => ({ text, span, holds })),
    ...(unsureBans.length > 0 && { unsureBans }),
    ...(agent && { agent: detach(agent.slice(-LIMITS.agent)) }),
    ...(picked && { picked }),
    ...(mayCountCalls(brief) && { ran: [] }),
    ...(edited.length > 0 && { edited }),
    ...(!continues && taskOf(task).opens >= OPENS_TASK && { opensTask: true }),
  };
  keep(state, said, continues);
}

/** Approving a plan asks for the work to start. */
export function addApproval(state: SayingsState, ref: Ref, title: string, steps: readonly string[]): void {
  keep(state, { ref, sentences: [], rules: [], approves: title, picked: steps.slice(0, LIMITS.steps) }, true);
}

export function withdrawSayings(state: SayingsState, withdrawn: (ref: Ref) => boolean): void {
  state.recent = state.recent.filter(({ ref }) => !withdrawn(ref));
  state.lasting = state.lasting.filter(({ ref }) => !withdrawn(ref));
  state.stopped = [];
}
