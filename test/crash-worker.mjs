// Commits and delivers until it is killed. Each acknowledged commit goes to stdout, and each delivery to a file.
import { appendFileSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger } from "heldover";

const [where, deliveries, name] = process.argv.slice(2);
const ledger = await openLedger(where);

async function run({ id }, { key }) {
  appendFileSync(deliveries, `${id} ${key}\n`);
  await sleep(2);
}

for (let n = 0; ; n++) {
  const id = `${name}-${n}`;
  const type = n % 2 === 0 ? "idempotent" : "plain";
  const receipt = await ledger.branch(`branch-${n % 3}`).commit([
    { op: "put", id, kind: "fact", text: `Written by ${id}` },
    { op: "schedule", id, type, payload: { id }, dependsOn: [{ entry: id }] },
  ]);
  writeSync(1, `${JSON.stringify({ id, branch: receipt.branch, ...receipt.head })}\n`);
  await ledger.dispatch({ idempotent: { run, idempotent: true }, plain: run }, { leaseMs: 500 });
}
