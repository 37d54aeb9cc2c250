import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { opened, put } from "../../../test/ledger.js";
import { hasPostgres, postgres } from "../../../test/postgres.js";

test.runIf(hasPostgres)("writers that wait for one branch leave connections for the others", async () => {
  const { where, ledger, main } = await opened(await (await postgres()).create());
  await main.commit([put("first")]);
  const holder = new pg.Client(where);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query("BEGIN; SELECT 1 FROM heldover_branches WHERE branch = 'main' FOR UPDATE");

  let answered = 0;
  const waiting = Array.from({ length: 32 }, (_, i) => main.commit([put(`e${i}`)]).finally(() => answered++));
  for (const id of ["a", "b"]) await ledger.branch("other").commit([put(id)]);
  expect(answered).toBe(0);
  await holder.query("COMMIT");
  expect(new Set((await Promise.all(waiting)).map(({ head }) => head.seq)).size).toBe(32);
});
