// Capture archives events, folds them, and enters what the fold found, in that order. Each step can be repeated, so
// two hooks may race and either may be killed: the next capture finishes the work.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { HeldoverError } from "../error.js";
import type { Receipt } from "../kernel/proposal.js";
import type { Session } from "../ledger/archive/archive.js";
import type { Ledger } from "../ledger/ledger.js";
import { digest } from "../transcript/digest.js";
import type { Event } from "../transcript/event.js";
import { type Cursor, type ReadOptions, readTranscript, type TranscriptSource } from "../transcript/read.js";
import { parseRef } from "../transcript/ref.js";
import { bindOpening, continueBranch, fencedIn, forkFenced, opens } from "./bind.js";
import { enter, isSpeech } from "./enter.js";
import { advanceFolded, saveFolded } from "./folded.js";
import { type Rewriting, refuseNamesake, renumbered, rewritten } from "./rewritten.js";
import { type RuleInForce, rulesInForce } from "./rules.js";

export interface Captured {
  /** Both are unset while the session has said nothing that would bind it. */
  readonly branch?: string;
  readonly session?: string;
  /** Events that were not archived before. */
  readonly added: number;
  readonly receipts: readonly Receipt[];
  /** Rules that came into force. */
  readonly newRules: readonly RuleInForce[];
  /** Set when the user spoke in a session that had been fenced, which now has a branch of its own. Tell them. */
  readonly forkedFrom?: string;
}

export interface CaptureOptions {
  /** The branch that the session works on. By default its events decide. */
  readonly branch?: string | undefined;
  /** The person's own ledger, so that they can lift its rules in the chat too. */
  readonly user?: Ledger | undefined;
}

/** Events go in so many at a time, so that a capture that is cut short has still made progress. */
const STEP = 1000;
/** A process that stays alive caches its fold this often. Another that reads the branch folds the rest itself. */
const CACHE_EVERY = 200;

/** One capture, and what it has done so far. */
interface Run extends CaptureOptions {
  readonly ledger: Ledger;
  readonly path?: string | undefined;
  /** Set when this process may be gone before the next capture, as a hook is. */
  readonly cacheAlways: boolean;
  readonly receipts: Receipt[];
  added: number;
  session?: Pick<Session, "id" | "branch">;
  generation?: number;
  forkedFrom?: string;
}

const sessionOf = (event: Event): string => parseRef(event?.ref ?? "")?.session ?? "";

async function store(run: Run, branch: string, events: readonly Event[]): Promise<void> {
  const { ledger, user, path } = run;
  const { added } = events.length > 0 ? await ledger.archive.append({ branch, events, path }) : { added: 0 };
  run.added += added;
  let heardUpTo: number | undefined;
  const folded = await advanceFolded(ledger, branch, async (folded, steps, size) => {
    heardUpTo ??= folded.cachedAt ?? size - added;
    run.receipts.push(...(await enter({ ledger, branch, user, heardUpTo }, folded, steps)));
    const due = run.cacheAlways || steps.some(isSpeech) || folded.place - (folded.cachedAt ?? 0) >= CACHE_EVERY;
    if (due) await saveFolded(ledger, branch, folded);
  });
  run.generation = folded.generation;
}

/** Where the user first says something that is not archived yet, or -1. */
async function firstNewWords(ledger: Ledger, events: readonly Event[]): Promise<number> {
  for (const [i, { kind, author, ref }] of events.entries()) {
    if (kind === "message" && author === "human" && !(await ledger.archive.get({ ref }))) return i;
  }
  return -1;
}

async function boundTo(run: Run, id: string, events: readonly Event[]): Promise<Session | undefined> {
  const { ledger, branch } = run;
  const bound = (await ledger.archive.sessions({ name: id })).find((session) => session.id === id);
  // A session is moved only off the branch that it began by itself, so one that has since forked stays forked.
  if (branch !== undefined && branch !== id && (bound?.branch ?? id) === id)
    return continueBranch(ledger, id, branch, id);
  const first = events.findIndex(opens);
  if (bound || (first < 0 && events.length < STEP)) return bound;
  return bindOpening(ledger, id, events.slice(0, first + 1));
}

/** Takes one session's events. False when it is too early to bind the session, and nothing was stored. */
async function take(run: Run, events: readonly Event[], retries = 2): Promise<boolean> {
  const { ledger } = run;
  let session = await boundTo(run, events[0] ? sessionOf(events[0]) : (run.session?.id ?? ""), events);
  if (!session) return false;
  try {
    const epoch = await fencedIn(ledger, session);
    const at = epoch === undefined ? -1 : await firstNewWords(ledger, events);
    if (epoch !== undefined && at >= 0) {
      await store(run, session.branch, events.slice(0, at));
      run.forkedFrom = session.branch;
      session = await forkFenced(ledger, session, epoch);
    }
    await store(run, session.branch, events.slice(Math.max(at, 0)));
  } catch (error) {
    // Another hook forked the session in the meantime.
    if (retries > 0 && error instanceof HeldoverError && error.code === "session-bound")
      return take(run, events, retries - 1);
    throw error;
  }
  run.session = session;
  return true;
}

