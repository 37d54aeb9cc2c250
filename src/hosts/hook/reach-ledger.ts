import { captureTranscript } from "../../branch/capture.js";
import { existingUserLedger, openProjectLedger } from "../../branch/project-ledger.js";
import { branchOfSession } from "../../branch/sessions.js";
import type { Ledger } from "../../ledger/ledger.js";
import { loadCompiled } from "./compiled-rules.js";
import { settlePending } from "./pending.js";
import { ledgerIsRemote, sizeOf } from "./stamp.js";
import { LIMITS, within } from "./time-limit.js";
import type { Visit } from "./visit.js";

/** What the branch layer's queries take to find the rules that bind this session. */
export interface Reached {
  readonly ledger: Ledger;
  readonly user: Ledger | undefined;
  readonly branch: string | undefined;
  readonly pending: readonly string[];
  /** For the person, when capturing did something that they would not expect. */
  readonly notice?: string | undefined;
}

interface Reaching {
  readonly capture: boolean;
  /** In milliseconds, for all of the work. */
  readonly limit?: number | undefined;
}

/** After a failure the ledger is left alone for this long, so that a dead server does not delay every call. */
const REST = 30_000;

const FORKED = "Heldover: this work was handed to another agent, so this session goes on as a branch of its own.";

async function capture(visit: Visit, ledger: Ledger, user: Ledger | undefined): Promise<string | undefined> {
  const { transcript, session, store } = visit;
  if (!transcript) return undefined;
  const size = sizeOf(transcript);
  const options = { session, onWarning: visit.fault, user, branch: store.get("place")?.branch };
  // A transcript that cannot be read takes nothing away from the rules that the ledger has.
  const captured = await captureTranscript(ledger, transcript, options).catch(visit.fault);
  // Nor is it tried again before every call.
  store.set("seen", { size, bound: !captured || captured.branch !== undefined, effects: [] });
  return captured?.forkedFrom && FORKED;
}

async function work<Value>(
  visit: Visit,
  capturing: boolean,
  use: (reached: Reached) => Promise<Value>,
): Promise<Value> {
  loadCompiled(visit);
  const connect = async () => {
    const ledger = await openProjectLedger({ cwd: visit.place.root });
    return { ledger, known: await branchOfSession(ledger, visit.session) };
  };
  const { ledger, known } = await (ledgerIsRemote()
    ? within(LIMITS.server, "reaching the ledger", connect())
    : connect());
  const user = await existingUserLedger().catch(visit.fault);
  try {
    const notice = capturing ? await capture(visit, ledger, user) : undefined;
    const bound = capturing ? await branchOfSession(ledger, visit.session) : known;
    const branch = (bound ?? visit.session) === visit.session ? (visit.store.get("place")?.branch ?? bound) : bound;
    return await use({ ledger, user, branch, notice, pending: await settlePending(visit.store, ledger, branch) });
  } finally {
    await Promise.all([ledger.close(), user?.close()]);
  }
}

/** Does some work with the ledger, within a time limit. It gives nothing, and logs why, when the ledger fails. */
export async function reachLedger<Value>(
  visit: Visit,
  { capture, limit = LIMITS.ledger }: Reaching,
  use: (reached: Reached) => Promise<Value>,
): Promise<Value | undefined> {
  const { store, moment } = visit;
  const resting = Date.now() - (store.get("failed") ?? 0) < REST;
  if (resting && moment.kind === "call") return undefined;
  try {
    const value = await within(limit, "the work with the ledger", work(visit, capture, use));
    store.drop("failed");
    return value;
  } catch (error) {
    visit.fault(error);
    store.set("failed", Date.now());
    return undefined;
  }
}
