// Commits through `heldover serve` beside a bare handler, what a large handoff does to them, and memory over many requests.
// Subject and floor take turns. The clients, the server and the database all share this machine.
import { Agent, request } from "node:http";
import { join } from "node:path";
import { heldover } from "../test/cli.js";
import { POSTGRES_BIN, startPostgres } from "../test/postgres-server.js";
import { listening, serveProcess } from "../test/server-process.js";
import { session } from "../test/session.js";
import { quantile, setting, thousands } from "./measure.js";

const TURNS = setting("TURNS", 5);
const TURN_MS = setting("TURN_MS", 500);
const REQUESTS = setting("REQUESTS", 100_000);
const PARTS = setting("PARTS", "commits,handoff,memory").split(",");

const agent = new Agent({ keepAlive: true, timeout: 30_000 });
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const table = (...names) => console.log(`\n| ${names.join(" | ")} |\n|${" --- |".repeat(names.length)}`);
const latencies = (times) => [0.5, 0.99].map((q) => quantile(times, q).toFixed(1));

function send({ url, token }, path, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const options = { agent, method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}`, ...headers } };
    const sent = request(url + (body ? `/v1/projects/-/${path}` : path), options, (response) => {
      let text = "";
      response.on("data", (chunk) => (text += chunk));
      response.on("end", () => (response.statusCode === 200 ? resolve(text) : reject(new Error(text))));
    });
    sent.on("error", reject).end(body);
  });
}

let proposals = 0;
async function commit(server, client) {
  const id = `p${++proposals}`;
  const operations = [{ op: "put", id, kind: "fact", text: `Order ${id} reached the depot, and was signed for.` }];
  const receipt = await send(server, "propose", JSON.stringify({ id, branch: `${server.pid}-${client}`, operations }));
  if (!receipt.includes('"disposition":"commit"')) throw new Error(receipt);
}

/** Each client sends its next request when the last is answered. */
async function load(clients, goOn, one) {
  const times = [];
  const start = performance.now();
  async function client(_, i) {
    while (goOn(performance.now() - start)) {
      const asked = performance.now();
      await one(i);
      times.push(performance.now() - asked);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  return { times, rate: (times.length * 1000) / (performance.now() - start) };
}

const commits = (server, clients, goOn = (ms) => ms < TURN_MS) => load(clients, goOn, (i) => commit(server, i));

async function throughput(name, where, server) {
  const floor = await listening([join(import.meta.dirname, "server-floor.mjs"), where]);
  for (const each of [server, floor]) await commits(each, 32, (ms) => ms < 6 * TURN_MS);
  for (const clients of [1, 8, 32]) {
    const [ours, bare] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      ours.push(await commits(server, clients));
      bare.push(await commits(floor, clients));
    }
    const median = (turns, of) => quantile(turns.map(of), 0.5);
    const rates = [ours, bare].map((turns) => thousands(median(turns, ({ rate }) => rate)));
    const ratio = median(ours, ({ rate }, i) => rate / bare[i].rate);
    row(name, clients, rates[0], ...latencies(ours.flatMap(({ times }) => times)), rates[1], ratio.toFixed(2));
  }
  await floor.stop();
}

async function besideHandoff(server) {
  const log = session().user("Find out why the depot's checks are slow.");
  for (let n = 0; n < 8000; n++) {
    const output = Array.from(
      { length: 40 },
      (_, i) => `depot ${n} check ${i}: ok in ${(n * i) % 97} ms, 3 retries left`,
    );
    log.run(`check-depot ${n}`, { output: output.join("\n") });
  }
  const transcript = Buffer.from(log.jsonl());
  const shown = (what, { times }) =>
    row(what, thousands(times.length), ...latencies(times), Math.max(...times).toFixed(1));
  table("One client's commits", "Commits", "p50 ms", "p99 ms", "Slowest ms");
  shown("Alone", await commits(server, 1, (ms) => ms < 2000));
  let took = 0;
  const start = performance.now();
  const handoff = send(server, "handoff", transcript, { "content-type": "application/x-ndjson" }).finally(() => {
    took = performance.now() - start;
  });
  const [beside] = await Promise.all([commits(server, 1, () => took === 0), handoff]);
  shown(`During a ${(took / 1000).toFixed(1)} s handoff of ${(transcript.length / 1e6).toFixed(0)} MB`, beside);
}

/** One request in ten commits, and the rest read. The heap's low point in a stretch is what a collection left. */
async function memory(server) {
  table("Requests", "Resident MB", "Heap MB, low point");
  let sent = 0;
  const one = (i) => {
    const branch = `${server.pid}-${i}`;
    if (++sent % 10 === 0) return commit(server, i);
    const [path, query] = sent % 2 ? ["branches", { ids: [branch] }] : ["entries", { branch, limit: 1 }];
    return send(server, path, JSON.stringify(query), { "heldover-as": `session=s${Math.floor(sent / 100)}` });
  };
  for (let fifth = 1; fifth <= 5; fifth++) {
    const samples = [];
    while (sent < (REQUESTS * fifth) / 5) {
      const until = sent + REQUESTS / 200;
      await load(32, () => sent < until, one);
      samples.push(await send(server, "/metrics"));
    }
    const megabytes = (name) => samples.map((text) => new RegExp(`^${name} (\\d+)`, "m").exec(text)[1] / 1e6);
    const [resident, heap] = ["process_resident_memory_bytes", "nodejs_heap_size_used_bytes"].map(megabytes);
    row(thousands(sent), thousands(quantile(resident, 0.5)), thousands(Math.min(...heap)));
  }
}

/** As it runs by default, logging every request, but with a rate that one token's 32 clients cannot reach. */
async function withServer(where, work) {
  const token = (await heldover(["tokens", "issue", "operator:bench", "--ledger", where])).stdout.trim();
  const server = await serveProcess(where, ["--rate", "1000000"]);
  await work({ ...server, token }).finally(server.stop);
}

const postgres = POSTGRES_BIN && (await startPostgres({ durable: true }));
try {
  const stores = [["SQLite", join(process.env.HOME, "ledger.db")]];
  if (postgres) stores.unshift(["PostgreSQL", await postgres.create()]);
  if (PARTS.includes("commits")) {
    table("Store", "Clients", "Commits/s", "p50 ms", "p99 ms", "Bare handler, commits/s", "Ratio");
    for (const [name, where] of stores) await withServer(where, (server) => throughput(name, where, server));
  }
  console.log(`\nOn ${stores[0][0]}:`);
  if (PARTS.includes("handoff")) await withServer(stores[0][1], besideHandoff);
  if (PARTS.includes("memory")) await withServer(stores[0][1], memory);
} finally {
  agent.destroy();
  await postgres?.stop();
}
