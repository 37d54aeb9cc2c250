import { deepStrictEqual, ok } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger } from "../dist/index.js";

const PROCESSES = 8;

/** Eight processes work on one new ledger while they are killed and replaced. Throws if anything was lost or repeated. */
export async function killRepeatedly(where, kills) {
  const deliveries = join(mkdtempSync(join(process.env.HOME, "crash-")), "deliveries");
  const acknowledged = [];
  const errors = [];
  let started = 0;
  let largestWal = 0;

  function start() {
    const args = [join(import.meta.dirname, "crash-worker.mjs"), where, deliveries, `w${started++}`];
    const child = spawn(process.execPath, args, { env: { HOME: process.env.HOME } });
    const lines = createInterface(child.stdout).on("line", (line) => acknowledged.push(JSON.parse(line)));
    child.stderr.on("data", (text) => errors.push(String(text)));
    const closed = once(child, "close");
    return { child, closed, working: Promise.race([once(lines, "line"), closed]) };
  }

  const workers = Array.from({ length: PROCESSES }, start);
  try {
    for (let kill = 0; kill < kills; kill++) {
      const victim = Math.floor(Math.random() * PROCESSES);
      // The first kills fall while the others are still opening the new ledger. After that, most fall on one at work.
      await (kill < 2 ? Promise.race(workers.map(({ working }) => working)) : kill % 5 > 0 && workers[victim].working);
      await sleep(Math.random() * 40);
      workers[victim].child.kill("SIGKILL");
      await workers[victim].closed;
      workers[victim] = start();
      largestWal = Math.max(largestWal, statSync(`${where}-wal`, { throwIfNoEntry: false })?.size ?? 0);
    }
  } finally {
    for (const { child } of workers) child.kill("SIGKILL");
    await Promise.all(workers.map(({ closed }) => closed));
  }
  deepStrictEqual(errors, []);

  const ledger = await openLedger(where, { clock: () => Date.now() + 60_000 });
  const run = ({ id }, { key }) => appendFileSync(deliveries, `${id} ${key}\n`);
  await ledger.dispatch({ idempotent: { run, idempotent: true }, plain: run });
  const verification = await ledger.verify();
  deepStrictEqual(verification.problems, []);
  const effects = [];
  const commits = new Map();
  for (const { id: branch } of verification.branches) {
    effects.push(...(await ledger.effects({ branch })));
    for (const { hash, entries } of await ledger.log({ branch, limit: 1e9 })) commits.set(hash, entries[0]?.id);
  }
  await ledger.close();

  for (const { id, hash } of acknowledged) deepStrictEqual(commits.get(hash), id, `the commit of ${id} was lost`);
  const times = new Map();
  for (const [id, key] of readFileSync(deliveries, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" "))) {
    deepStrictEqual(key, id, `${id} was delivered without its key`);
    times.set(id, (times.get(id) ?? 0) + 1);
  }
  for (const { id, type, state } of effects) {
    ok(type === "idempotent" || (times.get(id) ?? 0) <= 1, `${id} was delivered twice`);
    ok(state === "done" ? times.has(id) : type === "plain" && state === "needs-review", `${id} ended ${state}`);
  }
  return {
    acknowledged: acknowledged.length,
    effects: effects.length,
    redelivered: [...times.values()].filter((count) => count > 1).length,
    toReview: effects.filter(({ state }) => state === "needs-review").length,
    largestWal,
  };
}
