import { HeldoverError } from "../../error.js";
import type { Operation, Proposal } from "../../kernel/proposal.js";
import type { Digest, EffectRow, EntryRow } from "../../kernel/state.js";
import { digestsOf } from "../../kernel/state.js";
import type { Ref } from "../../transcript/event.js";
import { makeRef, namesSession, parseRef, type RefParts } from "../../transcript/ref.js";
import { withCopies } from "../archive/remove.js";
import type { ForgetRequest } from "../calls.js";
import { citations, refsIn } from "../citations.js";
import type { Forgotten } from "../data.js";
import { parseStored } from "../parse-stored.js";
import type { Queries } from "../sql.js";
import { allCommits, bodyOf } from "./chain.js";
import { fingerprint, type Sealed } from "./contents.js";
import { type Context, forbidden, noSuchItem, type Place, placeOf, whereAllowed } from "./context.js";
import { lockBranch } from "./load.js";
import { endWait } from "./outcome.js";
import { keyOfRow } from "./rows.js";
import { submit, transact, upkeep } from "./submit.js";

/** What to erase from one branch. */
interface Target {
  readonly keys: ReadonlySet<string>;
  readonly refs: readonly Ref[];
  readonly everything: boolean;
  /** Content that a fork or a merge may have copied here. */
  readonly copies: ReadonlySet<Digest>;
}

/** Tells which citations are of these refs. A ref to a whole record covers its parts, and a session may go by its short name. */
function covering(refs: readonly Ref[]): (cited: Ref) => boolean {
  const exact = new Set(refs);
  const byRecord = new Map<number, RefParts[]>();
  for (const parts of refs.flatMap((ref) => parseRef(ref) ?? []))
    byRecord.set(parts.n, [...(byRecord.get(parts.n) ?? []), parts]);
  return (cited) => {
    const a = parseRef(cited);
    if (!a) return exact.has(cited);
    return (byRecord.get(a.n) ?? []).some(
      (b) =>
        (namesSession(a.session, b.session) || namesSession(b.session, a.session)) &&
        (b.part === 0 || a.part === b.part),
    );
  };
}

/** Each item's digests, over its whole history. */
async function digestsByKey(place: Place): Promise<Map<string, Set<Digest>>> {
  const byKey = new Map<string, Set<Digest>>();
  for await (const commit of allCommits(place)) {
    const { entries = [], effects = [] } = bodyOf(commit).changes;
    for (const row of [...entries, ...effects] as (EntryRow | EffectRow)[]) {
      const digests = byKey.get(keyOfRow(row)) ?? new Set();
      for (const digest of digestsOf(row)) digests.add(digest);
      byKey.set(keyOfRow(row), digests);
    }
  }
  return byKey;
}

/** Drops the waiting proposals that hold what is being erased. Their ids stay used. */
async function eraseCandidates({ q, project, branch }: Place, holds: (op: Operation) => boolean, all: boolean) {
  const where = "WHERE project = $1 AND branch = $2";
  const rows = await q.all<{ id: string; proposer: string; candidate: string }>(
    `SELECT id, proposer, candidate FROM heldover_outcomes ${where} AND candidate IS NOT NULL`,
    [project, branch],
  );
  const gone = rows
    .map((row) => ({ ...row, operations: (parseStored(row.candidate) as Proposal).operations }))
    .filter(({ operations }) => all || operations.some(holds));
  for (const { id, proposer } of gone) await q.write([endWait(project, branch, id, proposer)]);
  return {
    count: gone.length,
    operations: gone.flatMap(({ operations }) => operations.filter((op) => all || holds(op))),
  };
}

