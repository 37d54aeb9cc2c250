// What the hook does when the agent stops.
import { objectionTo } from "../../branch/guard/turn-end.js";
import type { Reply } from "../host.js";
import { ageOf, lastActivity, noteActivity } from "./activity.js";
import type { HookContext } from "./hook-context.js";
import { keepQuestions } from "./keep-questions.js";
import { causeOf } from "./notices.js";
import { keepProgress } from "./progress-file.js";
import { type Reached, reachLedger } from "./reach-ledger.js";
import { shortHash } from "./short-hash.js";
import { ledgerIsRemote } from "./stamp.js";
import { startHelper } from "./start-model-help.js";

const DAY = 86_400_000;

/** Once a day, by the project's setting or else the ledger's own. A shared ledger is for its administrator to prune. */
async function prune({ config: { retentionDays }, place }: HookContext, { ledger }: Reached): Promise<void> {
  if (ledgerIsRemote() || ageOf(lastActivity(place.project, "pruned")) < DAY) return;
  noteActivity(place.project, "pruned", {});
  const before = retentionDays && new Date(Math.max(0, Date.now() - retentionDays * DAY)).toISOString();
  await ledger.archive.prune(before ? { before } : {});
}

/** Why the agent should go back to work, if it should. It is sent back at most once for each prompt. */
async function objection(
  { moment, config, store, agent, tell }: HookContext,
  { ledger, branch, user }: Reached,
): Promise<string | undefined> {
  const turn = moment.kind === "pause" && moment.turn;
  if (!turn || agent !== undefined || branch === undefined || config.guard !== "block" || store.get("sentBack"))
    return undefined;
  const found = await objectionTo(ledger, turn.message, { branch, user });
  if (found === undefined) return undefined;
  const reason = `Heldover: ${found}`;
  store.set("sentBack", shortHash(reason));
  if (store.failure()) return undefined;
  tell("Heldover sent the agent back once, because the record does not bear out its report.");
  return reason;
}

/** Captures the turn. It does not rebuild the guard's checks, since the next prompt will. */
export async function pause(hook: HookContext): Promise<Reply> {
  const sendBack = await reachLedger(hook, { capture: true }, async (reached) => {
    await keepProgress(hook, reached).then(
      () => hook.settle("progress"),
      (error) => {
        hook.fault(error);
        hook.tellOnce("progress", `Heldover cannot keep the progress file: ${causeOf(error)}.`);
      },
    );
    await keepQuestions(hook, reached).catch(hook.fault);
    await prune(hook, reached).catch(hook.fault);
    if (hook.moment.kind === "pause" && !hook.moment.last) startHelper(hook, reached.branch);
    return objection(hook, reached).catch(hook.fault);
  });
  return { sendBack };
}
