import type { Ledger } from "../../ledger/ledger.js";
import { createFold, type Fold } from "../../record/fold.js";
import type { FoldState } from "../../record/state.js";
import type { Event } from "../../transcript/event.js";
import { parseRef } from "../../transcript/ref.js";
import { followArchive } from "./follow-archive.js";

/** The fold of one session's events, for an agent that works beside others and must not take their tasks for its own. */
export async function sessionFold(ledger: Ledger, branch: string, session: string): Promise<Fold> {
  const { fold } = await followArchive(ledger, { branch, key: `session-fold-1 ${session}` }, (state?: FoldState) => {
    const fold = createFold({ state });
    const add = (event: Event) => void (parseRef(event.ref)?.session === session && fold.add(event));
    return { fold, add, state: () => fold.state() };
  });
  return fold;
}
