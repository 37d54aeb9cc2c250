// What one release stores, later ones open, and earlier ones refuse.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../test/cli.js";
import { behind, exported, HUMAN, opened, put } from "../../test/ledger.js";
import { STORES } from "../../test/postgres.js";
import { openLedger } from "./open.js";
import { coreOf } from "./store/core.js";
import { openStore, PARTS } from "./store/open.js";

/** One made-up ledger with a row in every table, as the first release stored and exported it. Never write them again. */
const sample = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const FIRST_EXPORT = String(sample("format-1.jsonl")).split("\n");

async function expectSampleWorks({ ledger, main }) {
  expect((await ledger.verify()).problems).toEqual([]);
  expect(await ledger.archive.search({ query: "dented" })).toMatchObject([{ ref: "s1:1" }]);
  expect(await ledger.checkpoints.list({ owner: "app", limit: 1 })).toMatchObject([{ writes: [{ body: "w" }] }]);
  await expect(main.fact("To be erased")).rejects.toMatchObject({ receipt: { code: "content-erased" } });
  await main.approve((await main.waiting())[0]);
  expect(await main.retract("damaged")).toMatchObject({
    suspect: [{ id: "refund" }],
    held: [{ id: "mail" }],
    needsReview: [{ result: "tr_1" }],
  });
  expect((await ledger.propose({ id: "first", branch: "main", operations: [put("damaged")] })).head.seq).toBe(1);
}

const both = (sql) => ({ sqlite: sql, postgres: sql });

/** A release to come, which renames a column of an exported table, and then runs `more`. */
async function nextRelease(where, ...more) {
  const renaming = {
    ...both(
      "ALTER TABLE heldover_retention RENAME COLUMN days TO hours; UPDATE heldover_retention SET hours = hours * 24",
    ),
    upgrade: ({ table, row }) => ({ table, row: table === "heldover_retention" ? { hours: row.days * 24 } : row }),
  };
  const renamed = (table) => (table.name === "heldover_retention" ? { ...table, columns: ["hours"] } : table);
  const changed = (part) => ({
    ...part,
    migrations: [...part.migrations, renaming, ...more.map(both)],
    tables: part.tables.map(renamed),
  });
  const parts = PARTS.map((part) => (part.name === "archive" ? changed(part) : part));
  const ledger = coreOf(await openStore(where, {}, parts), { project: "default", principal: HUMAN });
  onTestFinished(() => ledger.close());
  return ledger;
}

test("the first release's SQLite file opens, and goes on working", async () => {
  const path = join(scratch(), "ledger.db");
  writeFileSync(path, gunzipSync(sample("format-1.db.gz")));
  await expectSampleWorks(await opened(path));
});

describe.each(STORES)("$name", ({ create }) => {
  test("the first release's export is imported, and goes on working", async () => {
    const handle = await opened(await create());
    await handle.ledger.import(FIRST_EXPORT);
    await expectSampleWorks(handle);
  });

  test("a later release migrates a ledger once, all or nothing, and brings an old export to the same rows", async () => {
    const { where, ledger } = await opened(await create());
    await ledger.import(FIRST_EXPORT);
    await expect(nextRelease(where, "nonsense")).rejects.toThrow();
    expect((await (await opened(where)).ledger.archive.usage()).retentionDays).toBe(30);

    const [migrated] = await Promise.all([1, 2, 3].map(() => nextRelease(where)));
    expect(await behind(where, "SELECT CAST(hours AS INTEGER) AS hours FROM heldover_retention")).toEqual([
      { hours: 720 },
    ]);
    const fresh = await nextRelease(await create());
    await fresh.import(FIRST_EXPORT);
    expect(await exported(fresh)).toEqual(await exported(migrated));
  });

  test("a later release's ledger and export are refused, and nothing is changed", async () => {
    const where = await create();
    const lines = await exported(await nextRelease(where));
    const tooNew = { code: "ledger-too-new", message: expect.stringContaining("Upgrade Heldover") };
    await behind(where, "UPDATE heldover_schema SET version = 0 WHERE part = 'kernel'");
    const before = await behind(where, "SELECT * FROM heldover_schema");
    await expect(openLedger(where)).rejects.toMatchObject(tooNew);
    expect(await behind(where, "SELECT * FROM heldover_schema")).toEqual(before);

    const { ledger } = await opened(await create());
    const otherwise = (from, to) => FIRST_EXPORT.with(0, FIRST_EXPORT[0].replace(from, to));
    for (const later of [lines, otherwise('"format":1', '"format":99'), otherwise('"kernel"', '"new-part"')]) {
      await expect(ledger.import(later)).rejects.toMatchObject(tooNew);
    }
    expect(await ledger.branches()).toEqual([]);
  });

  test("ledgers that start together on a new database all open it", async () => {
    const where = await create();
    const all = await Promise.all([1, 2, 3, 4].map(() => openLedger(where)));
    await Promise.all(all.map((ledger) => ledger.close()));
    await expect(all[0].branches()).rejects.toMatchObject({ code: "ledger-closed" });
  });
});
