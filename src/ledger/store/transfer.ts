import { createHash } from "node:crypto";
import { HeldoverError } from "../../error.js";
import type { Table } from "../part.js";
import { refuseNewer } from "../schema.js";
import type { Param, Queries, Row } from "../sql.js";
import type { Context } from "./context.js";

const FORMAT = 1;
const PAGE = 500;

const columnsOf = ({ key, columns }: Table): string[] => [...key, ...columns];

async function* rowsOf(q: Queries, project: string, table: Table): AsyncGenerator<Row> {
  const { name, key } = table;
  const select = (after: string) =>
    `SELECT ${columnsOf(table)} FROM ${name} WHERE project = $1${after} ORDER BY ${key.join() || "project"} LIMIT ${PAGE}`;
  let page = await q.all(select(""), [project]);
  for (;;) {
    yield* page;
    const last = page[PAGE - 1];
    if (last === undefined) return;
    const from = key.map((column): Param => last[column] ?? null);
    page = await q.all(select(` AND (${key}) > (${key.map((_, i) => `$${i + 2}`)})`), [project, ...from]);
  }
}

/** A header, one line for each row, and a last line that shows the whole to be complete and unaltered. */
async function* linesOf({ project, parts }: Context, q: Queries): AsyncGenerator<string> {
  const schemas = Object.fromEntries(parts.map(({ name, migrations }) => [name, migrations.length]));
  yield JSON.stringify({ heldover: "ledger", format: FORMAT, schemas });
  const hash = createHash("sha256");
  for (const table of parts.flatMap(({ tables }) => tables)) {
    for await (const stored of rowsOf(q, project, table)) {
      const cells = Object.entries(stored).map(([column, value]) => [
        column,
        value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : value,
      ]);
      const line = JSON.stringify({ table: table.name, row: Object.fromEntries(cells) });
      hash.update(line);
      yield line;
    }
  }
  yield JSON.stringify({ sha256: hash.digest("hex") });
}

export async function* exportProject(context: Context): AsyncGenerator<string> {
  await context.require("admin", "*");
  const q = await context.sql.snapshot();
  const gathered: string[] = [];
  try {
    // A slow reader must not keep everyone else out of an in-memory ledger.
    if (q.exclusive) for await (const line of linesOf(context, q)) gathered.push(line);
    else yield* linesOf(context, q);
  } finally {
    await q.release();
  }
  yield* gathered;
}

interface Line {
  readonly heldover?: string;
  readonly format?: number;
  readonly schemas?: Record<string, number>;
  readonly table?: string;
  readonly row?: Record<string, unknown>;
  readonly sha256?: string;
}

function badExport(why: string): HeldoverError {
  return new HeldoverError("bad-export", `That is not a whole ledger export: ${why}. Nothing was imported.`);
}

function parse(text: string, n: number): Line {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw badExport(`line ${n} is not JSON`);
  }
}

function cell(value: unknown, n: number): Row[string] {
  if (value === null || typeof value === "string" || typeof value === "number") return value;
  const base64 = (value as { base64?: unknown } | undefined)?.base64;
  if (typeof base64 !== "string") throw badExport(`line ${n} lacks a column`);
  return Buffer.from(base64, "base64");
}

async function requireEmpty(tx: Queries, project: string, tables: readonly Table[]): Promise<void> {
  // PostgreSQL keeps a row, to lock, for a branch that was only ever asked about.
  await tx.run("DELETE FROM heldover_branches WHERE project = $1 AND state IS NULL", [project]);
  for (const { name } of tables) {
    if ((await tx.all(`SELECT project FROM ${name} WHERE project = $1 LIMIT 1`, [project])).length === 0) continue;
    throw new HeldoverError(
      "not-empty",
      `Project ${project} already holds data here. Import into a new ledger or project.`,
    );
  }
}

export async function importProject(context: Context, lines: AsyncIterable<string> | Iterable<string>) {
  const { project, parts, sql } = context;
  await context.require("admin", "*");
  const tables = parts.flatMap((part) => part.tables);
  // The first line is awaited before the transaction begins, in case it comes from this same database.
  const source = (async function* () {
    yield* lines;
  })();
  try {
    let first = await source.next();
    while (first.value?.trim() === "") first = await source.next();
    const header = parse(first.value?.trim() ?? "{}", 1);
    if (header.heldover !== "ledger") throw badExport("it does not start as one");
    if (header.format !== FORMAT)
      throw new HeldoverError("ledger-too-new", "This export is from a newer Heldover. Upgrade to import it.");
    refuseNewer(new Map(Object.entries(header.schemas ?? {})), parts, "export");
    return await sql.transaction(async (tx) => {
      await requireEmpty(tx, project, tables);
      const hash = createHash("sha256");
      let batch = { into: "", rows: [] as Row[] };
      let [n, rows, ended] = [1, 0, false];
      // Waits for each batch, so that a long import is not all in memory at once.
      const flush = () =>
        tx
          .write([batch])
          .then(() => tx.all("SELECT 1"))
          .catch((error) => {
            throw error instanceof HeldoverError
              ? error
              : badExport(`a row before line ${n} is repeated or does not fit its table`);
          });
      for await (const raw of source) {
        const text = raw.trim();
        n++;
        if (text === "") continue;
        const line = parse(text, n);
        if (ended) throw badExport(`line ${n} comes after its end`);
        if (line.sha256 !== undefined) {
          if (line.sha256 !== hash.digest("hex")) throw badExport("a line has been altered or lost");
          ended = true;
          continue;
        }
        const table = tables.find(({ name }) => name === line.table);
        if (table === undefined) throw badExport(`line ${n} is of no known table`);
        if (batch.into !== table.name || batch.rows.length === PAGE) {
          await flush();
          batch = { into: table.name, rows: [] };
        }
        batch.rows.push({
          project,
          ...Object.fromEntries(columnsOf(table).map((name) => [name, cell(line.row?.[name], n)])),
        });
        hash.update(text);
        rows++;
      }
      if (!ended) throw badExport("its end is missing");
      await flush();
      for (const part of parts) await part.imported?.(tx, project);
      return { rows };
    });
  } finally {
    await source.return();
  }
}
