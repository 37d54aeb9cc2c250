import type { Migration, Table } from "../part.js";

const tables = (blob: string, id: string): string => `
  CREATE TABLE heldover_archive_branches (
    project TEXT NOT NULL, branch TEXT NOT NULL, size BIGINT NOT NULL, generation BIGINT NOT NULL,
    family TEXT NOT NULL, inherited TEXT NOT NULL,
    PRIMARY KEY (project, branch));
  CREATE INDEX heldover_archive_families ON heldover_archive_branches (family, project);
  CREATE TABLE heldover_sessions (
    project TEXT NOT NULL, session TEXT NOT NULL, short TEXT NOT NULL, branch TEXT NOT NULL, last BIGINT NOT NULL,
    time TEXT NOT NULL, path TEXT, about TEXT NOT NULL,
    PRIMARY KEY (project, session));
  CREATE INDEX heldover_sessions_short ON heldover_sessions (short, project);
  CREATE INDEX heldover_sessions_path ON heldover_sessions (path, project) WHERE path IS NOT NULL;
  CREATE INDEX heldover_sessions_branch ON heldover_sessions (branch, project);
  CREATE TABLE heldover_events (
    ${id} project TEXT NOT NULL, branch TEXT NOT NULL, place BIGINT NOT NULL,
    session TEXT NOT NULL, n BIGINT NOT NULL, part BIGINT NOT NULL,
    time TEXT NOT NULL, state TEXT NOT NULL, head TEXT, digest TEXT,
    UNIQUE (project, branch, place));
  CREATE UNIQUE INDEX heldover_events_ref ON heldover_events (session, n, part, project);
  CREATE INDEX heldover_events_body ON heldover_events (digest) WHERE digest IS NOT NULL;
  CREATE TABLE heldover_bodies (
    project TEXT NOT NULL, digest TEXT NOT NULL, bytes ${blob} NOT NULL,
    PRIMARY KEY (project, digest));
  CREATE TABLE heldover_tombstones (
    project TEXT NOT NULL, family TEXT NOT NULL, mark TEXT NOT NULL,
    PRIMARY KEY (project, family, mark));
  CREATE TABLE heldover_caches (
    project TEXT NOT NULL, branch TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (project, branch, name));
  CREATE TABLE heldover_retention (
    project TEXT NOT NULL, setting TEXT NOT NULL, days BIGINT NOT NULL,
    PRIMARY KEY (project, setting))`;

export const migrations: readonly Migration[] = [
  {
    sqlite: `${tables("BLOB", "id INTEGER PRIMARY KEY,")};
      CREATE VIRTUAL TABLE heldover_terms USING fts5(
        terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_'")`,
    postgres: `${tables("BYTEA", "id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,")};
      CREATE TABLE heldover_terms (id BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL);
      CREATE INDEX heldover_terms_index ON heldover_terms USING GIN (terms) WITH (gin_pending_list_limit = 512)`,
  },
];

/** The index and the caches are rebuilt, not copied. */
export const exported: readonly Table[] = [
  { name: "heldover_archive_branches", key: ["branch"], columns: ["size", "generation", "family", "inherited"] },
  { name: "heldover_sessions", key: ["session"], columns: ["short", "branch", "last", "time", "path", "about"] },
  {
    name: "heldover_events",
    key: ["branch", "place"],
    columns: ["session", "n", "part", "time", "state", "head", "digest"],
  },
  { name: "heldover_bodies", key: ["digest"], columns: ["bytes"] },
  { name: "heldover_tombstones", key: ["family", "mark"], columns: [] },
  { name: "heldover_retention", key: ["setting"], columns: ["days"] },
];