async function eraseFrom(context: Context, tx: Queries, branch: string, target: Target) {
  const { project } = context;
  const { refs, everything } = target;
  const place = placeOf(context, branch, tx);
  await lockBranch(place);
  const where = "WHERE project = $1 AND branch = $2";
  const stored = await tx.all<Sealed>(`SELECT digest, body FROM heldover_contents ${where}`, [project, branch]);
  const contents = new Map(stored.map(({ digest, body }) => [digest, parseStored(body) as { text?: string }]));
  const isCovered = covering(refs);
  const cites = (content: object | undefined): boolean => refsIn(content ?? {}).some(isCovered);
  const byKey = await digestsByKey(place);
  const chosen = [...byKey].flatMap(([key, all]) => {
    const digests = [...all].filter((digest) => contents.has(digest));
    const hit =
      everything || target.keys.has(key) || digests.some((d) => target.copies.has(d) || cites(contents.get(d)));
    return hit && digests.length > 0 ? { key, digests } : [];
  });
  const digests = chosen.flatMap((each) => each.digests);
  const ofEntries = chosen.flatMap((each) => (each.key.startsWith("entry:") ? each.digests : []));
  const prints = new Set(ofEntries.flatMap((digest) => contents.get(digest)?.text ?? []).map(fingerprint));

  const keyOfOperation = (op: Operation) => ("id" in op ? `${"type" in op ? "effect" : "entry"}:${op.id}` : "");
  const holds = (op: Operation) =>
    target.keys.has(keyOfOperation(op)) || cites(op) || (op.op === "put" && prints.has(fingerprint(op.text)));
  const candidates = await eraseCandidates(place, holds, everything);
  for (const op of candidates.operations) if (op.op === "put") prints.add(fingerprint(op.text));
  const known = new Set([...byKey.keys(), ...candidates.operations.map(keyOfOperation)]);

  const keys = chosen.map(({ key }) => key);
  if (keys.length > 0) {
    const receipt = await submit(context, tx, upkeep(branch, [{ op: "erase", keys, digests }]));
    if (receipt?.disposition !== "commit")
      throw new HeldoverError("forbidden", `${receipt?.reason}, which holds a copy.`);
  }
  // A branch that is erased whole starts afresh: nothing is left to bring its words back, and they may be said again.
  const tombstones = (everything ? [] : [...prints]).map((print) => ({ project, branch, fingerprint: print }));
  const ids = keys.flatMap((key) => (key.startsWith("effect:") ? key.slice(7) : []));
  await tx.write([
    { sql: `DELETE FROM heldover_contents ${where} AND digest = ANY($3)`, params: [project, branch, digests] },
    { sql: `UPDATE heldover_outbox SET error = NULL ${where} AND id = ANY($3)`, params: [project, branch, ids] },
    { into: "heldover_erased", rows: tombstones, onConflict: "DO NOTHING" },
  ]);
  let records = 0;
  for (const part of context.parts) records += (await part.forget?.(tx, { project, branch, refs, everything })) ?? 0;
  const cited = everything ? [] : digests.flatMap((digest) => refsIn(contents.get(digest) ?? {}));
  const counts = { entries: keys.length - ids.length, effects: ids.length, proposals: candidates.count, records };
  return { branch, digests, known, cited: cited.filter((ref) => !isCovered(ref)), ...counts };
}

/** The branches that hold a copy of erased content, or that cite an erased event: forks, merges and pinned rules. */
async function holdersOf(tx: Queries, project: string, digests: readonly Digest[], refs: readonly Ref[]) {
  const copying = await tx.all<{ branch: string }>(
    "SELECT DISTINCT branch FROM heldover_contents WHERE project = $1 AND digest = ANY($2)",
    [project, digests],
  );
  const isCovered = covering(refs);
  const citing = refs.length === 0 ? [] : (await citations(tx, project)).filter(({ ref }) => isCovered(ref));
  return [...new Set([...copying, ...citing].map(({ branch }) => branch))].sort();
}

export async function forget(context: Context, request: ForgetRequest): Promise<Forgotten> {
  const { branch, entries = [], effects = [], refs: named = [], everything = false } = request;
  const { project, principal, sql } = context;
  await context.require("admin", branch);
  const mayErase = await whereAllowed(context, "admin");
  const keys = new Set([...entries.map((id) => `entry:${id}`), ...effects.map((id) => `effect:${id}`)]);
  const results = await transact(context, async (tx) => {
    const erase = (from: string, target: Target) => {
      if (!mayErase(from)) throw forbidden(principal, "admin", from);
      return eraseFrom(context, tx, from, target);
    };
    // What cites a copy of an event holds its words as much as what cites the event.
    const { events } = await withCopies(tx, { project, branch, refs: named });
    const archived = events.map(({ session, n, part }) => makeRef(session, n, part));
    const refs = [...new Set([...named, ...archived])];
    const first = await erase(branch, { keys, refs, everything, copies: new Set() });
    const unknown = [...keys].find((key) => !first.known.has(key));
    if (unknown) throw noSuchItem(branch, unknown);
    const all = [first];
    // Forgetting a whole branch leaves its relatives whole: what they share is theirs too.
    if (everything) return all;
    const copied = { keys: new Set<string>(), refs, everything, copies: new Set(first.digests) };
    for (const holder of await holdersOf(tx, project, first.digests, archived)) all.push(await erase(holder, copied));
    return all;
  });
  for (const each of results) sql.committed(project, each.branch);
  await sql.scrub();
  const total = (of: "entries" | "effects" | "proposals" | "records") =>
    results.reduce((sum, each) => sum + each[of], 0);
  return {
    entries: total("entries"),
    effects: total("effects"),
    proposals: total("proposals"),
    records: total("records"),
    stillArchived: [...new Set(results.flatMap(({ cited }) => cited))],
  };
}
