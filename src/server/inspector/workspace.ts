import type { Ledger } from "../../ledger/ledger.js";
import type { Event } from "../../transcript/event.js";

/** A session that the inspector can open, wherever its events are kept. */
export interface InspectedSession {
  readonly id: string;
  /** The title of its host or format. */
  readonly host?: string;
  readonly updated?: string;
  /** Names this state of this session among all workspaces. What was read is kept under it. */
  readonly version: string;
  /** The first thing that the user said, masked. */
  opening(): Promise<string | undefined>;
  events(onWarning: (message: string) => void): AsyncIterable<readonly Event[]>;
}

/** All that one viewer may see. */
export interface Workspace {
  readonly project: string;
  /** The newest first. */
  sessions(): Promise<readonly InspectedSession[]>;
  /** As the viewer's principal. Undefined while there is none: looking creates nothing. */
  ledger(): Promise<Ledger | undefined>;
  /** The viewer's own rules, on their own machine. */
  userLedger?(): Promise<Ledger | undefined>;
}
