import * as z from "zod/mini";
import { pinRule, revokeRule } from "../../branch/change-rules.js";
import { commit } from "../../branch/entries.js";
import { HeldoverError } from "../../error.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Action } from "./views.js";

const name = z.string().check(z.minLength(1));

export const ACTION: z.ZodMiniType<Action> = z.union([
  z.object({ action: z.enum(["pin", "revoke"]), branch: name, id: name }),
  z.object({ action: z.enum(["approve", "dismiss"]), branch: name, id: name, by: name }),
  z.object({
    action: z.enum(["reaffirm", "cancel", "accept", "compensate"]),
    branch: name,
    key: z.string().check(z.regex(/^(?:entry|effect):./)),
  }),
]);

/** The kernel judges each action, as the ledger's principal. */
export async function act(ledger: Ledger, user: Ledger | undefined, request: Action): Promise<unknown> {
  const { branch } = request;
  if ("key" in request) {
    const { action: verdict, key } = request;
    const id = key.slice(key.indexOf(":") + 1);
    if (key.startsWith("effect:")) return commit(ledger, branch, [{ op: "review", effect: id, verdict }]);
    if (verdict === "reaffirm" || verdict === "cancel")
      return commit(ledger, branch, [{ op: "review", entry: id, verdict }]);
    throw new HeldoverError("malformed", `An entry is reaffirmed or cancelled. Only an effect takes "${verdict}".`);
  }
  if ("by" in request) {
    const outcome = (await ledger.outcomes({ branch, id: request.id, waiting: true })).find(
      ({ receipt }) => receipt.by === request.by,
    );
    if (!outcome)
      throw new HeldoverError("not-found", "That proposal is no longer waiting: someone has dealt with it.");
    return ledger.branch(branch)[request.action](outcome);
  }
  const rule = { id: request.id, branch, user };
  return request.action === "pin" ? pinRule(ledger, { ...rule, to: "project" }) : revokeRule(ledger, rule);
}
