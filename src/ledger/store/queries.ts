import { HeldoverError } from "../../error.js";
import { holderOf, inForce } from "../../kernel/authority.js";
import { DISPOSITIONS } from "../../kernel/proposal.js";
import { type BranchState, type EffectRow, type EntryRow, type Grant, PROJECT_BRANCH } from "../../kernel/state.js";
import { stateAt, statusAt } from "../../kernel/validity.js";
import type { EffectsQuery, EntriesQuery, LogQuery, OutcomesQuery } from "../calls.js";
import type { Commit, Effect, Entry, Outcome } from "../data.js";
import { parseStored } from "../parse-stored.js";
import { byKeys } from "../sql.js";
import { bodyOf, readCommits, replayTo, stateOf } from "./chain.js";
import { type Context, type Place, placeOf, whereAllowed } from "./context.js";
import { absorb, emptyLoad, ITEM, type ItemRow, type Loaded, loadAllGrants } from "./load.js";
import { type OutcomeRow, outcomeFrom, SELECT_OUTCOME } from "./outcome.js";
import { AS_STORED, viewer } from "./views.js";

const NO_LIMIT = 2 ** 31 - 1;

export async function branches(context: Context, { ids }: { ids?: readonly string[] } = {}): Promise<BranchState[]> {
  const readable = await whereAllowed(context, "read");
  const { sql, project } = context;
  const select = `SELECT ${stateOf("b.branch")} AS state FROM heldover_branches b WHERE project = $1`;
  const named = byKeys(sql.dialect, "$2", (matches) => `${select} AND branch ${matches}`);
  const rows = await sql.all<{ state: string | null }>(
    ids ? named : select,
    ids ? [project, [...new Set(ids)]] : [project],
  );
  return rows
    .flatMap(({ state }) => (state === null ? [] : parseStored<BranchState>(state)))
    .filter(({ id }) => readable(id))
    .sort((a, b) => (a.time + a.id < b.time + b.id ? -1 : 1));
}

interface Selection<Row> {
  readonly of: "entry" | "effect";
  readonly query: EntriesQuery | EffectsQuery;
  /** Stored statuses that may be wanted. `keep` has the last word, since the clock and leases change what is shown. */
  readonly stored: readonly string[] | undefined;
  rowsIn(loaded: Pick<Loaded, "entries" | "effects">): Iterable<Row>;
  keep(row: Row, loaded: Loaded, now: string): boolean;
}

/** One page of the present, or of an old head. */
async function select<Row extends EntryRow | EffectRow>(context: Context, place: Place, selection: Selection<Row>) {
  const { of, query, stored, rowsIn, keep } = selection;
  const { ids, at, limit = NO_LIMIT } = query;
  const loaded = emptyLoad();
  let { after = 0 } = query;
  if (at !== undefined) {
    const then = await replayTo(place, at);
    const wanted = ids && new Set(ids);
    if (then === undefined) {
      await context.require("read", place.branch);
      throw new HeldoverError("no-such-commit", `Branch ${place.branch} has no commit ${at}.`);
    }
    const now = then.branch.time;
    const rows = [...rowsIn(then)].filter(
      (row) => row.place > after && (wanted?.has(row.id) ?? true) && keep(row, loaded, now),
    );
    return { rows: rows.sort((a, b) => a.place - b.place).slice(0, limit), loaded, now };
  }
  const now = context.now();
  const among = (matches: string) => `SELECT ${ITEM}, place FROM heldover_items i WHERE project = $1 AND branch = $2
    AND key ${matches} AND place > $3 AND (until <= $4 OR $5 = 1 OR status = ANY($6))`;
  const all = ids ? byKeys(place.q.dialect, "$8", among) : among(`> '${of}:' AND key < '${of};'`);
  const sql = `${all} ORDER BY place LIMIT $7`;
  const rows: Row[] = [];
  for (let size = limit; rows.length < limit; size = Math.min(size * 4, NO_LIMIT)) {
    const params = [place.project, place.branch, after, now, stored ? 0 : 1, stored ?? [], size];
    const page = await place.q.all<ItemRow>(sql, ids ? [...params, ids.map((id) => `${of}:${id}`)] : params);
    for (const row of rowsIn(absorb(loaded, page))) {
      if (row.place <= after) continue;
      after = row.place;
      if (rows.length < limit && keep(row, loaded, now)) rows.push(row);
    }
    if (page.length < size) break;
  }
  return { rows, loaded, now };
}

