// Who a request is from, and the ledger as they may see it.
import QuickLRU from "quick-lru";
import { HeldoverError } from "../error.js";
import { isMachine, type Principal, principalName } from "../kernel/principal.js";
import { createLedger } from "../ledger/handles/create-ledger.js";
import type { Ledger, LedgerCore } from "../ledger/ledger.js";
import { ACTING_HEADER } from "../ledger/remote/routes.js";
import type { Store } from "../ledger/store/context.js";
import { coreOf } from "../ledger/store/core.js";
import { checked } from "../ledger/validation/check-request.js";
import { IDENTITY } from "../ledger/validation/request-schemas.js";
import type { Token } from "./tokens.js";

export interface Caller {
  readonly project: string;
  readonly principal: Principal;
  /** The token is an agent's or a tool's, whomever it acts as. */
  readonly machine: boolean;
}

const MOST_HANDLES = 64;

function asked({ project, principal: { kind, id } }: Token, header: string): Principal {
  const { epoch, ...fields } = Object.fromEntries(new URLSearchParams(header));
  const principal = { kind, id, ...fields, ...(epoch !== undefined && { epoch: Number(epoch || Number.NaN) }) };
  return checked(`${ACTING_HEADER} header`, IDENTITY, { project, principal }).principal;
}

/**
 * Who a request acts as. An operator's token may act as anyone, and any other only as itself, an agent or a tool. The
 * kernel checks the grants.
 */
export function callerOf(token: Token, header: string | undefined): Caller {
  const { project, principal: own } = token;
  const machine = isMachine(own.kind);
  if (header === undefined) return { project, principal: own, machine };
  const { limitedTo: wanted, ...principal } = asked(token, header);
  const [name, other] = [principalName(own), principalName(principal)];
  if (name !== other && own.kind !== "operator" && !isMachine(principal.kind)) {
    throw new HeldoverError("forbidden", `This token is for ${name}, and cannot act as ${other}.`);
  }
  const limitedTo = own.limitedTo ?? (machine ? (name === other ? undefined : name) : wanted);
  return { project, principal: { ...principal, ...(limitedTo && { limitedTo }) }, machine };
}

export function refuseMachine(what: string): HeldoverError {
  return new HeldoverError("forbidden", `An agent's or a tool's token cannot ${what}. Use a human's or an operator's.`);
}

/**
 * Refuses entries that an agent's or a tool's token writes in a person's name. Over HTTP, even a grant of `speak` does
 * not allow that.
 */
function inOwnVoice(core: LedgerCore): LedgerCore {
  return {
    ...core,
    as: (principal) => inOwnVoice(core.as(principal)),
    async propose(proposal) {
      if (proposal.operations.some((op) => op.op === "put" && op.author !== undefined && !isMachine(op.author))) {
        throw refuseMachine("write in a person's name");
      }
      return core.propose(proposal);
    },
  };
}

/** Recent callers keep their handle, and with it the folds of the branches that they work on. */
export function createHandles(store: Store): (caller: Caller) => Ledger {
  const handles = new QuickLRU<string, Ledger>({ maxSize: MOST_HANDLES });
  return (caller) => {
    const key = JSON.stringify(caller);
    let ledger = handles.get(key);
    if (ledger === undefined) {
      const core = coreOf(store, caller);
      ledger = createLedger(caller.machine ? inOwnVoice(core) : core);
      handles.set(key, ledger);
    }
    return ledger;
  };
}
