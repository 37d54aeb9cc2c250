// What a commit costs beside the bare database, how that changes as a branch grows, and what a retraction costs.
// Each subject takes turns with its floor, and a figure is the median of the turns.
import { join } from "node:path";
import pg from "pg";
import { openLedger } from "../dist/index.js";
import { loadSqlite } from "../src/transcript/sqlite.js";
import { POSTGRES_BIN, startPostgres } from "../test/postgres-server.js";
import { median, setting, thousands } from "./measure.js";

const LARGE = setting("ENTRIES", 100_000);
const TURNS = setting("TURNS", 15);
const PER_TURN = 100;

const text = (n) => `Order ${n} was delivered to the depot on time, and the customer has signed for it.`;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Milliseconds for each call of each subject. The first three turns warm up. */
async function inTurns(...subjects) {
  const times = subjects.map(() => []);
  for (let turn = 0; turn < TURNS + 3; turn++) {
    for (const [i, subject] of subjects.entries()) {
      const ms = await timed(async () => {
        for (let n = 0; n < PER_TURN; n++) await subject(turn * PER_TURN + n);
      });
      if (turn >= 3) times[i].push(ms / PER_TURN);
    }
  }
  return times.map(median);
}

const committer = (branch) => (n) => branch.commit([{ op: "put", id: `new-${n}`, kind: "fact", text: text(n) }]);

async function fill(branch, count, dependsOn = () => undefined) {
  for (let from = 0; from < count; from += 1000) {
    const ns = Array.from({ length: Math.min(1000, count - from) }, (_, i) => from + i);
    await branch.commit(
      ns.map((n) => ({ op: "put", id: `e-${n}`, kind: "fact", text: text(n), dependsOn: dependsOn(n) })),
    );
  }
}

/** Milliseconds to retract a fact with each number of dependents. */
async function retractions(ledger, name, counts, dependsOn) {
  const times = counts.map(() => []);
  for (let turn = 0; turn < 3; turn++) {
    const branches = counts.map((count) => ledger.branch(`${name}-${count}-${turn}`));
    for (const [i, branch] of branches.entries()) {
      await branch.fact("The root", { id: "root" });
      await fill(branch, counts[i], dependsOn);
    }
    for (const [i, branch] of branches.entries()) {
      const start = performance.now();
      const { suspect } = await branch.retract("root");
      times[i].push(performance.now() - start);
      if (suspect.length !== counts[i]) throw new Error(`${suspect.length} of ${counts[i]} dependents were found`);
    }
  }
  return times.map(median);
}

async function measure(store, create, floor) {
  const row = (...cells) => console.log(`| ${[store, ...cells].join(" | ")} |`);
  const ledgers = [
    await openLedger(await create()),
    await openLedger(await create()),
    await openLedger(await create()),
  ];
  const [fresh, small, large] = ledgers.map((ledger) => ledger.branch("main"));

  const [bare, ours] = await inTurns(floor, committer(fresh));
  row(
    "One-entry commit, against BEGIN, INSERT, COMMIT",
    `${thousands(1000 / ours)}/s`,
    `${thousands(1000 / bare)}/s`,
    (bare / ours).toFixed(2),
  );

  await fill(small, 1000);
  await fill(large, LARGE);
  const [few, many] = await inTurns(committer(small), committer(large));
  row(
    `Commit at ${thousands(LARGE)} entries, against 1,000`,
    `${many.toFixed(2)} ms`,
    `${few.toFixed(2)} ms`,
    (many / few).toFixed(2),
  );

  const shapes = { direct: () => [{ entry: "root" }], chained: (n) => [{ entry: n === 0 ? "root" : `e-${n - 1}` }] };
  for (const [name, dependsOn] of Object.entries(shapes)) {
    const [less, more] = await retractions(ledgers[0], name, [1000, 10_000], dependsOn);
    row(
      `Retraction with 10,000 ${name} dependents, against 1,000`,
      `${thousands(more)} ms`,
      `${thousands(less)} ms`,
      (more / less).toFixed(1),
    );
  }
  for (const ledger of ledgers) await ledger.close();
}

console.log("| Store | What | Measured | Against | Ratio |\n|---|---|---|---|---|");
const stores = setting("STORES", "sqlite,postgres");
const TABLE = "CREATE TABLE floor (id TEXT PRIMARY KEY, body TEXT)";

if (stores.includes("sqlite")) {
  let files = 0;
  const create = () => join(process.env.HOME, `ledger-${files++}.db`);
  const database = new (loadSqlite().DatabaseSync)(create());
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; ${TABLE}`);
  const [begin, insert, commit] = ["BEGIN IMMEDIATE", "INSERT INTO floor VALUES (?, ?)", "COMMIT"].map((sql) =>
    database.prepare(sql),
  );
  await measure("SQLite", create, (n) => {
    begin.run();
    insert.run(`new-${n}`, text(n));
    commit.run();
  });
  database.close();
}

if (stores.includes("postgres")) {
  if (POSTGRES_BIN === undefined) throw new Error("PostgreSQL's server is not installed: see .ci/install/postgres.sh.");
  const server = await startPostgres({ durable: true });
  try {
    const client = new pg.Client(await server.create());
    await client.connect();
    await client.query(TABLE);
    await measure("PostgreSQL", server.create, async (n) => {
      await client.query("BEGIN");
      await client.query({ name: "insert", text: "INSERT INTO floor VALUES ($1, $2)", values: [`new-${n}`, text(n)] });
      await client.query("COMMIT");
    });
    await client.end();
  } finally {
    await server.stop();
  }
}
