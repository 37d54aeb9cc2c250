// What a version stored must open in every later one. A version that has no folder of samples yet writes its own.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { HumanMessage } from "@langchain/core/messages";
import { emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { LedgerSaver } from "../../src/adapters/langgraph.js";
import { createHandoff, createMemory, openLedger } from "../../src/index.js";
import { CellEvidence, LinearEvidence, Summary } from "../../src/stats/public.js";
import { heldover, scratch } from "../cli.js";
import { user } from "../conversation.js";
import { opened } from "../ledger.js";
import { session } from "../session.js";

const SAMPLES = join(import.meta.dirname, "fixtures");
const RULE = "Never edit anything under vendor/.";
const FACT = "The parcel arrived damaged";
const CONFIG = {
  guard: "block",
  budget: 1500,
  progress: "PROGRESS.md",
  retentionDays: 30,
  checks: [
    { rule: "Production goes through the pipeline.", command: "^kubectl .*prod" },
    { rule: "Applied migrations are history.", path: "db/migrations/", action: "remind" },
    { rule: "Refunds stop at 250 EUR.", tool: "refund", when: "input.amount > 250" },
  ],
};

const THREAD = { configurable: { thread_id: "graph" } };
const work = () => session().user(`Fix the double charge. ${RULE}`).edit("src/retry.ts").run("git push");

/** Fills a ledger with one of each thing that it holds, and gives the memory's trace and the ledger's export. */
async function fill(file) {
  await heldover(["archive", "add", "-", "--ledger", file], { input: work().jsonl() });
  const [trace, exported] = [[], []];
  const ledger = await openLedger(file);
  await ledger.branch("order").fact(FACT);
  await ledger.branch("order").schedule("refund", { cents: 4200 });
  const onTrace = (event) => trace.push(JSON.stringify(event));
  await createMemory({ ledger, conversation: "ticket", traceText: true, onTrace }).prepare([user(RULE)]);
  const checkpoint = { ...emptyCheckpoint(), channel_values: { messages: [new HumanMessage(RULE)], n: 1 } };
  await new LedgerSaver(ledger).put(THREAD, checkpoint, { source: "loop", step: 0, parents: {} }, {});
  for await (const line of ledger.export()) exported.push(line.trimEnd());
  await ledger.close();
  return { trace, exported };
}

/** Of y = 2x + 1, for x from 0 to 9. */
function statistics() {
  const summary = new Summary();
  const linear = new LinearEvidence({ features: 1 });
  const cells = new CellEvidence([{ min: 0, max: 10, cells: 2 }]);
  for (let x = 0; x < 10; x++) {
    summary.add(2 * x + 1);
    linear.add([x], 2 * x + 1);
    cells.add([x], 2 * x + 1);
  }
  return { summary, linear, cells };
}

async function writeSamples(folder) {
  const file = join(scratch(), "ledger.db");
  const { trace, exported } = await fill(file);
  const texts = {
    "handoff.txt": (await createHandoff(work())).text.trimEnd(),
    "ledger.jsonl": exported.join("\n"),
    "trace.jsonl": trace.join("\n"),
    "statistics.json": JSON.stringify(statistics()),
    "config.jsonc": JSON.stringify(CONFIG, null, 2),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), `${text}\n`);
  writeFileSync(join(folder, "ledger.db.gz"), gzipSync(readFileSync(file)));
}

if (!process.env.CI && !existsSync(join(SAMPLES, manifest.version)))
  await writeSamples(join(SAMPLES, manifest.version));

test("this version has samples", () => {
  expect(readdirSync(SAMPLES)).toContain(manifest.version);
});

describe.each(readdirSync(SAMPLES))("what %s stored", (version) => {
  const path = (name) => join(SAMPLES, version, name);

  test("a handoff folds back in, with its rule and what was done", async () => {
    const next = session({ id: "7a2d31bb-0000-4000-8000-000000000000" }).user(
      readFileSync(path("handoff.txt"), "utf8"),
    );
    const { record, text } = await createHandoff(next.agent("Going on.").user("Now add a test."));
    expect(record.exact.rules).toMatchObject([{ text: RULE, ref: expect.stringMatching(/^6f1c20aa.*:1$/) }]);
    expect(text).toMatch(/## Already done\n.*push/i);
  });

  const LEDGERS = {
    async "an exported ledger"(file) {
      const { ledger } = await opened(file);
      await ledger.import(readFileSync(path("ledger.jsonl"), "utf8").trim().split("\n"));
      return ledger;
    },
    async "a ledger's file"(file) {
      writeFileSync(file, gunzipSync(readFileSync(path("ledger.db.gz"))));
      return (await opened(file)).ledger;
    },
  };

  test.each(Object.keys(LEDGERS))("%s verifies, holds what it held, and goes on", async (kind) => {
    const file = join(scratch(), "ledger.db");
    const ledger = await LEDGERS[kind](file);
    expect(await ledger.verify()).toMatchObject({ ok: true, problems: [] });
    expect(await ledger.branch("order").entries()).toMatchObject([{ text: FACT }]);
    expect(await ledger.branch("order").effects()).toMatchObject([{ state: "pending", payload: { cents: 4200 } }]);
    expect(await ledger.archive.search({ query: "double charge" })).toHaveLength(1);
    expect((await heldover(["handoff", "--branch", "6f1c20aa", "--ledger", file])).stdout).toContain(RULE);
    expect((await new LedgerSaver(ledger).get(THREAD)).channel_values).toMatchObject({
      messages: [{ content: RULE }],
      n: 1,
    });
    const faults = [];
    const memory = createMemory({ ledger, conversation: "ticket", onError: (error) => faults.push(error) });
    expect(await memory.prepare([user("Go on.")])).toEqual([user(RULE), user("Go on.")]);
    expect(faults).toEqual([]);
  });

  test("statistics load, and take more rows", () => {
    const { summary, linear, cells } = JSON.parse(readFileSync(path("statistics.json"), "utf8"));
    expect(Summary.fromJSON(summary).add(21)).toMatchObject({ count: 11, mean: 11 });
    expect(LinearEvidence.fromJSON(linear).add([10], 21).fit().predict([50])).toBeCloseTo(101, 9);
    expect(CellEvidence.fromJSON(cells).add([2], 11).predict([1])).toBeCloseTo(6, 9);
  });

  test("a trace is read", async () => {
    const { stdout } = await heldover(["trace", path("trace.jsonl"), "--format", "json"]);
    expect(JSON.parse(stdout).points).toHaveLength(1);
  });

  test("a config's check still blocks", async () => {
    const cwd = scratch();
    cpSync(path("config.jsonc"), join(cwd, ".heldover/config.jsonc"));
    const { stdout, status } = await heldover(["rules", "test", "--command", "kubectl delete ns prod"], { cwd });
    expect({ stdout, status }).toEqual({ stdout: expect.stringContaining("through the pipeline"), status: 1 });
  });
});
