// Two servers behind a balancer, and 32 clients. Each round kills both servers in turn, then crashes the database.
// The long form: HELDOVER_TEST_CHAOS_ROUNDS=20 npx vitest run test/server/chaos
import { once, setMaxListeners } from "node:events";
import { createConnection, createServer } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/ledger/remote/client.js";
import { heldover } from "../cli.js";
import { put } from "../ledger.js";
import { hasPostgres, postgres } from "../postgres.js";
import { serveProcess } from "../server-process.js";

const ROUNDS = Number(process.env.HELDOVER_TEST_CHAOS_ROUNDS ?? 1);
const [WRITERS, RIVALS, WORKERS] = [12, 8, 12];
/** So many proposals are answered between one blow and the next. */
const STRETCH = 80;
const PATIENCE = { timeout: 120_000, interval: 20 };

/** Deals connections to the servers that are up. */
async function balancer(servers) {
  let dealt = 0;
  const listener = createServer((client) => {
    const up = servers.filter(Boolean);
    const server = createConnection(new URL(up[dealt++ % up.length].url).port, "127.0.0.1");
    pipeline(client, server, client, () => server.destroy());
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => void listener.close());
  return `http://127.0.0.1:${listener.address().port}`;
}

test.runIf(hasPostgres)(
  "no acknowledged commit or effect is lost, and each head has one winner, while servers and the database die",
  { timeout: 240_000 + ROUNDS * 120_000 },
  async () => {
    const database = await postgres();
    const where = await database.create();
    const serve = () => serveProcess(where, ["--log", "errors"]);
    // They start together, on a database with no tables yet.
    const servers = await Promise.all([serve(), serve()]);
    onTestFinished(() => Promise.all(servers.map((server) => server?.stop("SIGKILL"))));
    const url = await balancer(servers);
    const token = (await heldover(["tokens", "issue", "operator:app", "--ledger", where])).stdout.trim();
    const open = () => connect(url, { token, retryMs: PATIENCE.timeout });
    const clients = await Promise.all(Array.from({ length: WRITERS + RIVALS + WORKERS }, open));
    const [ledger] = clients;

    const [proposing, delivering] = [new AbortController(), new AbortController()];
    setMaxListeners(WORKERS, delivering.signal);
    onTestFinished(async () => {
      for (const stop of [proposing, delivering]) stop.abort();
      for (const client of clients) await client.close();
    });
    const [receipts, winners, delivered] = [[], new Map(), []];

    async function write(client, i) {
      for (let n = 0; !proposing.signal.aborted; n++) {
        const mail = { op: "schedule", id: `mail-${i}-${n}`, type: "mail", dependsOn: [{ entry: `e${n}` }] };
        receipts.push(await client.branch(`own-${i}`).commit(n % 3 ? [put(`e${n}`)] : [put(`e${n}`), mail]));
      }
    }
    async function contest(client, i) {
      const branch = client.branch("contested");
      for (let n = 0; !proposing.signal.aborted; n++) {
        const head = (await branch.state())?.head.hash ?? null;
        const receipt = await branch.propose([put(`e${i}-${n}`)], { expect: { head } });
        receipts.push(receipt);
        winners.set(head, (winners.get(head) ?? 0) + Number(receipt.disposition === "commit"));
      }
    }
    const mail = { idempotent: true, run: (_, { key }) => void delivered.push(key) };
    const work = (client) => client.dispatch({ mail }, { signal: delivering.signal, leaseMs: 3000 });
    const proposers = Promise.all(
      clients.slice(0, -WORKERS).map((client, i) => (i < WRITERS ? write : contest)(client, i)),
    );
    const workers = Promise.all(clients.slice(-WORKERS).map(work));

    function stretch() {
      const wanted = receipts.length + STRETCH;
      return Promise.race([proposers, workers, expect.poll(() => receipts.length, PATIENCE).toBeGreaterThan(wanted)]);
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, server] of servers.entries()) {
        await stretch();
        servers[i] = undefined;
        await server.stop("SIGKILL");
        servers[i] = await serve();
      }
      await stretch();
      await database.crash();
      await database.start();
    }
    await stretch();
    proposing.abort();
    await proposers;

    const branches = (await ledger.branches()).map(({ id }) => id);
    const inAll = async (ask) => (await Promise.all(branches.map(ask))).flat();
    const undone = () => inAll((branch) => ledger.effects({ branch, states: ["pending", "running", "unknown"] }));
    await expect.poll(undone, { ...PATIENCE, interval: 500 }).toEqual([]);
    delivering.abort();
    await workers;

    const committed = receipts.filter(({ disposition }) => disposition === "commit");
    const stored = await inAll((branch) => ledger.log({ branch, limit: 1_000_000 }));
    expect(stored.flatMap((it) => (it.operations.includes("put") ? `${it.proposal} ${it.hash}` : [])).sort()).toEqual(
      committed.map(({ id, head }) => `${id} ${head.hash}`).sort(),
    );
    expect(new Set(winners.values())).toEqual(new Set([1]));
    expect(receipts.length).toBeGreaterThan(committed.length);
    const scheduled = committed.flatMap(({ effects }) => effects.map(({ id }) => id)).sort();
    const done = await inAll((branch) => ledger.effects({ branch, states: ["done"] }));
    expect(done.map(({ id }) => id).sort()).toEqual(scheduled);
    expect([...new Set(delivered)].sort()).toEqual(scheduled);
    expect(await ledger.verify()).toMatchObject({ ok: true, problems: [] });
    console.info(
      `${ROUNDS * 2} kills, ${ROUNDS} crashes: ${committed.length} commits, ${winners.size} contested heads, ${scheduled.length} effects in ${delivered.length} deliveries`,
    );
  },
);
