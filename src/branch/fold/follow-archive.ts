import type { Ledger } from "../../ledger/ledger.js";
import type { Event } from "../../transcript/event.js";

/** Something that is worked out from events, one at a time. Its state is JSON. */
export interface Follower<State> {
  add(event: Event): void;
  state(): State;
}

/**
 * Gives a follower a branch's events, and caches its state under `key`, so that the next call reads only what is new.
 * After an erasure it starts again, as it does when `start` throws at a state that another release cached.
 */
export async function followArchive<State, Own extends Follower<State>>(
  ledger: Ledger,
  place: { readonly branch: string; readonly key: string },
  start: (state: State | undefined) => Own,
): Promise<Own> {
  const cached = (await ledger.archive.cached(place)) as { state: State; after: number; generation: number } | null;
  let { after = 0, generation = 0 } = cached ?? {};
  let follower: Own;
  try {
    follower = start(cached?.state);
  } catch {
    [follower, after] = [start(undefined), 0];
  }
  for (let more = true; more; ) {
    const page = await ledger.archive.read({ branch: place.branch, after });
    const erased = page.generation !== generation && after > 0;
    generation = page.generation;
    if (erased) {
      [follower, after] = [start(undefined), 0];
      continue;
    }
    for (const found of page.events) if (found.state === "kept") follower.add(found.event);
    more = page.next > after && page.next < page.size;
    after = page.next;
  }
  if (after > (cached?.after ?? 0))
    await ledger.archive.cache({ ...place, generation, value: { state: follower.state(), after, generation } });
  return follower;
}
