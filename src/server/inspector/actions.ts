import { HeldoverError } from "../../error.js";
import type { Action } from "./action-schema.js";
import { giveVerdict } from "./review.js";
import { changeRule } from "./rule-actions.js";
import type { Workspace } from "./workspace.js";

export async function act(workspace: Workspace, request: Action): Promise<unknown> {
  if (!("stamp" in request)) return changeRule(workspace, request);
  const ledger = await workspace.ledger();
  if (!ledger) throw new HeldoverError("not-found", "This project has no ledger yet.");
  return giveVerdict(ledger, request);
}
