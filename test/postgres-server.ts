import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const installed = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];

/** The directory that holds `initdb`, `postgres` and `pg_dump`. */
export const POSTGRES_BIN = [...installed, ...process.env.PATH.split(delimiter)].find((dir) =>
  existsSync(join(dir, "initdb")),
);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Runs one statement, and returns its rows. */
export async function query(url, text, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A server of our own on loopback, in a temporary directory. Without `durable`, it does not wait for the disk. */
export async function startPostgres({ durable = false } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "heldover-pg-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(dir, user.uid, user.gid);
  const as = { ...user, cwd: dir, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  const init = ["-D", dir, "-U", "heldover", "--auth=trust", "--encoding=UTF8", "--no-sync"];
  await promisify(execFile)(join(POSTGRES_BIN, "initdb"), init, as);
  const port = await freePort();
  const url = (database) => `postgres://heldover@127.0.0.1:${port}/${database}`;
  const settings = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", `fsync=${durable}`];
  let server = null;
  let databases = 0;
  const abandon = () => server.kill("SIGQUIT");

  async function start() {
    const args = ["-D", dir, ...settings.flatMap((setting) => ["-c", setting])];
    server = spawn(join(POSTGRES_BIN, "postgres"), args, { ...as, stdio: "ignore" });
    process.once("exit", abandon);
    while (!(await query(url("postgres"), "SELECT 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL exited with status ${server.exitCode}`);
      await sleep(50);
    }
  }

  /** With no clean shutdown: the next start recovers from the log. */
  async function crash() {
    process.off("exit", abandon);
    if (server.exitCode !== null) return;
    abandon();
    await once(server, "exit");
  }

  await start();
  return {
    start,
    crash,
    /** The URL of a new, empty database. */
    async create() {
      const name = `ledger_${++databases}`;
      await query(url("postgres"), `CREATE DATABASE ${name}`);
      return url(name);
    },
    async stop() {
      await crash();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