/** Cuts events into steps that each belong to one session. */
async function* stepsOf(batches: AsyncIterable<readonly Event[]> | Iterable<readonly Event[]>, skip = 0) {
  let [step, session, skipped] = [[] as Event[], "", 0];
  for await (const batch of batches) {
    for (const event of batch) {
      if (skipped++ < skip) continue;
      if (step.length >= STEP || (step.length > 0 && sessionOf(event) !== session)) yield step.splice(0);
      session = sessionOf(event);
      step.push(event);
    }
  }
  if (step.length > 0) yield step;
}

async function outcome({ ledger, session, added, receipts, forkedFrom }: Run): Promise<Captured> {
  if (!session) return { added, receipts, newRules: [] };
  const entered = new Set(receipts.flatMap(({ entries }) => entries.map(({ id }) => id)));
  const rules = entered.size > 0 ? await rulesInForce(ledger, { branch: session.branch }) : [];
  const newRules = rules.filter(({ id }) => entered.has(id));
  return { branch: session.branch, session: session.id, added, receipts, newRules, ...(forkedFrom && { forkedFrom }) };
}

/**
 * Captures events that the caller has in hand. With `branch` they go there whoever its writer is: an application's
 * conversation is one branch for good, and it runs its own handoffs.
 */
export async function captureEvents(
  ledger: Ledger,
  events: readonly Event[],
  options: CaptureOptions = {},
): Promise<Captured> {
  const run: Run = { ...options, ledger, cacheAlways: false, receipts: [], added: 0 };
  const { branch } = options;
  for await (const step of stepsOf([events])) {
    if (branch === undefined) {
      const id = sessionOf(step[0] as Event);
      // There is no reading these again later, so even a session that has not opened yet is bound.
      if (!(await take(run, step))) await bindOpening(ledger, id, step).then(() => take(run, step));
    } else {
      await store(run, branch, step);
      run.session = { id: sessionOf(step[0] as Event), branch };
    }
  }
  return outcome(run);
}

/** How far a transcript was captured: a reader's cursor, and so many events after it. */
interface Bookmark {
  readonly cursor?: Cursor;
  readonly skip: number;
  readonly rewriting?: Rewriting | undefined;
}

const bookmarkKey = (path: string, session: string): string => `bookmark-1 ${digest(`${path}\0${session}`)}`;

/** The session that an earlier capture read from this file, and where it stopped. */
async function resumed(ledger: Ledger, path: string, name: string | undefined) {
  const [session] = await ledger.archive.sessions({ path, ...(name !== undefined && { name }) });
  if (!session) return undefined;
  const bookmark = await ledger.archive.cached({ branch: session.branch, key: bookmarkKey(path, session.id) });
  return bookmark ? { session, bookmark: bookmark as Bookmark } : undefined;
}

/** Captures what is new in a transcript. A file that is missing or empty is a session that has not begun. */
export async function captureTranscript(
  ledger: Ledger,
  source: TranscriptSource,
  options: CaptureOptions & Omit<ReadOptions, "cursor"> = {},
): Promise<Captured> {
  const { branch, user, ...reading } = options;
  const path = typeof source === "string" ? resolve(source) : undefined;
  const run: Run = { ledger, branch, user, path, cacheAlways: true, receipts: [], added: 0 };
  if (path !== undefined && !statSync(path, { throwIfNoEntry: false })?.size) return outcome(run);

  const earlier = path === undefined ? undefined : await resumed(ledger, path, reading.session);
  const start: Bookmark = earlier?.bookmark ?? { skip: 0 };
  const mark = async (value: Bookmark): Promise<void> => {
    const { session, generation } = run;
    if (path === undefined || !session || generation === undefined) return;
    await ledger.archive.cache({
      branch: session.branch,
      key: bookmarkKey(path, session.id),
      value,
      generation,
    });
  };

  const { cursor, skip, rewriting } = start;
  const transcript = readTranscript(source, { growing: true, ...reading, cursor });
  async function* batches(): AsyncIterable<readonly Event[]> {
    for await (const batch of transcript) {
      if (transcript.restarted) break;
      yield batch.map((event) => renumbered(event, rewriting));
    }
  }
  let [taken, whole] = [0, true];
  for await (const step of stepsOf(batches(), skip)) {
    if (taken > 0) await mark({ ...start, skip: skip + taken });
    else if (!earlier) await refuseNamesake(ledger, step, path);
    whole = await take(run, step);
    taken += step.length;
  }
  if (earlier && transcript.restarted) {
    const again = readTranscript(source, { growing: true, ...reading });
    const found = await rewritten(ledger, earlier.session, again);
    run.session = earlier.session;
    for await (const step of stepsOf([found.events])) await take(run, step);
    await take(run, []);
    await mark({ cursor: again.cursor, skip: 0, rewriting: found.rewriting });
    return outcome(run);
  }
  if (earlier && taken === 0) {
    run.session = earlier.session;
    await take(run, []);
  }
  if (whole && taken + skip > 0) await mark({ cursor: transcript.cursor, skip: 0, rewriting });
  return outcome(run);
}
