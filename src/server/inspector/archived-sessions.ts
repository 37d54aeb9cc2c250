// Sessions as a ledger's archive has them, for when there is no transcript on this machine.
import { boundSession } from "../../branch/sessions/find-session.js";
import type { Archived, Session } from "../../ledger/archive/archive.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Event } from "../../transcript/event.js";
import { formatTitle } from "../../transcript/format-table.js";
import { makeRef, parseRef } from "../../transcript/ref.js";
import type { EventBatches, InspectedSession } from "./workspace.js";

/** A listing looks this far into a session for what the user said first. */
const OPENING_WITHIN = 30;
const MOST_SESSIONS = 100_000;

interface ArchiveCursor {
  readonly after: number;
  readonly generation: number;
}

const own = (id: string, page: readonly Archived[]): Event[] =>
  page.flatMap((found) => (found.state === "kept" && parseRef(found.ref)?.session === id ? found.event : []));

function reading(ledger: Ledger, { id, branch }: Session, start: ArchiveCursor | undefined): EventBatches {
  const self = {
    cursor: start,
    restarted: false,
    async *[Symbol.asyncIterator]() {
      for (let first = true; ; first = false) {
        const { events, next, size, generation } = await ledger.archive.read({ branch, after: self.cursor?.after });
        // Something was erased since the cursor, so nothing that was read before may be kept.
        if (first && start && start.generation !== generation) {
          [self.cursor, self.restarted] = [undefined, true];
          continue;
        }
        self.cursor = { after: next, generation: self.cursor?.generation ?? generation };
        yield own(id, events);
        if (next >= size) return;
      }
    },
  };
  return self;
}

function inspected(ledger: Ledger, session: Session): InspectedSession {
  const { id, branch, format, time } = session;
  return {
    id,
    key: JSON.stringify([ledger.project, branch, id]),
    host: format && formatTitle(format),
    updated: time,
    archived: true,
    async version() {
      const { size, generation } = await ledger.archive.read({ branch, limit: 0 });
      return `${size} ${generation}`;
    },
    async opening() {
      // A branch may hold other sessions before this one.
      const after = (await ledger.archive.get({ ref: makeRef(id, 0), branch }))?.place;
      const { events } = await ledger.archive.read({ branch, after, limit: OPENING_WITHIN });
      return own(id, events).flatMap((it) => (it.kind === "message" && it.author === "human" ? it.text : []))[0];
    },
    events: (options) => reading(ledger, session, options?.cursor as ArchiveCursor | undefined),
  };
}

export async function archivedSessions(ledger: Ledger): Promise<InspectedSession[]> {
  return (await ledger.archive.sessions({ limit: MOST_SESSIONS })).map((session) => inspected(ledger, session));
}

export async function archivedSession(ledger: Ledger, name: string): Promise<InspectedSession | undefined> {
  const session = await boundSession(ledger, name);
  return session && inspected(ledger, session);
}
