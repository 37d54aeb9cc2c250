import { join } from "node:path";
import { afterAll } from "vitest";
import { scratch } from "./cli.js";
import { has } from "./needs.js";
import { POSTGRES_BIN, startPostgres } from "./postgres-server.js";

export const hasPostgres = has("PostgreSQL", POSTGRES_BIN !== undefined);

let started = null;
afterAll(async () => (await started)?.stop());

/** This test file's server, started on first use. It has `create()`, `crash()` and `start()`. */
export function postgres() {
  started ??= startPostgres();
  return started;
}

/** For `describe.each`. `create` gives the path or URL of a new, empty ledger. */
export const STORES = [
  { name: "SQLite", create: async () => join(scratch(), "ledger.db") },
  ...(hasPostgres ? [{ name: "PostgreSQL", create: async () => (await postgres()).create() }] : []),
];
