// One made-up ledger with a row in every exported table, as the first release's own code stored it in SQLite and in
// PostgreSQL, and exported it. Never write the files in `fixtures/first-release` again.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { scratch } from "../../test/cli.js";
import { user } from "../../test/conversation.js";
import { behind, exported, opened, put, standing } from "../../test/ledger.js";
import { hasPostgres, postgres, STORES } from "../../test/postgres.js";
import { createMemory } from "../memory/create-memory.js";

const sample = (name) => readFileSync(new URL(`fixtures/first-release/${name}`, import.meta.url));
const EXPORT = String(sample("export.jsonl")).trim().split("\n");
const rowsOf = (lines) => lines.map((line) => JSON.parse(line)).filter(({ table }) => table);

async function sqliteFile() {
  const path = join(scratch(), "ledger.db");
  writeFileSync(path, gunzipSync(sample("sqlite.db.gz")));
  return opened(path);
}

async function postgresDatabase() {
  const url = await (await postgres()).create();
  await behind(url, String(gunzipSync(sample("postgres.sql.gz"))));
  return opened(url);
}

const importedInto = (create) => async () => {
  const handle = await opened(await create());
  await handle.ledger.import(EXPORT);
  return handle;
};

describe.each([
  ["its SQLite file", sqliteFile],
  ...(hasPostgres ? [["its PostgreSQL database", postgresDatabase]] : []),
  ...STORES.map(({ name, create }) => [`its export, in ${name}`, importedInto(create)]),
])("the first release: %s", (_, open) => {
  test("has every row that it had, and verifies", async () => {
    const { ledger } = await open();
    expect(rowsOf(await exported(ledger))).toMatchObject(rowsOf(EXPORT));
    expect((await ledger.verify()).problems).toEqual([]);
    expect(await ledger.archive.search({ query: "dented" })).toMatchObject([{ ref: "s1:1" }]);
    expect((await ledger.archive.usage()).retentionDays).toBe(30);
    const line = { owner: "app", thread: "main" };
    expect(await ledger.checkpoints.list({ ...line, limit: 1 })).toMatchObject([{ writes: [{ body: "w" }] }]);
    expect(await ledger.checkpoints.pieces({ ...line, hashes: ["h"] })).toEqual({ h: "p" });
  });

  test("what was erased stays erased, and an id that was used stays used", async () => {
    const { ledger, main } = await open();
    await expect(main.fact("To be erased")).rejects.toMatchObject({ receipt: { code: "content-erased" } });
    const again = { kind: "message", ref: "s2:1", author: "human", text: "My door code is the year I was born." };
    await ledger.archive.append({ branch: "main", events: [again] });
    expect(await ledger.archive.search({ query: "door code" })).toEqual([]);
    expect((await ledger.propose({ id: "first", branch: "main", operations: [put("damaged")] })).head.seq).toBe(1);
  });

  test("what waited goes on: a proposal is approved, and an effect is delivered", async () => {
    const { ledger, main } = await open();
    await main.approve((await main.waiting())[0]);
    expect(await ledger.dispatch({ mail: ({ to }) => `sent to the ${to}` })).toBe(1);
    expect(await standing(main)).toMatchObject({ claim: "current", pay: "done", mail: "done" });
  });

  test("a retraction reaches all that rests on the fact", async () => {
    const { main } = await open();
    expect(await main.retract("damaged")).toMatchObject({
      suspect: [{ id: "refund" }],
      held: [{ id: "mail" }],
      needsReview: [{ result: "tr_1" }],
    });
  });

  test("a conversation goes on, without the thinking that was bound to that release's tools", async () => {
    const { ledger } = await open();
    expect(await createMemory({ ledger, conversation: "ticket" }).prepare([user("Thanks.")])).toEqual([
      user("Where is my parcel?"),
      { role: "assistant", content: [{ type: "text", text: "In Lyon." }] },
      user("Thanks."),
    ]);
  });
});
