import type { Part } from "../part.js";

const CREATE = `CREATE TABLE heldover_tokens (
  hash TEXT PRIMARY KEY, project TEXT NOT NULL, principal TEXT NOT NULL, limited INTEGER NOT NULL,
  issued TEXT NOT NULL, expires TEXT, revoked TEXT
)`;

/** A server's tokens. They belong to one database, so an export leaves them behind. */
export const tokensPart: Part = { name: "tokens", migrations: [{ sqlite: CREATE, postgres: CREATE }], tables: [] };
