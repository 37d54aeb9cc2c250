import { splitKey } from "../../kernel/graph.js";
import { grantsNamedBy, type Needs } from "../../kernel/needs.js";
import { type Principal, principalName } from "../../kernel/principal.js";
import {
  type BranchState,
  type Delivery,
  type Digest,
  type EffectRow,
  type EntryRow,
  type Grant,
  keyOf,
  PROJECT_BRANCH,
} from "../../kernel/state.js";
import type { Queries } from "../sql.js";
import { grantsHeld, type Place } from "./context.js";

/** A `State` that is still being read. */
export interface Loaded {
  branch?: BranchState;
  readonly entries: Map<string, EntryRow>;
  readonly effects: Map<string, EffectRow>;
  readonly grants: Map<string, Grant>;
  readonly deliveries: Map<string, Delivery>;
  readonly bodies: Map<Digest, string>;
  readonly tombstones: Set<string>;
  earlier?: { readonly receipt: string; readonly digest: string };
}

export interface ItemRow {
  readonly key: string;
  readonly item: string;
  readonly body?: string | null;
  readonly due: string | null;
  readonly attempts: number | null;
  readonly lease: string | null;
  readonly error: string | null;
}

export function emptyLoad(): Loaded {
  return {
    entries: new Map(),
    effects: new Map(),
    grants: new Map(),
    deliveries: new Map(),
    bodies: new Map(),
    tombstones: new Set(),
  };
}

export function absorb(into: Loaded, rows: readonly ItemRow[]): Loaded {
  for (const { key, item, body, due, attempts, lease, error } of rows) {
    const [kind, id] = splitKey(key);
    if (kind === "outcome") into.earlier = { receipt: item, digest: id };
    else if (kind === "tombstone") into.tombstones.add(item);
    else if (kind === "branch") into.branch = JSON.parse(item);
    else {
      const row = JSON.parse(item);
      (kind === "entry" ? into.entries : kind === "effect" ? into.effects : into.grants).set(id, row);
      if (body) into.bodies.set(row.digest, body);
      if (!due) continue;
      into.deliveries.set(id, { due, attempts: attempts ?? 0, lease: lease ?? undefined, error: error ?? undefined });
    }
  }
  return into;
}

export const DELIVERY = "o.due, o.attempts, o.lease, o.error";
export const WITH_OUTBOX = `LEFT JOIN heldover_outbox o
  ON i.key LIKE 'effect:%' AND o.project = $1 AND o.branch = $2 AND o.id = substr(i.key, 8)`;

const ITEMS = `SELECT i.key, i.item, ${DELIVERY},
    (SELECT body FROM heldover_contents c WHERE c.project = $1 AND c.branch = $2 AND c.digest = i.digest) AS body
  FROM heldover_items i ${WITH_OUTBOX} WHERE i.project = $1 AND i.branch = $2 AND i.key = ANY($3)`;

/** All that an ordinary commit reads, in one statement. */
const OPENING = `${ITEMS}
  UNION ALL SELECT 'branch:', state, NULL, NULL, NULL, NULL, NULL
    FROM heldover_branches WHERE project = $1 AND branch = $2 AND state IS NOT NULL
  UNION ALL SELECT 'outcome:' || digest, receipt, NULL, NULL, NULL, NULL, NULL
    FROM heldover_outcomes WHERE project = $1 AND branch = $2 AND id = $4 AND proposer = $5
  UNION ALL SELECT 'tombstone:', fingerprint, NULL, NULL, NULL, NULL, NULL
    FROM heldover_erased WHERE project = $1 AND branch = $2 AND fingerprint = ANY($6)`;

/** Each join is written so that the planner must look rows up by key: a scan per level would make a chain quadratic. */
const DOWNSTREAM: Record<Queries["dialect"], string> = {
  sqlite: `WITH RECURSIVE down(key) AS (
      SELECT key FROM heldover_links WHERE project = $1 AND branch = $2 AND upstream = ANY($3)
      UNION SELECT l.key FROM down CROSS JOIN heldover_links l WHERE l.project = $1 AND l.branch = $2 AND l.upstream = down.key)
    SELECT i.key, i.item, ${DELIVERY} FROM down CROSS JOIN heldover_items i ${WITH_OUTBOX}
    WHERE i.project = $1 AND i.branch = $2 AND i.key = down.key`,
  postgres: `WITH RECURSIVE down(key) AS (
      SELECT key FROM heldover_links WHERE project = $1 AND branch = $2 AND upstream = ANY($3)
      UNION SELECT l.key FROM down, LATERAL (
        SELECT key FROM heldover_links WHERE project = $1 AND branch = $2 AND upstream = down.key OFFSET 0) l)
    SELECT found.* FROM down, LATERAL (SELECT i.key, i.item, ${DELIVERY} FROM heldover_items i ${WITH_OUTBOX}
      WHERE i.project = $1 AND i.branch = $2 AND i.key = down.key OFFSET 0) found`,
};

