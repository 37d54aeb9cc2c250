// Which branch a host's session belongs to.

import type { Session } from "../../ledger/archive/archive.js";
import { handOver } from "../../ledger/handles/hand-over.js";
import type { Ledger } from "../../ledger/ledger.js";
import { carriedHandoff } from "../../record/rounds/parse-handoff.js";
import { newestFirst } from "../../text/newest-first.js";
import { digest } from "../../transcript/digest.js";
import type { Event, PlanEvent, SessionEvent } from "../../transcript/event.js";
import { mask } from "../../transcript/mask.js";
import { proposeOnce, requireCommit } from "../entries.js";
import { inheritFolded } from "../fold/branch-fold.js";
import { branchOfSession } from "./find-session.js";

/**
 * Stands in as the branch's writer between `resume` and the new agent's first event, when its session has no id yet.
 */
const NEXT_SESSION = "@next";
/** Enough of a plan's start to know it again. */
const PLAN_START = 200;

/**
 * A branch is named after the session that began it. A leading `@` is replaced, since it marks the project's own
 * branch.
 */
export const firstBranchOf = (session: string): string => session.replace(/^@/, "_");

/** Fences the branch's writer, so that its late proposals are refused. The next session to continue it becomes the writer. */
export async function releaseBranch(ledger: Ledger, branch: string): Promise<void> {
  await handOver(ledger, branch, NEXT_SESSION, { activate: false });
}

/** The epoch in which another session took the branch from this one, if one did. */
export async function fencedIn(ledger: Ledger, { id, branch }: Session): Promise<number | undefined> {
  const writer = (await ledger.branches({ ids: [branch] }))[0]?.writer;
  if (!writer || writer.phase === "open") return undefined;
  return ((writer.phase === "fenced" ? writer.to : writer.session) ?? id) === id ? undefined : writer.epoch;
}

/** Each step can be repeated, and the binding comes last, so a fork that is cut short is finished by the next try. */
async function fork(ledger: Ledger, session: string, source: string, branch: string): Promise<Session> {
  if ((await ledger.branches({ ids: [source] })).length > 0) {
    const receipt = await proposeOnce(ledger, branch, [{ op: "fork", branch: source }]);
    if (receipt.code !== "branch-exists") requireCommit(receipt);
  }
  return inheritFolded(ledger, source, branch, () =>
    ledger.archive.bind({ session, branch, from: source, inherits: source }),
  );
}

/** Gives a new branch to a session whose work another has taken over, so that the user can still go on in it. */
export function forkFenced(ledger: Ledger, { id, branch }: Session, epoch: number): Promise<Session> {
  return fork(ledger, id, branch, `${firstBranchOf(id)}~${digest(`${branch} ${epoch}`).slice(0, 6)}`);
}

/** Makes the session the writer of an existing line of work. */
export async function continueBranch(ledger: Ledger, session: string, branch: string, from?: string): Promise<Session> {
  await handOver(ledger, branch, session);
  return ledger.archive.bind({ session, branch, from });
}

/** The branch on which the agent proposed this plan, before the host cleared the context to carry it out. */
async function plannedOn(ledger: Ledger, plan: PlanEvent): Promise<string | undefined> {
  const start = mask(plan.text).trim().slice(0, PLAN_START);
  const written = JSON.stringify(start).slice(1, -1);
  const hits = await ledger.archive.search({ query: start, author: "agent" });
  for (const { ref } of hits.sort(newestFirst)) {
    const found = await ledger.archive.get({ ref });
    if (found?.state === "kept" && JSON.stringify(found.event).includes(written)) return found.branch;
  }
  return undefined;
}

/** The branch that a new session continues, if its first events hold a plan made there or a handoff written from it. */
export async function branchContinued(ledger: Ledger, opening: readonly Event[]): Promise<string | undefined> {
  for (const event of opening) {
    if (event.kind === "plan") return plannedOn(ledger, event);
    for (const { session } of carriedHandoff(event)?.sources ?? []) {
      const [known] = await ledger.archive.sessions({ name: session });
      if (known) return known.branch;
    }
  }
  return undefined;
}

/** Chooses the branch of a new session. `opening` is its events up to the first from the user or the agent. */
export async function bindOpening(ledger: Ledger, session: string, opening: readonly Event[]): Promise<Session> {
  const own = firstBranchOf(session);
  const about = opening.findLast((event): event is SessionEvent => event.kind === "session");
  const above = about?.parent && (await branchOfSession(ledger, about.parent));
  if (above) return ledger.archive.bind({ session, branch: above });
  const source = about?.forkedFrom && (await branchOfSession(ledger, about.forkedFrom));
  if (source) return fork(ledger, session, source, own);
  const earlier = await branchContinued(ledger, opening);
  if (earlier !== undefined && earlier !== own) return continueBranch(ledger, session, earlier);
  return ledger.archive.bind({ session, branch: own });
}
