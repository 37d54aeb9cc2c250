import { hash } from "node:crypto";
import { HeldoverError } from "../../error.js";
import type { Operation, Schedule } from "../../kernel/proposal.js";
import type { LedgerCalls } from "../calls.js";
import { canonical } from "../canonical-json.js";
import { newId } from "../ids.js";
import { ProposalError } from "../proposal-error.js";
import type { Effect } from "../results.js";
import { deliver, type Handler, isRecoverable } from "./dispatch.js";

/** The same call on the same branch has the same id, in any process and whatever the order of its keys. */
export function idFromArguments(branch: string, type: string, payload: unknown): string {
  return `${type.slice(0, 100)}-${hash("sha256", canonical([branch, type, payload]), "hex").slice(0, 32)}`;
}

function notRun({ id, state }: Effect): HeldoverError {
  const next = state === "running" ? "Ask again when it has ended" : "`heldover ledger review` shows what can be done";
  return new HeldoverError(`effect-${state}`, `Effect ${id} was not run now, since it is ${state}. ${next}.`);
}

const stands = (effect: Effect): boolean => effect.outcome === "done" && effect.state !== "compensated";

/** An erased effect has no payload left to compare. */
function isSameCall(effect: Effect, { type, payload }: Schedule): boolean {
  return effect.type === type && (effect.erased === true || canonical([effect.payload]) === canonical([payload]));
}

export interface OnceOptions {
  readonly leaseMs?: number | undefined;
}

/** Schedules an effect and delivers it here and now, unless it has been done: then its stored result is returned. */
export async function once(
  ledger: LedgerCalls,
  branch: string,
  op: Schedule,
  handler: Handler,
  { leaseMs }: OnceOptions = {},
): Promise<unknown> {
  const { id, type } = op;
  async function read(): Promise<Effect | undefined> {
    const [effect] = await ledger.effects({ branch, ids: [id] });
    if (!effect || isSameCall(effect, op)) return effect;
    throw new HeldoverError("id-conflict", `Effect id ${id} is bound to another type or payload. Choose a new id.`);
  }

  const earlier = await read();
  if (earlier && stands(earlier)) return earlier.result;
  if (earlier === undefined || earlier.state === "failed") {
    const operation: Operation = earlier ? { op: "review", effect: id, verdict: "retry" } : op;
    const receipt = await ledger.propose({ id: newId(), branch, operations: [operation] });
    // Another caller got there first, perhaps with another payload.
    if (receipt.code === "effect-id-bound" || receipt.code === "wrong-state") await read();
    else if (receipt.disposition !== "commit") throw new ProposalError(receipt);
  }
  const claim = await ledger.claim({
    types: [type],
    recoverable: isRecoverable(handler) ? [type] : [],
    branch,
    id,
    leaseMs,
  });
  if (claim) {
    const { effect, thrown } = await deliver(ledger, claim, handler, { leaseMs, once: true });
    if (effect.outcome !== "done") throw thrown;
    return effect.result;
  }
  const effect = await read();
  if (effect === undefined) throw new HeldoverError("forbidden", `Effect ${id} is outside this principal's scope.`);
  if (!stands(effect)) throw notRun(effect);
  return effect.result;
}
