import { helpBranch } from "../../branch/help/help-branch.js";
import type { Settings } from "../settings.js";
import type { Trace } from "../trace.js";

/** In characters. An application's results are about to leave the context, so the model reads many of them. */
const WORK_ROOM = 60_000;

/** Shows the helper what has happened since the last handoff, and commits what it finds there. */
export async function commitHelp({ help, ledger, conversation, onError }: Settings, trace: Trace): Promise<void> {
  const receipt = help && (await helpBranch(ledger, conversation, { help, onError, workRoom: WORK_ROOM }));
  if (receipt) trace.receipt(receipt);
}
