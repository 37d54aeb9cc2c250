import { setTimeout as sleep } from "node:timers/promises";
import { HeldoverError } from "../../error.js";
import { allowance } from "../../kernel/authority.js";
import { type Decision, decide } from "../../kernel/decide.js";
import { needsOf } from "../../kernel/needs.js";
import { digestsOf } from "../../kernel/past-operations.js";
import { principalName } from "../../kernel/principal.js";
import type { EntryContent, Proposal, Receipt, Upkeep } from "../../kernel/proposal.js";
import type { AnyOperation, Past, Preparation } from "../../kernel/situation.js";
import type { Changes, Head, Time } from "../../kernel/state.js";
import { mask } from "../../transcript/mask.js";
import { canonical } from "../canonical.js";
import { newId } from "../ids.js";
import type { Queries, Write } from "../sql.js";
import { commitWrites } from "./append.js";
import { COMMIT_FORMAT } from "./chain.js";
import { fingerprint, opener, readSealed, type Sealed, seal, sha256 } from "./contents.js";
import { type Context, type Place, placeOf } from "./context.js";
import { type Loaded, load } from "./load.js";
import { parseStored } from "./parse-stored.js";
import { receiptStatement, signatureOf } from "./signing.js";

/** A proposal with its slow work done. */
export interface Submission {
  readonly proposal: Proposal<AnyOperation>;
  readonly prepared?: readonly Preparation[];
  readonly past?: Omit<Past, "erased"> | undefined;
}

/** What the ledger proposes for itself. */
export function upkeep(branch: string, operations: readonly Upkeep[], id = newId()): Submission {
  return { proposal: { id, branch, operations } };
}

/** Runs a transaction again after a deadlock or a lost connection. A proposal's id makes that safe even if it got through. */
export async function transact<T>(context: Context, work: (tx: Queries) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const started = performance.now();
    try {
      return await context.sql.transaction(work);
    } catch (error) {
      const passing = error instanceof HeldoverError && ["ledger-busy", "ledger-unavailable"].includes(error.code);
      if (!passing || attempt === 5 || performance.now() - started > 5000) throw error;
      await sleep(25 * 2 ** attempt * Math.random());
    }
  }
}

/** The content of an old head, read inside the transaction so that nothing erased meanwhile comes back. */
async function contentsOfPast(place: Place, past: Submission["past"]): Promise<(Sealed & { print?: string })[]> {
  if (past === undefined) return [];
  const digests = [...past.entries, ...past.effects].flatMap(digestsOf);
  return (await readSealed({ ...place, branch: past.source.branch }, digests)).map((sealed) => {
    const { text } = parseStored(sealed.body) as Partial<EntryContent>;
    return { ...sealed, print: text === undefined ? undefined : fingerprint(text) };
  });
}

async function isWaiting({ q, project, branch }: Place, id: string, by: string): Promise<boolean> {
  const sql = `SELECT id FROM heldover_outcomes
    WHERE project = $1 AND branch = $2 AND id = $3 AND proposer = $4 AND candidate IS NOT NULL`;
  return (await q.all(sql, [project, branch, id, by])).length > 0;
}

type Decided = Exclude<Decision, { disposition: "repeat" | "conflict" }>;

function receiptOf(
  { principal, signingKey }: Context,
  { id, branch }: Submission["proposal"],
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
    entries: (changes.entries ?? []).flatMap(({ id, version, status }) =>
      readable(id) ? { id, version, status } : [],
    ),
    effects: (changes.effects ?? []).flatMap(({ id, type, state }) => (readable(type) ? { id, state } : [])),
  };
  return signingKey ? { ...receipt, signature: signatureOf(receiptStatement(receipt), signingKey) } : receipt;
}

/**
 * The short transaction: lock the branch, load what the proposal names, let the kernel decide, append.
 * Null for a lapse that another process has recorded meanwhile.
 */
