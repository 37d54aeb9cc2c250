import { allowance } from "../../kernel/authority.js";
import type { Decision } from "../../kernel/decide.js";
import { principalName } from "../../kernel/principal.js";
import type { Proposal, Receipt } from "../../kernel/proposal.js";
import type { AnyOperation } from "../../kernel/situation.js";
import type { Changes, Head, Time } from "../../kernel/state.js";
import { mask } from "../../transcript/mask.js";
import type { Write } from "../sql.js";
import type { Context, Place } from "./context.js";
import type { Loaded } from "./load.js";
import { receiptStatement, signatureOf } from "./signing.js";

export const ONE_OUTCOME = "WHERE project = $1 AND branch = $2 AND id = $3 AND proposer = $4";

export async function isWaiting({ q, project, branch }: Place, id: string, by: string): Promise<boolean> {
  const sql = `SELECT id FROM heldover_outcomes ${ONE_OUTCOME} AND candidate IS NOT NULL`;
  return (await q.all(sql, [project, branch, id, by])).length > 0;
}

/** Drops a waiting proposal's content. Its id stays used. */
export function endWait(project: string, branch: string, id: string, by: string): Write {
  return { sql: `UPDATE heldover_outcomes SET candidate = NULL ${ONE_OUTCOME}`, params: [project, branch, id, by] };
}

type Decided = Exclude<Decision, { disposition: "repeat" | "conflict" }>;

/** It lists only what the proposer may read. */
export function receiptOf(
  { principal, signingKey }: Context,
  { id, branch }: Proposal<AnyOperation>,
  decision: Decided,
  at: { readonly loaded: Loaded; readonly head: Head | null; readonly time: Time },
): Receipt {
  const { loaded, head, time } = at;
  const readable = (name?: string) => allowance(principal, loaded.grants, { right: "read", branch, name }, time);
  const changes: Changes = decision.disposition === "commit" ? decision.changes : {};
  const receipt: Receipt = {
    id,
    branch,
    by: principalName(principal),
    time,
    ...(decision.disposition === "commit" ? { disposition: "commit" } : { ...decision, reason: mask(decision.reason) }),
    head: decision.disposition === "commit" || readable() ? head : null,
    entries: (changes.entries ?? [])
      .filter(({ id }) => readable(id))
      .map(({ id, version, status }) => ({ id, version, status })),
    effects: (changes.effects ?? []).filter(({ type }) => readable(type)).map(({ id, state }) => ({ id, state })),
  };
  return signingKey ? { ...receipt, signature: signatureOf(receiptStatement(receipt), signingKey) } : receipt;
}

export function outcomeWrites(
  project: string,
  proposal: Proposal<AnyOperation>,
  digest: string,
  receipt: Receipt,
): Write[] {
  const { id, branch, by, time, disposition } = receipt;
  const { follows } = proposal;
  const candidate = disposition === "quarantine" || disposition === "defer" ? JSON.stringify(proposal) : null;
  const row = {
    project,
    branch,
    id,
    proposer: by,
    digest,
    disposition,
    time,
    receipt: JSON.stringify(receipt),
    candidate,
  };
  const followed = follows && disposition !== "reject" ? [endWait(project, branch, follows.id, follows.by ?? by)] : [];
  return [{ into: "heldover_outcomes", rows: [row] }, ...followed];
}