export async function entries(context: Context, query: EntriesQuery): Promise<Entry[]> {
  const place = placeOf(context, query.branch);
  const readable = await whereAllowed(context, "read");
  const statuses = query.statuses ?? (query.ids ? undefined : ["current"]);
  const { rows, now } = await select<EntryRow>(context, place, {
    of: "entry",
    query,
    stored: statuses,
    rowsIn: (loaded) => loaded.entries.values(),
    keep: (row, _, now) =>
      readable(query.branch, row.id) &&
      (query.kinds?.includes(row.kind) ?? true) &&
      (statuses?.includes(statusAt(row, now)) ?? true),
  });
  return rows.map((await viewer(place, rows, now)).entry);
}

export async function effects(context: Context, query: EffectsQuery): Promise<Effect[]> {
  const place = placeOf(context, query.branch);
  const readable = await whereAllowed(context, "read");
  const { states } = query;
  const { rows, loaded, now } = await select<EffectRow>(context, place, {
    of: "effect",
    query,
    stored: states && [...states, "pending", "held"],
    rowsIn: (loaded) => loaded.effects.values(),
    keep: (row, loaded, now) =>
      readable(query.branch, row.type) && (states?.includes(stateAt(row, loaded.deliveries.get(row.id), now)) ?? true),
  });
  const view = await viewer(place, rows, now);
  return rows.map((row) => view.effect(row, loaded.deliveries.get(row.id)));
}

export async function grants(context: Context, { to }: { to?: string } = {}): Promise<Grant[]> {
  const seesAll = (await whereAllowed(context, "grant"))("*");
  const all = (await loadAllGrants(placeOf(context, PROJECT_BRANCH), emptyLoad())).grants.values();
  const now = context.now();
  const visible = (grant: Grant): boolean => seesAll || grant.to === holderOf(context.principal);
  return [...all]
    .filter((grant) => inForce(grant, now) && visible(grant) && grant.to === (to ?? grant.to))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

export async function outcomes(context: Context, query: OutcomesQuery): Promise<Outcome[]> {
  const { branch, id, waiting, dispositions = DISPOSITIONS, limit = NO_LIMIT } = query;
  await context.require("read", branch);
  const params = [context.project, branch, dispositions, limit];
  const rows = await context.sql.all<OutcomeRow>(
    `${SELECT_OUTCOME} WHERE project = $1 AND branch = $2 AND disposition = ANY($3)
     ${waiting ? "AND candidate IS NOT NULL" : ""} ${id === undefined ? "" : "AND id = $5"}
     ORDER BY time DESC, id DESC LIMIT $4`,
    id === undefined ? params : [...params, id],
  );
  return rows.reverse().map(outcomeFrom);
}

async function logPage(context: Context, { branch, after = 0, limit = 1000 }: LogQuery): Promise<Commit[]> {
  // On every look, so that a reader who is waiting when their grant is revoked gets nothing more.
  await context.require("read", branch);
  const place = placeOf(context, branch);
  const commits = (await readCommits(place, after, limit)).map((stored) => ({ stored, body: bodyOf(stored) }));
  const rows = commits.flatMap(({ body }) => [...(body.changes.entries ?? []), ...(body.changes.effects ?? [])]);
  const view = await viewer(place, rows, AS_STORED);
  return commits.map(({ stored: { hash, signature }, body: { format, changes, ...body } }) => {
    const { entries = [], effects = [], grants = [], erased, ...rest } = changes;
    const shown = { entries: entries.map(view.entry), effects: effects.map((row) => view.effect(row)), grants };
    return { ...body, hash, ...shown, ...rest, ...(signature !== null && { signature }) };
  });
}

export async function log(context: Context, query: LogQuery): Promise<Commit[]> {
  let page = await logPage(context, query);
  if (page.length > 0 || !query.waitMs) return page;
  let wake = (): void => {};
  let over = false;
  const stop = await context.sql.watch(context.project, query.branch, () => wake());
  const timer = setTimeout(() => {
    over = true;
    wake();
  }, query.waitMs);
  try {
    for (;;) {
      // Set before looking, so that a commit during the look is not missed.
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      page = await logPage(context, query);
      if (page.length > 0 || over) return page;
      await woken;
    }
  } finally {
    clearTimeout(timer);
    stop();
  }
}
