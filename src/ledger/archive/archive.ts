import type { Time } from "../../kernel/state.js";
import type { Author, Event, Ref } from "../../transcript/event.js";

/** A host's session, and the branch that its new events go to. */
export interface Session {
  readonly id: string;
  readonly branch: string;
  /** The highest record number archived, or 0. */
  readonly last: number;
  /** Of its newest event, or of its binding. */
  readonly time: Time;
  readonly format?: string;
  readonly cwd?: string;
  /** Where its transcript was last read. */
  readonly path?: string;
}

/** What the archive holds at a ref. An event that is gone leaves its place, and says why. */
export type Archived = {
  readonly ref: Ref;
  readonly branch: string;
  /** Counts a branch's events from 1, in the order they were archived. A fork goes on from its source's count. */
  readonly place: number;
  readonly time: Time;
} & ({ readonly state: "kept"; readonly event: Event } | { readonly state: "pruned" | "erased" });

export interface Hit {
  readonly ref: Ref;
  readonly branch: string;
  readonly time: Time;
  readonly kind: Event["kind"];
  readonly author: Author;
  /** The line that matches best, cut to fit a listing. */
  readonly excerpt: string;
  /** Higher is better. It compares only with the other hits of one search. */
  readonly score: number;
}

export interface SearchQuery {
  /** Any text. Nothing in it is syntax. */
  readonly query: string;
  /** This branch, with what it inherited. By default, every branch that the principal may read. */
  readonly branch?: string;
  readonly author?: Author;
  /** Only events from then on, and up to then. Each is an ISO 8601 time, or a date that stands for a whole day in UTC. */
  readonly since?: string;
  readonly until?: string;
  /** By default 10, and at most 100. */
  readonly limit?: number;
}

export interface EventPage {
  readonly events: readonly Archived[];
  /** The `after` of the next page. There is none when it equals `size`. */
  readonly next: number;
  /** The branch's last place. */
  readonly size: number;
  /** Rises with each erasure. Whatever was derived at an earlier generation may hold erased words. */
  readonly generation: number;
}

export interface Binding {
  readonly session: string;
  readonly branch: string;
  /** Moves the session, if it is still on this branch. Otherwise a session's first binding stands. */
  readonly from?: string;
  /** A `branch` that is new starts with the events that this one has now. */
  readonly inherits?: string;
}

export interface Appending {
  readonly branch: string;
  /** A session that is not bound yet becomes bound to `branch`. One that is bound elsewhere throws `session-bound`. */
  readonly events: readonly Event[];
  /** The transcript that they came from. */
  readonly path?: string;
}

export interface CacheKey {
  readonly branch: string;
  readonly key: string;
}

export interface Usage {
  readonly events: number;
  readonly pruned: number;
  readonly erased: number;
  /** Distinct bodies, and their size as stored. */
  readonly bodies: number;
  readonly bytes: number;
  /** How many days events are kept. Null: for good. */
  readonly retentionDays: number | null;
}

/**
 * Every event of a project's sessions, masked and searchable. Each call takes one JSON object and returns JSON.
 * Archived words are evidence, so an agent or a tool may write here only with the right to `speak`.
 *
 * @example
 * const [hit] = await ledger.archive.search({ query: "refundKeyFor" });
 * const found = hit && (await ledger.archive.get({ ref: hit.ref }));
 */
export interface Archive {
  /** A ref is archived once: sending it again, with any content, changes nothing. */
  append(appending: Appending): Promise<{ readonly added: number }>;
  /** The session may be named by its short name. With `branch`, only that branch's events are found. */
  get(query: { readonly ref: Ref; readonly branch?: string }): Promise<Archived | null>;
  /** A branch's events after a place, inherited ones included. By default 1,000, or fewer when they are large. */
  read(query: { readonly branch: string; readonly after?: number; readonly limit?: number }): Promise<EventPage>;
  search(query: SearchQuery): Promise<Hit[]>;
  /** The most recently active first, by default 100. `name` is a whole or short name, and `path` a transcript. */
  sessions(query?: {
    readonly name?: string;
    readonly path?: string;
    readonly branch?: string;
    readonly limit?: number;
  }): Promise<Session[]>;
  /** Returns the binding that stands, which may be another caller's. */
  bind(binding: Binding): Promise<Session>;
  /** JSON that can be rebuilt from the events, or null. It is not exported, and an erasure drops it. */
  cached(key: CacheKey): Promise<unknown>;
  /** Does nothing when the branch is no longer at `generation`. The value must be masked already. */
  cache(entry: CacheKey & { readonly value: unknown; readonly generation: number }): Promise<void>;
  /** Sets how many days events are kept. Null, the default, keeps them for good. */
  retain(setting: { readonly days: number | null }): Promise<void>;
  /** Drops the words of events older than `before` (by default, the retention setting), unless something cites them. */
  prune(request?: { readonly before?: Time }): Promise<{ readonly pruned: number }>;
  usage(): Promise<Usage>;
}
