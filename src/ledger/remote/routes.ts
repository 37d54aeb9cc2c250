// The one list of a server's calls. Its routes, its OpenAPI document and the client are all made from it.
import type { Archive } from "../archive/archive.js";
import type { LedgerCalls } from "../calls.js";
import type { Checkpoints } from "../checkpoints/checkpoints.js";

export interface Route {
  readonly summary: string;
  /** Refused to an agent's or a tool's token, whatever its grants: it could put words in a person's mouth, or erase them. */
  readonly people?: true;
  /** Sending it twice is not the same as sending it once, so a client whose answer is lost does not send it again. */
  readonly once?: true;
  /** Runs in a worker, however small its request. */
  readonly heavy?: true;
}

export type LedgerCall = keyof LedgerCalls | `archive/${keyof Archive}` | `checkpoints/${keyof Checkpoints}`;

/** By path. Each is the method of `Ledger` that has the same name. */
export const LEDGER_ROUTES: Readonly<Record<LedgerCall, Route>> = {
  propose: { summary: "Propose entries, effects, reviews, grants or writer handoff steps, and get the receipt" },
  outcomes: { summary: "Receipts, and the proposals that wait for review" },
  branches: { summary: "Branches, with their heads and writers" },
  entries: { summary: "Entries, now or at an earlier commit" },
  effects: { summary: "Effects, by state or id" },
  grants: { summary: "The grants in force" },
  log: { summary: "A branch's commits after a seq, waiting for one if asked" },
  history: { summary: "Every state that an entry has been in" },
  why: { summary: "All that an entry or an effect rests on" },
  impact: { summary: "What retracting an entry would do" },
  refresh: { summary: "Commit what has lapsed: expired entries, fallen grants, changed files" },
  claim: { summary: "Lease one effect that is due", once: true },
  complete: { summary: "Report on a claimed effect, or extend its lease" },
  verify: { summary: "Check the hash chains, and replay them", heavy: true },
  forget: { summary: "Erase content for good", people: true, heavy: true },
  pruneOutcomes: { summary: "Drop the detail of old outcomes", people: true, heavy: true },
  "archive/append": { summary: "Archive events, without entering their rules", people: true },
  "archive/get": { summary: "The archived event at a ref" },
  "archive/read": { summary: "A page of a branch's events" },
  "archive/search": { summary: "Search archived events" },
  "archive/sessions": { summary: "Sessions, the most recently active first" },
  "archive/bind": { summary: "Bind a session to a branch", people: true },
  "archive/cached": { summary: "Read a value derived from a branch's events" },
  "archive/cache": { summary: "Keep a value derived from a branch's events", people: true },
  "archive/retain": { summary: "Set how many days events are kept", people: true },
  "archive/prune": { summary: "Drop the words of old events that nothing cites", people: true, heavy: true },
  "archive/usage": { summary: "How much the archive holds" },
  "checkpoints/put": { summary: "Store a framework's checkpoint", people: true, once: true },
  "checkpoints/putWrites": { summary: "Store what a task produced after a checkpoint", people: true },
  "checkpoints/list": { summary: "Checkpoints, the newest first", people: true },
  "checkpoints/pieces": { summary: "Content that checkpoints refer to", people: true },
  "checkpoints/delete": { summary: "Delete a thread's checkpoints", people: true },
};

/** Stands in a path for the token's own project. */
export const OWN_PROJECT = "-";

export const pathOf = (project: string, route: string): string => `/v1/projects/${project}/${route}`;

/** Holds the fields of a principal as a query string, such as `session=s1&epoch=2`. */
export const ACTING_HEADER = "Heldover-As";

/** The longest that one request waits for a commit. */
export const LONGEST_WAIT_MS = 20_000;

/** Refusals that come before any work, so that any call may be sent again after one. */
export const NOT_STARTED: readonly string[] = ["rate-limited", "server-busy", "shutting-down"];
