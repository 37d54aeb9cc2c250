import type { ModifiedAt } from "../../handoff/disk-changes.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Event } from "../../transcript/event.js";

/** Batches of events, as `readTranscript` gives them. */
export interface EventBatches extends AsyncIterable<readonly Event[]> {
  /** Where it stopped, if it can go on from there. Valid once the events are drained. */
  readonly cursor?: unknown;
  /** What came before the cursor has changed, so the events are from the start. Valid from the first batch on. */
  readonly restarted?: boolean;
}

/** A session that the inspector can open, wherever its events are kept. */
export interface InspectedSession {
  readonly id: string;
  /** Names it among all workspaces. What was read is kept under this. */
  readonly key: string;
  /** The title of its host or format. */
  readonly host?: string;
  readonly updated?: string;
  /** Only the ledger's archive has it. */
  readonly archived?: boolean;
  /** Changes when its events do. */
  version(): Promise<string>;
  /** The first thing that the user said, masked. */
  opening(): Promise<string | undefined>;
  events(options?: { readonly cursor?: unknown; readonly onWarning?: (message: string) => void }): EventBatches;
}

/** All that one viewer may see. */
export interface Workspace {
  readonly project: string;
  /** The working tree that has the project's rules file, where that is on this machine. */
  readonly root?: string;
  /** It is a team's, on a server. */
  readonly shared?: boolean;
  /** The newest first. */
  sessions(): Promise<readonly InspectedSession[]>;
  /** By its whole or short name. */
  session(name: string): Promise<InspectedSession | undefined>;
  /** As the viewer's principal. Undefined while there is none: looking creates nothing. */
  ledger(): Promise<Ledger | undefined>;
  /** Starts the project's ledger, for the first rule that is added to it. */
  createLedger?(): Promise<Ledger>;
  /** The viewer's own rules, on their own machine. */
  userLedger?(): Promise<Ledger | undefined>;
  /** Given where the work's files are on this machine. */
  readonly modifiedAt?: ModifiedAt;
}
