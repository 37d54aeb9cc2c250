import { HeldoverError } from "../../../error.js";
import type { EventWriter } from "../../event-writer.js";
import type { Records } from "../../format.js";
import { type Fields, fields, str, sum, unpacked } from "../../json.js";
import { type Database, loadSqlite } from "../../sqlite.js";
import { openSession } from "./session.js";

export interface OpenCodeSession {
  readonly id: string;
  readonly directory: string;
  readonly parent?: string;
  /** Milliseconds since 1970. */
  readonly updated: number;
  readonly title: string;
}

/** OpenCode 2 has tables of its own, and a database that was migrated holds both kinds. */
const SESSION_TABLES = ["session_v2", "session"];

function guarded<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof HeldoverError) throw cause;
    const message = `${path} cannot be read as OpenCode's database (${(cause as Error).message}). Try \`opencode export\`.`;
    throw new HeldoverError("unreadable", message, { cause });
  }
}

function open(path: string): Database {
  const database = new (loadSqlite().DatabaseSync)(path, { readOnly: true });
  // One transaction, so that messages and their parts are seen as they were at one moment.
  database.exec("PRAGMA busy_timeout = 2000; BEGIN");
  return database;
}

const rows = (database: Database, sql: string, ...values: string[]): Fields[] => database.prepare(sql).all(...values);

function sessionRows(database: Database, path: string, id?: string): Fields[] {
  const present = new Set(rows(database, "SELECT name FROM sqlite_master").map((table) => table.name));
  const tables = SESSION_TABLES.filter((table) => present.has(table));
  if (tables.length === 0)
    throw new HeldoverError("unknown-format", `${path} is a database, but not OpenCode's. Name a transcript.`);
  const found = tables.flatMap((table) => {
    const select = `SELECT *, '${table}' AS source FROM ${table}`;
    return id ? rows(database, `${select} WHERE id = ?`, id) : rows(database, select);
  });
  const byId = new Map(found.reverse().map((row) => [row.id, row]));
  return [...byId.values()].sort((a, b) => sum(b.time_updated) - sum(a.time_updated));
}

/** The sessions in an OpenCode database of either version, newest first. */
export function listOpenCodeSessions(path: string): OpenCodeSession[] {
  const database = guarded(path, () => open(path));
  try {
    return guarded(path, () => sessionRows(database, path)).map((row) => ({
      id: str(row.id),
      directory: str(row.directory),
      ...(row.parent_id ? { parent: str(row.parent_id) } : {}),
      updated: sum(row.time_updated),
      title: str(row.title),
    }));
  } finally {
    database.close();
  }
}

/** A session's messages in the shape of an export, each fetched only when it is asked for. */
function messagesOf(database: Database, session: Fields, path: string): Records {
  const second = session.source === "session_v2";
  const [table, order] = second ? ["session_message", "seq"] : ["message", "time_created, id"];
  const index = rows(
    database,
    `SELECT rowid AS row FROM ${table} WHERE session_id = ? ORDER BY ${order}`,
    str(session.id),
  );
  const message = database.prepare(`SELECT * FROM ${table} WHERE rowid = ?`);
  const hasParts = !second || rows(database, "SELECT 1 FROM sqlite_master WHERE name = 'session_part'").length > 0;
  const partsOf = second
    ? "session_part WHERE message_id = ? ORDER BY ordinal"
    : "part WHERE message_id = ? ORDER BY id";
  const parts = hasParts ? database.prepare(`SELECT * FROM ${partsOf}`) : undefined;
  const whole = ({ id, type, data }: Fields): Fields => ({ id, type, ...fields(unpacked(data)) });
  return {
    length: index.length,
    at: (position) =>
      guarded(path, () => {
        const info = whole(fields(message.get(sum(index[position]?.row))));
        const own = (parts?.all(str(info.id)) ?? []).map(whole);
        if (!second) return { id: info.id, info, parts: own };
        return own.length > 0 ? { ...info, content: own } : info;
      }),
  };
}

/** One session of a database: the one that is named, or else the newest that is not a subagent's. */
export function openOpenCodeSession(path: string, id?: string): { records(out: EventWriter): Records; close(): void } {
  const database = guarded(path, () => open(path));
  const records = (out: EventWriter): Records => {
    const row = sessionRows(database, path, id).find((session) => id || !session.parent_id);
    if (!row) {
      const missing = id ? `has no session ${id}` : "has no sessions";
      throw new HeldoverError("not-found", `${path} ${missing}. List them with \`heldover sessions\`.`);
    }
    const { directory, parent_id: parentID, fork_session_id: forkedFrom } = row;
    const info = { id: row.id, directory, parentID, forkedFrom, revert: unpacked(row.revert) };
    return openSession(info, messagesOf(database, row, path), out);
  };
  return { records: (out) => guarded(path, () => records(out)), close: () => database.close() };
}
