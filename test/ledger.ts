import { onTestFinished } from "vitest";
import { openLedger } from "../src/ledger/open.js";
import { loadSqlite } from "../src/transcript/sqlite.js";
import { query } from "./postgres-server.js";

export const HUMAN = { kind: "human", id: "user" };
export const AGENT = { kind: "agent", id: "coder", session: "s1" };
export const TOOL = { kind: "tool", id: "shell", session: "s1" };

/** A ledger that closes with the test, its branch `main`, and a clock that moves only when told to. */
export async function opened(where, options = {}) {
  let now = Date.UTC(2030, 0, 1);
  const ledger = await openLedger(where, { clock: () => now, ...options });
  onTestFinished(() => ledger.close());
  return {
    where,
    ledger,
    main: ledger.branch("main"),
    inMs: (ms) => new Date(now + ms).toISOString(),
    pass(ms) {
      now += ms;
    },
  };
}

export const put = (id, more = {}) => ({ op: "put", id, kind: "fact", text: `about ${id}`, ...more });

/** Each entry's status and each effect's state, by id. */
export async function standing(branch) {
  const entries = await branch.entries({ statuses: ["current", "suspect", "expired", "superseded", "retracted"] });
  return Object.fromEntries(
    [...entries, ...(await branch.effects())].map((item) => [item.id, item.status ?? item.state]),
  );
}

export async function exported(ledger) {
  const lines = [];
  for await (const line of ledger.export()) lines.push(line);
  return lines;
}

/** Runs a statement behind the ledger's back. */
export async function behind(where, sql) {
  if (where.startsWith("postgres://")) return query(where, sql);
  const database = new (loadSqlite().DatabaseSync)(where);
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}
