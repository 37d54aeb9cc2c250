// Two runs of one agent may overlap, as when a user sends two messages at once. The newest checkpoint holds one run's
// context and names the checkpoints of the others, so each goes on from its own. The archive gets them all.
import { type Context, isTurn, lastAnswered, type ParkedRun, type Slot } from "../context.js";
import { roleOf } from "../messages/shapes.js";
import type { Settings } from "../settings.js";
import { unbound } from "../turn.js";
import { countSeen, endsOf, isHistory, longestEnd } from "./align.js";
import type { ContextStore } from "./context-store.js";
import type { Given } from "./given-messages.js";

/** A run that is pushed out goes on from where it parted, and its messages are archived again. */
const MOST_PARKED = 24;

export const isFinished = (context: Context): boolean =>
  (context.slots.findLast(isTurn)?.n ?? lastAnswered(context)) === lastAnswered(context);

/** The others, with the run whose context is `latest` among them. */
export function parking(latest: Context, checkpoint: string, others = latest.parked ?? []): ParkedRun[] {
  const parked = { run: latest.run, checkpoint, ends: endsOf(latest), finished: isFinished(latest) };
  return [...others, parked].slice(-MOST_PARKED);
}

/** The parked run that these messages carry on, if they do not carry on the latest one at least as far. */
export function runContinued(latest: Context, given: Given, run: string): ParkedRun | undefined {
  const { parked = [] } = latest;
  // A new prompt starts a run, even if it repeats another's.
  if (parked.length === 0 || (roleOf(given.messages[0]) === "human" && !isHistory(given))) return undefined;
  let [best, furthest]: [ParkedRun | undefined, number] = [undefined, countSeen(latest, given) ?? 0];
  for (const other of parked) {
    // Comparing means reading old messages again, so an end that could not win is passed over.
    const ends = other.ends.filter(({ length }) => length >= furthest);
    const seen = longestEnd(ends, given) ?? 0;
    const goesOn = other.finished || roleOf(given.messages[seen]) !== "human";
    const isOwn = other.run === run && latest.run !== run;
    if (seen > 0 && goesOn && (seen > furthest || (seen === furthest && isOwn))) [best, furthest] = [other, seen];
  }
  // A reply that comes alone has nothing to be known by but its run.
  const isAlone = furthest === 0 && roleOf(given.messages[0]) !== "human" && latest.run !== run;
  return isAlone ? parked.findLast((other) => other.run === run && !other.finished) : best;
}

/**
 * Whether a list that parts from the context at N is another run's, and takes nothing back. Only an exchange that has
 * been answered can be edited, or one that the same run was working on: a rule is never dropped on a guess.
 */
export function isAnotherRun(latest: Context, n: number, { run, askedAt }: { run: string; askedAt: number }): boolean {
  const wasThereMeanwhile = latest.run !== run && askedAt < (latest.storedAt ?? 0);
  if (wasThereMeanwhile || n < (latest.overlap ?? 0)) return true;
  const hasStepped = latest.slots.findLast(isTurn)?.role !== "human";
  return n > lastAnswered(latest) && !isFinished(latest) && !(latest.run === run && hasStepped);
}

/** For a caller who keeps no history: the slots, then the last exchange of each run that finished beside them. */
export async function withFinishedRuns(
  context: Context,
  store: ContextStore,
  settings: Settings,
): Promise<readonly Slot[]> {
  let { slots } = context;
  for (const { checkpoint, finished } of isFinished(context) ? (context.parked ?? []) : []) {
    const turns = (finished ? await store.at(checkpoint) : undefined)?.slots.filter(isTurn) ?? [];
    const start = turns.findLastIndex(({ role }) => role === "human");
    // One whose prompt a handoff has replaced is left to the next handoff and to recall.
    if (start >= 0) slots = [...slots, ...unbound(turns.slice(start), settings)];
  }
  return slots;
}
