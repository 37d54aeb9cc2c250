import { clip, oneLine } from "../text/cut.js";
import { inQuotes } from "../text/markdown.js";
import type { CompactionEvent, Event, Ref, SessionEvent, TodosEvent } from "../transcript/event.js";
import { mask } from "../transcript/mask.js";
import { parseRef } from "../transcript/ref.js";
import { removeWhere, trim } from "./bounded.js";
import type { LinearTask } from "./evidence/evidence.js";
import { addPlan, withdrawMessages } from "./exact/conversation.js";
import { withdrawRules } from "./exact/rules.js";
import { onCall, onResult } from "./fold-calls.js";
import { onMessage } from "./fold-messages.js";
import type { Decision, Effect, Rule, WorkRecord } from "./record.js";
import { emptyState, type FoldState, log, mention, STATE_VERSION } from "./state.js";
import { exactOf, recordOf } from "./view.js";
import { callNoun } from "./work/calls.js";
import { readRemarks, withdrawClaims } from "./work/claims.js";
import { USE } from "./work/files.js";
import { namesIn } from "./work/names.js";
import { maskedText } from "./work/results.js";

export { type FoldState, STATE_VERSION } from "./state.js";

export interface Fold {
  add(event: Event): void;
  record(): WorkRecord;
  /** The part of the record that a ledger takes in, without the cost of ranking the rest. */
  exact(): {
    readonly rules: readonly Rule[];
    readonly decisions: readonly Decision[];
    readonly effects: readonly Effect[];
  };
  /** Masked, and valid until the next `add`. A fold made from its JSON goes on exactly as this one would. */
  state(): FoldState;
}

/** Some hosts have the model write its summary in tags, each on a line of its own. */
const HOST_TAG = /^[ \t]{0,16}<\/?[a-z_]{1,40}>|<\/[a-z_]{1,40}>/gm;
const SHORTEST_SUMMARY = 40;
const LIMITS = { sources: 200, todos: 60, plan: 30_000 };

/** Folds events into a record, one at a time. It takes over `state` and changes it. */
export function createFold({ state, tasks }: { state?: FoldState; tasks?: readonly LinearTask[] } = {}): Fold {
  if (state && state.version !== STATE_VERSION)
    throw new Error(`a saved fold of version ${state.version} must be rebuilt`);
  const current = state ?? emptyState(tasks);
  return {
    add: (event) => add(current, event),
    record: () => recordOf(current),
    exact: () => exactOf(current),
    state() {
      current.results.recent.forEach(maskedText);
      readRemarks(current.claims, current.at);
      return current;
    },
  };
}

function add(state: FoldState, event: Event): void {
  const { ref } = event;
  // The host's own records do not age anything: hosts differ too much in how many they write.
  if (event.author !== "host") state.at += 1;
  switch (event.kind) {
    case "session":
      onSession(state, event);
      break;
    case "usage":
      Object.assign(state.sources.at(-1) ?? {}, { contextTokens: event.contextTokens });
      break;
    case "message":
      onMessage(state, event);
      break;
    case "call":
      onCall(state, event);
      break;
    case "result":
      onResult(state, event);
      break;
    case "plan":
      onPlan(state, ref, mask(event.text));
      break;
    case "todos":
      onTodos(state, event);
      break;
    case "interrupt":
      onInterrupt(state, ref);
      break;
    case "fault":
      state.halt = { ref, fault: clip(oneLine(mask(event.text)), 160) };
      break;
    case "compaction":
      onCompaction(state, event);
      break;
    case "rewind":
      onRewind(state, ref, event.to);
      break;
  }
}

function onPlan(state: FoldState, ref: Ref, markdown: string): void {
  addPlan(state.conversation, ref, state.at, markdown);
  mention(state, namesIn(markdown.slice(0, LIMITS.plan)), 2 * USE.planned, ref);
  state.todos = { at: state.at, items: [] };
  state.begun = true;
  log(state, ref, `The user approved the plan ${inQuotes(state.conversation.decisions.at(-1)?.text ?? "")}`);
}

function onTodos(state: FoldState, event: TodosEvent): void {
  const items = event.items
    .slice(0, LIMITS.todos)
    .map(({ text, status }) => ({ text: clip(oneLine(mask(text)), 200), status }));
  state.todos = { at: state.at, items };
  const open = items.filter(({ status }) => status !== "done");
  mention(state, namesIn(open.map(({ text }) => text).join(" ")), USE.planned, event.ref);
}

function onCompaction(state: FoldState, { ref, trigger, summary: unmasked = "" }: CompactionEvent): void {
  const summary = mask(unmasked);
  const { agent } = state.conversation;
  // A host may log its summary first as a message of the agent's.
  if (agent?.final && agent.text.length >= SHORTEST_SUMMARY && summary.endsWith(agent.text.slice(-SHORTEST_SUMMARY))) {
    withdrawClaims(state.claims, (other) => other === agent.ref, state.at);
    removeWhere(state.unbacked, (claim) => claim.ref === agent.ref);
    state.conversation.agent = undefined;
  }
  state.halt = { ref, trigger };
  log(state, ref, "The host compacted the context");
  // None of a summary's words are kept, but the names in it are the ones that the agent goes on with.
  mention(state, namesIn(summary.replace(HOST_TAG, "")), USE.planned, ref);
}

function onInterrupt(state: FoldState, ref: Ref): void {
  const call = state.work.open.findLast(({ running }) => !running);
  state.conversation.cut ??= { ref, kind: "interruption", what: call && callNoun(call) };
  log(state, ref, "The user interrupted");
}

function onSession(state: FoldState, { session, format, cwd, gitBranch }: SessionEvent): void {
  const known = state.sources.find((source) => source.session === session && !source.carried);
  if (!known) state.begun = false;
  removeWhere(state.sources, (source) => source === known);
  const masked = (text?: string): string | undefined => text && clip(oneLine(mask(text)), 200);
  // The agent's `cd` moves the host's directory, but paths should keep one meaning.
  state.sources.push({
    ...known,
    session,
    format,
    cwd: known?.cwd ?? masked(cwd),
    gitBranch: masked(gitBranch) ?? known?.gitBranch,
  });
  trim(state.sources, LIMITS.sources);
}

function onRewind(state: FoldState, ref: Ref, to: Ref): void {
  const from = parseRef(to);
  const withdrawn = (other: Ref): boolean => {
    const parts = parseRef(other);
    return from !== undefined && parts?.session === from.session && parts.n >= from.n;
  };
  withdrawMessages(state.conversation, withdrawn);
  withdrawRules(state.rules, withdrawn);
  withdrawClaims(state.claims, withdrawn, state.at);
  removeWhere(state.unbacked, (claim) => withdrawn(claim.ref));
  log(state, ref, "The user rewound the conversation");
}
