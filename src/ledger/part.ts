import type { Principal } from "../kernel/principal.js";
import type { Right, Time } from "../kernel/state.js";
import type { Author, Ref } from "../transcript/event.js";
import type { Queries, Sql } from "./sql.js";

/** Statements separated by semicolons. A released migration is never edited: add another. */
export interface Migration {
  readonly sqlite: string;
  readonly postgres: string;
}

/** A table that export and import copy. It has a `project` column, and the same columns in both stores. */
export interface Table {
  readonly name: string;
  /** With `project`, its primary key. */
  readonly key: readonly string[];
  /** The others, apart from `project`. */
  readonly columns: readonly string[];
}

/** What `forget` asks of a part. With no refs and not `everything`, only entries went: drop the caches that held them. */
export interface Erasure {
  readonly project: string;
  readonly branch: string;
  readonly refs: readonly Ref[];
  readonly everything: boolean;
}

/** A group of tables with a schema version of its own. Their names start with `heldover_`. */
export interface Part {
  readonly name: string;
  readonly migrations: readonly Migration[];
  readonly tables: readonly Table[];
  /** Rebuilds what is not copied, such as a search index, in the transaction of an import. */
  imported?(tx: Queries, project: string): Promise<void>;
  /** Erases in the transaction of a `forget`, and returns how many records went. */
  forget?(tx: Queries, erasure: Erasure): Promise<number>;
}

/** What a part's interface is built on: one project, seen by one principal. Making one costs nothing. */
export interface PartContext {
  readonly sql: Sql;
  readonly project: string;
  readonly principal: Principal;
  now(): Time;
  /** Throws `forbidden` unless the principal has this right on the whole branch. Call it outside a transaction. */
  require(right: Right, branch: string): Promise<void>;
  /** For reads that span branches. Undefined when the principal may read them all. */
  readable(): Promise<((branch: string) => boolean) | undefined>;
}

/** The archived event at a ref, as masked text. Undefined when the principal has none there: not yet archived, or pruned. */
export type CitedEvent = (
  context: PartContext,
  branch: string,
  ref: Ref,
) => Promise<{ readonly author: Author; readonly text: string } | undefined>;
