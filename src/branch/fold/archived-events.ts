import type { Archived } from "../../ledger/archive/archive.js";
import type { Ledger } from "../../ledger/ledger.js";

/** How many events a branch has, those that were pruned or erased included. */
export async function branchSize(ledger: Ledger, branch: string): Promise<number> {
  return (await ledger.archive.read({ branch, limit: 0 })).size;
}

/** A branch's events after the first `place` of them, in order. */
export async function* archivedAfter(ledger: Ledger, branch: string, place: number): AsyncIterable<Archived> {
  for (let after = Math.max(0, place); ; ) {
    const { events, next, size } = await ledger.archive.read({ branch, after });
    yield* events;
    if (next >= size) return;
    after = next;
  }
}
