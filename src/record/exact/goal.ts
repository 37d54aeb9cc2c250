// Which message or approved plan states the current task.
import { type Task, type TaskOdds, taskOf } from "../../language/read-turn.js";
import type { Sequel } from "../../language/turn.js";
import type { Ref } from "../../transcript/event.js";
import type { Mutable } from "../bounded.js";

/** A message or an approved plan, as far as it bears on what the task is. */
export interface Candidate {
  readonly ref: Ref;
  readonly at: number;
  /** Until the next one arrives, the agent is still at it, and what it does changes the odds. */
  task: Task | { readonly odds: TaskOdds; sequel?: Mutable<Sequel> };
}

export const weighed = ({ task }: Candidate): Task => ("odds" in task ? taskOf(task.odds, task.sequel) : task);

export function addCandidate(candidates: Candidate[], candidate: Candidate): void {
  const last = candidates.at(-1);
  if (last) last.task = weighed(last);
  candidates.push(candidate);
}

/** The model under-predicts new tasks, so their odds are raised by this factor. Chosen on held-out sessions. */
const OPENING_WEIGHT = 1.2;

/** The place of the one most likely to state its task, and to have had no other task open after it. */
function likeliestGoal(tasks: readonly Task[]): number {
  let [best, bestChance, sameTask] = [-1, 0, 1];
  for (let i = tasks.length - 1; i >= 0; i--) {
    const { opens, goal } = tasks[i] as Task;
    if (goal * sameTask > bestChance) [best, bestChance] = [i, goal * sameTask];
    sameTask *= (1 - opens) ** OPENING_WEIGHT;
  }
  return best;
}

export const goalAmong = (candidates: readonly Candidate[]): Candidate | undefined =>
  candidates[likeliestGoal(candidates.map(weighed))];
