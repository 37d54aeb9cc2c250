// Most transcripts only grow. When one is cut back and written on, as OpenCode's undo does, a ref that the archive holds
// comes to name another event. The archive never changes what a ref means, so the new events take other parts.
import { HeldoverError } from "../error.js";
import type { Session } from "../ledger/archive/archive.js";
import type { Ledger } from "../ledger/ledger.js";
import { digest } from "../transcript/digest.js";
import type { Event } from "../transcript/event.js";
import { eventText } from "../transcript/event-text.js";
import { maskValue } from "../transcript/mask.js";
import { makeRef, parseRef, type RefParts } from "../transcript/ref.js";
import { archivedAfter } from "./archived.js";

/** More parts than any record has. */
const PARTS = 10_000;

/** New events in records up to `last` have `offset` added to their part. */
export interface Rewriting {
  readonly last: number;
  readonly offset: number;
}

const partsOf = ({ ref }: { readonly ref: string }): RefParts => parseRef(ref) ?? { session: "", n: 0, part: 0 };
const slotOf = ({ n, part }: RefParts): string => `${n}.${part % PARTS}`;
const contentOf = (event: Event): string => digest(`${event.kind} ${eventText(event)}`);

/** Enough of the user's messages to tell two conversations apart. */
const COMPARED = 5;

/** A source with no id is named by how it starts, and two can start alike. The second would be taken for a repeat. */
export async function refuseNamesake(
  ledger: Ledger,
  opening: readonly Event[],
  path: string | undefined,
): Promise<void> {
  const said = opening.filter(({ kind, author }) => kind === "message" && author === "human");
  for (const event of said.slice(0, COMPARED)) {
    const found = await ledger.archive.get({ ref: event.ref });
    if (found?.state !== "kept" || found.ref !== event.ref) return;
    if (contentOf(found.event) === contentOf(maskValue(event))) continue;
    const { session } = partsOf(event);
    if (path !== undefined && (await ledger.archive.sessions({ name: session, path })).length > 0) return;
    throw new HeldoverError(
      "session-taken",
      `The archive has another conversation named ${session}. Give this one a name of its own with --session.`,
    );
  }
}

export function renumbered(event: Event, rewriting: Rewriting | undefined): Event {
  if (!rewriting) return event;
  const { session, n, part } = partsOf(event);
  return n <= rewriting.last ? { ...event, ref: makeRef(session, n, part + rewriting.offset) } : event;
}

/** What each of a session's slots has held, and the first offset that none has used. */
async function slotsOf(ledger: Ledger, { id, branch }: Session) {
  // An event whose words are gone is taken to be the same as any.
  const held = new Map<string, Set<string | undefined>>();
  let offset = PARTS;
  for await (const found of archivedAfter(ledger, branch, 0)) {
    const parts = partsOf(found);
    if (parts.session !== id) continue;
    offset = Math.max(offset, (Math.floor(parts.part / PARTS) + 1) * PARTS);
    const contents = held.get(slotOf(parts)) ?? new Set();
    held.set(slotOf(parts), contents.add(found.state === "kept" ? contentOf(found.event) : undefined));
  }
  return { held, offset };
}

/**
 * Compares a transcript that is being read again from its start with what the archive has of it. Returns its new
 * events, after a rewind of those that it no longer has.
 */
export async function rewritten(
  ledger: Ledger,
  session: Session,
  batches: AsyncIterable<readonly Event[]>,
): Promise<{ events: Event[]; rewriting?: Rewriting }> {
  const { held, offset } = await slotsOf(ledger, session);
  const events: Event[] = [];
  let sharedUpTo = 0;
  for await (const batch of batches) {
    for (const event of batch) {
      const parts = partsOf(event);
      const contents = parts.session === session.id ? held.get(slotOf(parts)) : undefined;
      const same = contents?.has(undefined) || contents?.has(contentOf(maskValue(event)));
      if (events.length === 0 && same) sharedUpTo = parts.n;
      else events.push(event);
    }
  }
  if (sharedUpTo >= session.last || (events[0] && partsOf(events[0]).session !== session.id)) return { events };

  const rewriting = { last: session.last, offset };
  const ref = makeRef(session.id, session.last, offset + PARTS - 1);
  // A file that was replaced whole says nothing of what the user took back.
  const rewind: Event[] =
    sharedUpTo > 0 ? [{ kind: "rewind", author: "human", ref, to: makeRef(session.id, sharedUpTo + 1) }] : [];
  return { events: [...rewind, ...events.map((event) => renumbered(event, rewriting))], rewriting };
}
