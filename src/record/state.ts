import type { Ref, Todo } from "../transcript/event.js";
import { type EvidenceState, emptyEvidence } from "./evidence/evidence.js";
import type { LinearTask } from "./evidence/linear-task.js";
import { emptyConversation } from "./exact/conversation.js";
import type { ConversationState } from "./exact/conversation-state.js";
import type { RulesState } from "./exact/rules.js";
import { emptySayings, type SayingsState } from "./exact/sayings.js";
import type { Note, Observation, Quote, Source, TimelineNote } from "./record.js";
import { relativePath, SCRATCH } from "./work/calls.js";
import type { CheckoutsState } from "./work/checkouts.js";
import type { ClaimsState } from "./work/claims.js";
import { type FilesState, isForgottenSince, useNames } from "./work/files.js";
import { type Glimpse, namesGlimpsed } from "./work/glimpses.js";
import { emptyJournal, type JournalState } from "./work/journal.js";
import type { Name } from "./work/names.js";
import type { RecipesState } from "./work/recipes.js";
import { leanOn, type ResultsState } from "./work/results.js";
import type { SinceEditState } from "./work/since-edit.js";
import type { Unbacked } from "./work/unbacked.js";
import { emptyWork, type WorkState } from "./work/work.js";

/** A saved state of another version is not read: it is a cache, and folding the events again rebuilds it. */
export const STATE_VERSION = 8;

/** Everything that the fold remembers. Plain JSON, bounded in size. */
export interface FoldState {
  readonly version: number;
  /** How many events have been folded: the clock by which things age. */
  at: number;
  /** The current source is the last. */
  readonly sources: Source[];
  /** Whether the current source has had a message or call of its own. */
  begun: boolean;
  readonly conversation: ConversationState;
  readonly rules: RulesState;
  readonly sayings: SayingsState;
  readonly sinceEdit: SinceEditState;
  readonly work: WorkState;
  readonly files: FilesState;
  readonly glimpses: Glimpse[];
  readonly results: ResultsState;
  readonly recipes: RecipesState;
  readonly claims: ClaimsState;
  readonly unbacked: Unbacked[];
  readonly evidence: EvidenceState;
  readonly journal: JournalState;
  readonly checkouts: CheckoutsState;
  /** A command with no words after it, which the agent has not acted on yet. */
  command?: Quote;
  /** When events were last found to be missing. */
  skippedAt?: number;
  todos: { readonly at: number; readonly ref?: Ref; readonly items: readonly Todo[] };
  /** A compaction or a fault that nothing has followed yet. */
  halt?: { readonly ref: Ref; readonly fault?: string; readonly trigger?: "auto" | "manual" };
  readonly timeline: TimelineNote[];
  /** What earlier handoffs held that nothing here can work out again. */
  readonly carried: { at: number; next?: Note; unverified: Note[]; facts: Note[]; observations: Observation[] };
}

export function emptyState(tasks?: readonly LinearTask[]): FoldState {
  return {
    version: STATE_VERSION,
    at: 0,
    sources: [],
    begun: false,
    conversation: emptyConversation(),
    rules: { rules: [], dropped: 0 },
    sayings: emptySayings(),
    sinceEdit: { runs: [] },
    work: emptyWork(),
    files: { files: [], names: [], forgotten: [] },
    glimpses: [],
    results: { recent: [], leaned: [], dropped: 0 },
    recipes: [],
    claims: { found: [], unread: [] },
    unbacked: [],
    evidence: emptyEvidence(tasks),
    journal: emptyJournal(),
    checkouts: { known: [] },
    todos: { at: 0, items: [] },
    timeline: [],
    carried: { at: 0, unverified: [], facts: [], observations: [] },
  };
}

const TIMELINE = 300;

export function addToTimeline(state: FoldState, ref: Ref, text: string, isEdit = false): void {
  if (state.timeline.at(-1)?.text === text) return;
  state.timeline.push({ ref, text, ...(isEdit && { isEdit }) });
  if (state.timeline.length > TIMELINE) state.timeline.shift();
}

/** The names with each file as the project's people write it, and without scratch files. */
function withProjectPaths(names: readonly Name[], cwd: string | undefined): Name[] {
  return names
    .filter(({ kind, text }) => kind !== "file" || !SCRATCH.test(text))
    .map((name) => (name.kind === "file" ? { kind: "file", text: relativePath(name.text, cwd) } : name));
}

/** Something has used these names, which says what the next agent will need. */
export function mention(state: FoldState, names: readonly Name[], amount: number, ref: Ref): void {
  if (names.length === 0) return;
  useNames(state.files, withProjectPaths(names, state.sources.at(-1)?.cwd), amount, ref, state.at);
  const ids = names.filter(({ kind }) => kind === "id").map(({ text }) => text);
  leanOn(state.results, ids, state.at);
}

/** A copy of the files and names in use, with those that were lately glimpsed. */
export function filesInView(state: FoldState): FilesState {
  const { files, names, forgotten } = state.files;
  const copy = { files: files.map((file) => ({ ...file })), names: names.map((name) => ({ ...name })), forgotten };
  for (const glimpse of state.glimpses) {
    const { cwd, amount, ref, at } = glimpse;
    const seen = withProjectPaths(namesGlimpsed(glimpse), cwd).filter((name) => !isForgottenSince(copy, name, at));
    useNames(copy, seen, amount, ref, at);
  }
  return copy;
}
