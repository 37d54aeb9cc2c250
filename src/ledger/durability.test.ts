import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../test/cli.js";
import { killRepeatedly } from "../../test/crash.js";
import { behind, opened, put } from "../../test/ledger.js";
import { hasPostgres, postgres } from "../../test/postgres.js";
import { openLedger } from "./open.js";
import { openStore } from "./store/open.js";

const BUILT = new URL("../../dist/index.js", import.meta.url).href;
const NOBODY = 65534;

/** Runs a script that has `openLedger`, after a shell's `setUp`, and returns what it prints as JSON. */
async function inChild(script, setUp = ":") {
  const source = `import { openLedger } from ${JSON.stringify(BUILT)}; ${script}`;
  const args = ["-c", `${setUp}; exec "$0" --input-type=module -e "$1"`, process.execPath, source];
  return JSON.parse((await promisify(execFile)("sh", args)).stdout);
}

async function written(path = join(scratch(), "ledger.db")) {
  const ledger = await openLedger(path);
  await ledger.branch("main").commit(Array.from({ length: 300 }, (_, n) => put(`e${n}`)));
  await ledger.close();
  return path;
}

describe("SQLite", () => {
  test("killing its writers loses no acknowledged commit, and repeats no effect without its key", async () => {
    const { acknowledged, largestWal } = await killRepeatedly(join(scratch(), "ledger.db"), 8);
    expect(acknowledged).toBeGreaterThan(0);
    expect(largestWal).toBeLessThan(32e6);
  });

  test("a commit waits for the disk, and a new file is its owner's alone", async () => {
    const path = await written();
    const { sql } = await openStore(path);
    expect(await sql.all("SELECT * FROM pragma_synchronous, pragma_journal_mode")).toEqual([
      { synchronous: 2, journal_mode: "wal" },
    ]);
    await sql.close();
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test("the log shrinks again once a long reader has gone", async () => {
    const { where, ledger, main } = await opened(await written());
    const reader = ledger.export();
    await reader.next();
    await reader.next();
    for (let n = 0; n < 5; n++) await main.fact(`${n} ${"long ".repeat(500_000)}`);
    expect(statSync(`${where}-wal`).size).toBeGreaterThan(10e6);
    await reader.return();
    for (let n = 0; n < 3; n++) await main.fact("short");
    expect(statSync(`${where}-wal`).size).toBeLessThan(5e6);
  });

  test("when the disk takes no more, it says so, keeps what it acknowledged, and goes on once there is room", async () => {
    const path = await written();
    const { code, message, kept } = await inChild(
      `const main = (await openLedger(${JSON.stringify(path)})).branch("main");
       let kept = 0;
       try { for (;;) await main.fact("word ".repeat(10000)).then(() => kept++); }
       catch ({ code, message }) { console.log(JSON.stringify({ code, message, kept })); }`,
      "ulimit -f 2000",
    );
    expect([code, message]).toEqual([expect.stringMatching(/^ledger-(full|io)$/), expect.stringContaining("full")]);
    const { ledger, main } = await opened(path);
    await main.fact("there is room");
    expect(kept).toBeGreaterThan(0);
    expect(await main.entries()).toHaveLength(301 + kept);
    expect((await ledger.verify()).ok).toBe(true);
  });

  test.each([0o755, 0o555])(
    "a read-only file in a directory of mode %i can be read, and refuses a write",
    async (mode) => {
      const dir = mkdtempSync(join(tmpdir(), "heldover-read-only-"));
      onTestFinished(() => rmSync(dir, { recursive: true }));
      const path = join(dir, "ledger.db");
      const before = readFileSync(await written());
      writeFileSync(path, before, { mode: 0o444 });
      // Root may write to anything.
      if (process.getuid() === 0) for (const each of [dir, path]) chownSync(each, NOBODY, NOBODY);
      chmodSync(dir, mode);
      const result = await inChild(`await openLedger(":memory:");
      if (process.getuid() === 0) process.setuid(${NOBODY});
      const ledger = await openLedger(${JSON.stringify(path)});
      const code = await ledger.branch("main").fact("new").catch((error) => error.code);
      console.log(JSON.stringify([(await ledger.entries({ branch: "main" })).length, (await ledger.verify()).ok, code]));`);
      chmodSync(dir, 0o755);
      expect(result).toEqual([300, true, "ledger-read-only"]);
      expect(readdirSync(dir)).toEqual(["ledger.db"]);
      expect(readFileSync(path).equals(before)).toBe(true);
    },
  );

  test("a damaged file, or one that is no ledger, is refused and left as it was", async () => {
    const good = readFileSync(await written());
    const other = join(scratch(), "other.db");
    await behind(other, "CREATE TABLE notes (text)");
    const cases = [
      [Buffer.from("Dear team,\n".repeat(100)), "ledger-corrupt"],
      [good.subarray(0, good.length / 2), "ledger-corrupt"],
      [Buffer.from(good).fill(0xff, good.length / 2), "ledger-corrupt"],
      [readFileSync(other), "not-a-ledger"],
    ];
    for (const [bytes, code] of cases) {
      const path = join(scratch(), "ledger.db");
      writeFileSync(path, bytes);
      const use = async () => {
        const ledger = await openLedger(path);
        await ledger.entries({ branch: "main" }).finally(ledger.close);
      };
      await expect(use()).rejects.toMatchObject({ code, message: expect.stringContaining(path) });
      expect(readFileSync(path).equals(bytes)).toBe(true);
    }
    await expect(openLedger(scratch())).rejects.toMatchObject({ code: "ledger-unreadable" });
  });
});

describe.runIf(hasPostgres)("PostgreSQL", () => {
  test("killing its writers loses no acknowledged commit, and repeats no effect without its key", async () => {
    const { acknowledged } = await killRepeatedly(await (await postgres()).create(), 8);
    expect(acknowledged).toBeGreaterThan(0);
  });

  test("a handle outlives a crash of the database, and says plainly when it is down", async () => {
    const server = await postgres();
    const url = (await server.create()).replace("@", ":hunter22@");
    const { ledger, main } = await opened(url);
    await main.fact("before");
    await ledger.log({ branch: "main", after: 1, waitMs: 1 });
    await server.crash();
    await expect(main.fact("during")).rejects.toMatchObject({
      code: "ledger-unavailable",
      message: expect.not.stringContaining("hunter22"),
    });
    await server.start();
    const waiting = ledger.log({ branch: "main", after: 1, waitMs: 60_000 });
    await (await opened(url)).main.fact("after");
    expect(await waiting).toMatchObject([{ seq: 2 }]);
    expect((await ledger.verify()).ok).toBe(true);
  });

  test("names that together are too long for an index give a clear error", async () => {
    const { ledger } = await opened(await (await postgres()).create());
    const [owner, thread, space, id] = [1, 2, 3, 4].map(() => randomBytes(750).toString("base64"));
    const checkpoint = { owner, thread, space, id, body: "", pieces: {} };
    await expect(ledger.checkpoints.put(checkpoint)).rejects.toMatchObject({ code: "too-large" });
  });

  test("a locked branch keeps no other branch's writers or workers waiting", async () => {
    const { where, ledger, main } = await opened(await (await postgres()).create());
    await main.schedule("pay", null, { id: "behind the lock" });
    const holder = new pg.Client(where);
    await holder.connect();
    await holder.query("BEGIN; SELECT * FROM heldover_branches FOR UPDATE");
    await ledger.branch("other").commit([put("a"), { op: "schedule", id: "free", type: "pay" }]);
    expect((await ledger.claim({ types: ["pay"] })).effect.id).toBe("free");
    await holder.end();
  });

  test("a commit waits for the disk even where the database's default is not to", async () => {
    const url = await (await postgres()).create();
    await behind(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = off`);
    const { sql } = await openStore(url);
    expect(await sql.all("SHOW synchronous_commit")).toEqual([{ synchronous_commit: "on" }]);
    await sql.close();
  });
});
