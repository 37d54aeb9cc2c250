import { createRequire } from "node:module";

export type Sqlite = typeof import("@photostructure/sqlite");
export type Database = InstanceType<Sqlite["DatabaseSync"]>;

/** Node's own SQLite from release 24, and before that a package with the same interface. Loaded on first use. */
export function loadSqlite(): Sqlite {
  const load = createRequire(import.meta.url);
  if (Number.parseInt(process.versions.node, 10) < 24) return load("@photostructure/sqlite");
  // Some releases announce on stderr that the module is experimental, which a user can do nothing about.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return load("node:sqlite");
  } finally {
    process.emitWarning = emitWarning;
  }
}
