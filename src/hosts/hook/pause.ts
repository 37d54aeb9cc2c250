// What the hook does when the agent stops.
import { objectionTo } from "../../branch/turn-end.js";
import type { Reply } from "../host.js";
import { ageOf, lastActivity, noteActivity } from "./activity.js";
import { startHelper } from "./helper.js";
import { keepQuestions } from "./keep-questions.js";
import { causeOf } from "./notices.js";
import { keepProgress } from "./progress-file.js";
import { type Reached, reachLedger } from "./reach-ledger.js";
import { shortName } from "./short-name.js";
import { ledgerIsRemote } from "./stamp.js";
import type { Visit } from "./visit.js";

const DAY = 86_400_000;

/** Once a day, by the project's setting or else the ledger's own. A shared ledger is for its administrator to prune. */
async function prune({ config: { retentionDays }, place }: Visit, { ledger }: Reached): Promise<void> {
  if (ledgerIsRemote() || ageOf(lastActivity(place.project, "pruned")) < DAY) return;
  noteActivity(place.project, "pruned", {});
  const before = retentionDays && new Date(Math.max(0, Date.now() - retentionDays * DAY)).toISOString();
  await ledger.archive.prune(before ? { before } : {});
}

/** Why the agent should go back to work, if it should. It is sent back at most once for each prompt. */
async function objection(
  { moment, config, store, agent, tell }: Visit,
  { ledger, branch, user }: Reached,
): Promise<string | undefined> {
  const turn = moment.kind === "pause" && moment.turn;
  if (!turn || agent !== undefined || branch === undefined || config.guard !== "block" || store.get("sentBack"))
    return undefined;
  const found = await objectionTo(ledger, turn.message, { branch, user });
  if (found === undefined) return undefined;
  const reason = `Heldover: ${found}`;
  store.set("sentBack", shortName(reason));
  if (store.failure()) return undefined;
  tell("Heldover sent the agent back once, because the record does not bear out its report.");
  return reason;
}

/** Captures the turn. It does not rebuild the guard's checks, since the next prompt will. */
export async function pause(visit: Visit): Promise<Reply> {
  const sendBack = await reachLedger(visit, { capture: true }, async (reached) => {
    await keepProgress(visit, reached).then(
      () => visit.settle("progress"),
      (error) => {
        visit.fault(error);
        visit.tellOnce("progress", `Heldover cannot keep the progress file: ${causeOf(error)}.`);
      },
    );
    await keepQuestions(visit, reached).catch(visit.fault);
    await prune(visit, reached).catch(visit.fault);
    if (visit.moment.kind === "pause" && !visit.moment.last) startHelper(visit, reached.branch);
    return objection(visit, reached).catch(visit.fault);
  });
  return { sendBack };
}