/** Takes the branch's row lock, making the row if need be. A SQLite transaction already excludes every other writer. */
export async function lockBranch({ q, project, branch }: Place): Promise<void> {
  if (q.dialect === "sqlite") return;
  await q.run(
    `INSERT INTO heldover_branches (project, branch) VALUES ($1, $2)
     ON CONFLICT (project, branch) DO UPDATE SET state = NULL WHERE false`,
    [project, branch],
  );
}

/** Reads items by key, with their content. Grants are on the project's branch. */
export async function loadItems(place: Place, keys: readonly string[], into: Loaded, lock = false): Promise<Loaded> {
  const { q, project, branch } = place;
  const grants = [...new Set(keys.filter((key) => key.startsWith("grant:")))];
  const items = keys.filter((key) => !key.startsWith("grant:"));
  if (items.length > 0) absorb(into, await q.all<ItemRow>(ITEMS, [project, branch, items]));
  if (grants.length === 0) return into;
  const sql = "SELECT key, item FROM heldover_items WHERE project = $1 AND branch = $2 AND key = ANY($3)";
  return absorb(into, await q.all<ItemRow>(lock ? `${sql} FOR SHARE` : sql, [project, PROJECT_BRANCH, grants]));
}

export async function loadAllGrants({ q, project }: Place, into: Loaded): Promise<Loaded> {
  const sql = "SELECT key, item FROM heldover_items WHERE project = $1 AND branch = $2 AND key > 'grant:'";
  return absorb(into, await q.all<ItemRow>(sql, [project, PROJECT_BRANCH]));
}

export function rowAt(loaded: Pick<Loaded, "entries" | "effects">, key: string): EntryRow | EffectRow | undefined {
  const [kind, id] = splitKey(key);
  return kind === "entry" ? loaded.entries.get(id) : kind === "effect" ? loaded.effects.get(id) : undefined;
}

export interface Loading {
  readonly needs: Needs;
  readonly principal: Principal;
  /** Inside a transaction that will write. */
  readonly lock: boolean;
  /** The proposal's id, and the fingerprints of its texts. */
  readonly id?: string;
  readonly fingerprints?: readonly string[];
}

/** Reads what `needs` names. Later statements run only when what the first one found calls for them. */
export async function load(
  place: Place,
  { needs, principal, lock, id = "", fingerprints = [] }: Loading,
): Promise<Loaded> {
  const { q, project, branch } = place;
  const items = needs.keys.filter((key) => !key.startsWith("grant:"));
  const [, rows, held] = await Promise.all([
    lock && lockBranch(place),
    q.all<ItemRow>(OPENING, [project, branch, items, id, principalName(principal), fingerprints]),
    needs.grants === "held" ? grantsHeld(q, project, principal, lock) : [],
  ]);
  const loaded = absorb(emptyLoad(), rows);
  for (const grant of held) loaded.grants.set(grant.id, grant);
  if (needs.grants === "all") await loadAllGrants(place, loaded);

  const undone = [...loaded.effects.values()].flatMap((row) => (row.compensates ? `effect:${row.compensates}` : []));
  const upstream = needs.rejudged.flatMap((key) => rowAt(loaded, key)?.dependsOn.map(keyOf) ?? []);
  const roots = [...needs.changing.filter((key) => rowAt(loaded, key)), ...undone];
  if (undone.length + upstream.length > 0) await loadItems(place, [...undone, ...upstream], loaded, lock);
  if (roots.length > 0) absorb(loaded, await q.all<ItemRow>(DOWNSTREAM[q.dialect], [project, branch, roots]));

  const named = [...loaded.entries.values(), ...loaded.effects.values()].flatMap(grantsNamedBy);
  const grants = [...named, ...needs.keys].filter(
    (key) => key.startsWith("grant:") && !loaded.grants.has(key.slice(6)),
  );
  return grants.length > 0 ? loadItems(place, grants, loaded, lock) : loaded;
}
