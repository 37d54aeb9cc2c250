import { join } from "node:path";
import { onTestFinished } from "vitest";
import { connect } from "../src/ledger/remote/client.js";
import { openStore } from "../src/ledger/store/open.js";
import { LIMITS } from "../src/server/limits.js";
import { startServer } from "../src/server/server.js";
import { issueToken } from "../src/server/tokens.js";
import { createWorkers } from "../src/server/workers.js";
import { scratch } from "./cli.js";

/** One request, as a program in any language would send it. */
export async function ask(url, token, path, body = {}, { method = "POST", headers = {} } = {}) {
  const response = await fetch(url + (path.startsWith("/") ? path : `/v1/projects/-/${path}`), {
    method,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    body:
      method === "GET" ? undefined : typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
  const text = await response.text();
  const json = response.headers.get("content-type")?.includes("application/json") ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, text, json, code: json?.error?.code };
}

/** A server in this process, which stops with the test. Without `workers`, it does all its work in this one. */
export async function served({
  where = join(scratch(), "ledger.db"),
  workers: count = 0,
  config = undefined,
  limits: given = {},
  ...options
} = {}) {
  const store = await openStore(where, { root: null, ...options });
  const limits = { ...LIMITS, ...given };
  const logged = [];
  const log = (line) => logged.push(line);
  const workers = count > 0 ? createWorkers({ where, config }, count, limits, log) : undefined;
  const server = await startServer({ store, workers, limits, log, host: "127.0.0.1", port: 0 });
  const clients = [];
  onTestFinished(async () => {
    for (const client of clients) await client.close();
    await server.close();
    await workers?.close();
    await store.sql.close();
  });

  /** A new token, with a client and a way to send requests that carry it. */
  async function member(principal, { project = "default", ...terms } = {}) {
    const { token, id } = await issueToken(store, { project, principal, ...terms });
    const ledger = await connect(server.url, { token });
    clients.push(ledger);
    return { token, id, ledger, ask: (...request) => ask(server.url, token, ...request) };
  }
  return { ...server, where, store, limits, logged, member };
}
