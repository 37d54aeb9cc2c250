/** A run of checkpoints that share content and are deleted together. */
export interface Thread {
  /** Who writes it and can read its bodies, such as `langgraph` or `memory`. */
  readonly owner: string;
  readonly thread: string;
}

export interface CheckpointKey extends Thread {
  /** A line of checkpoints within the thread: a subgraph, an agent. */
  readonly space: string;
  /** Sorts by time, compared byte by byte. */
  readonly id: string;
}

export interface Checkpoint extends CheckpointKey {
  readonly parent?: string;
  readonly body: string;
}

/** What a task produced after a checkpoint. The first write to a slot stays, but a negative slot takes the latest. */
export interface PendingWrite {
  readonly task: string;
  readonly slot: number;
  readonly body: string;
}

/** Content that bodies refer to, by its hash. A thread stores each piece once. */
export type Pieces = Readonly<Record<string, string>>;

export interface PutCheckpoint extends Checkpoint {
  readonly pieces: Pieces;
  /** The id of a checkpoint in the same space whose pieces were left out of `pieces`. */
  readonly base?: string;
  /** Whether to replace a checkpoint that has this id. */
  readonly replace?: boolean;
}

export interface CheckpointQuery extends Pick<CheckpointKey, "owner">, Partial<Omit<CheckpointKey, "owner">> {
  /** Only ids that sort before this one. */
  readonly before?: string;
  readonly limit: number;
  readonly offset?: number;
}

/**
 * A framework's own state, exactly as given: never masked, indexed or rendered, outside the hash chain, and deletable.
 * Bodies and pieces are well-formed text without NUL, such as JSON or base64.
 */
export interface Checkpoints {
  /** Stores nothing unless it answers `stored`: the id is `taken`, or the base is gone and all pieces must be sent. */
  put(checkpoint: PutCheckpoint): Promise<"stored" | "taken" | "base-missing">;
  /** The checkpoint need not have been stored yet. */
  putWrites(at: CheckpointKey & { readonly writes: readonly PendingWrite[]; readonly pieces: Pieces }): Promise<void>;
  /** The newest first. */
  list(query: CheckpointQuery): Promise<(Checkpoint & { readonly writes: readonly PendingWrite[] })[]>;
  /** Those of the pieces that exist. */
  pieces(query: Thread & { readonly hashes: readonly string[] }): Promise<Pieces>;
  /** Deletes a thread's checkpoints, writes and pieces: those of every owner, unless one is named. */
  delete(query: Pick<Thread, "thread"> & Partial<Thread>): Promise<void>;
}