export async function submit(context: Context, tx: Queries, submission: Submission): Promise<Receipt | null> {
  const { proposal } = submission;
  const { project, principal, policy } = context;
  const { id, branch, operations } = proposal;
  const place = placeOf(context, branch, tx);
  const by = principalName(principal);
  const follows = proposal.follows && { id: proposal.follows.id, by: proposal.follows.by ?? by };

  const inherited = submission.past ? await contentsOfPast(place, submission.past) : [];
  const prints = operations.map((op) => (op.op === "put" ? fingerprint(op.text) : ""));
  const fingerprints = [...prints, ...inherited.map(({ print }) => print ?? "")].filter(Boolean);
  const needs = needsOf(principal, proposal, submission.past);
  const loaded = await load(place, { needs, principal, lock: true, id, fingerprints });
  const surviving = inherited.filter(({ print }) => !loaded.tombstones.has(print ?? ""));
  for (const { digest, body } of surviving) loaded.bodies.set(digest, body);
  const past = submission.past && {
    ...submission.past,
    erased: new Set([...submission.past.entries, ...submission.past.effects].flatMap(digestsOf)),
  };
  for (const { digest } of surviving) past?.erased.delete(digest);

  const digest = sha256(canonical(proposal));
  const time = context.now();
  const seq = (loaded.branch?.head.seq ?? 0) + 1;
  const sealed: Sealed[] = [];
  const decision = decide({
    principal,
    proposal,
    now: time,
    state: loaded,
    earlier: loaded.earlier && (loaded.earlier.digest === digest ? "same" : "other"),
    followable: follows && (await isWaiting(place, follows.id, follows.by)),
    prepared: prints.map((print, i) => ({ ...submission.prepared?.[i], tombstoned: loaded.tombstones.has(print) })),
    past,
    policy,
    open: opener(loaded.bodies),
    seal(content) {
      const made = seal(seq, content);
      loaded.bodies.set(made.digest, made.body);
      sealed.push(made);
      return made.digest;
    },
  });
  if (decision.disposition === "repeat") return parseStored(loaded.earlier?.receipt ?? "null");
  if (decision.disposition === "conflict") {
    throw new HeldoverError("id-conflict", `Proposal id ${id} was already used for other content. Choose a new id.`);
  }

  let head = loaded.branch?.head ?? null;
  let writes: Write[] = [];
  const changes = decision.disposition === "commit" ? decision.changes : undefined;
  if (changes) {
    if (operations[0]?.op === "lapse" && !changes.entries && !changes.effects) return null;
    const used = new Set([...(changes.entries ?? []), ...(changes.effects ?? [])].flatMap(digestsOf));
    const copies = surviving.map(({ digest, salt, body }) => ({ digest, salt, body }));
    const contents = [...sealed, ...copies].filter((each) => used.has(each.digest));
    const names = [...new Set(operations.map(({ op }) => op))];
    const parent = head?.hash ?? null;
    const commit = {
      format: COMMIT_FORMAT,
      branch,
      seq,
      parent,
      time,
      by,
      proposal: id,
      follows,
      operations: names,
      changes,
    };
    ({ head, writes } = commitWrites(project, commit, loaded, contents, context.signingKey));
    if (operations[0]?.op === "fork") {
      const sql = `INSERT INTO heldover_erased (project, branch, fingerprint)
        SELECT project, $2, fingerprint FROM heldover_erased WHERE project = $1 AND branch = $3 ON CONFLICT DO NOTHING`;
      writes.push({ sql, params: [project, branch, operations[0].branch] });
    }
  }
  const receipt = receiptOf(context, proposal, decision, { loaded, head, time });
  const { disposition } = decision;
  const waits = disposition === "quarantine" || disposition === "defer";
  const candidate = waits ? JSON.stringify(proposal) : null;
  const outcome = {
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
  writes.push({ into: "heldover_outcomes", rows: [outcome] });
  if (follows && disposition !== "reject") {
    const sql =
      "UPDATE heldover_outcomes SET candidate = NULL WHERE project = $1 AND branch = $2 AND id = $3 AND proposer = $4";
    writes.push({ sql, params: [project, branch, follows.id, follows.by] });
  }
  await tx.write(writes);
  if (changes?.effects) {
    const sql =
      "UPDATE heldover_outbox SET waits_for = NULL WHERE project = $1 AND branch = $2 AND waits_for = ANY($3)";
    await tx.write([{ sql, params: [project, branch, changes.effects.map((row) => row.id)] }]);
  }
  return receipt;
}

/** Submits in a transaction of its own, and wakes those who wait for the branch. */
export async function submitAlone(context: Context, submission: Submission): Promise<Receipt | null> {
  const receipt = await transact(context, (tx) => submit(context, tx, submission));
  if (receipt?.disposition === "commit") context.sql.committed(context.project, receipt.branch);
  return receipt;
}
