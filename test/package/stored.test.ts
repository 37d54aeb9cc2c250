// What a version stored must open in every later one. A version that has no folder of samples yet writes its own.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createHandoff, createMemory, openLedger } from "../../src/index.js";
import { heldover, scratch } from "../cli.js";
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

async function writeSamples(folder) {
  const work = session().user(`Fix the double charge. ${RULE}`).edit("src/retry.ts").run("git push");
  const trace = [];
  const ledger = await openLedger(":memory:");
  await ledger.branch("order").fact(FACT);
  const memory = createMemory({
    ledger,
    conversation: "ticket",
    traceText: true,
    onTrace: (event) => trace.push(event),
  });
  await memory.prepare([{ role: "user", content: RULE }]);
  const exported = [];
  for await (const line of ledger.export()) exported.push(line.trimEnd());
  await ledger.close();
  const files = {
    "handoff.txt": (await createHandoff(work)).text.trimEnd(),
    "ledger.jsonl": exported.join("\n"),
    "trace.jsonl": trace.map((event) => JSON.stringify(event)).join("\n"),
    "config.jsonc": JSON.stringify(CONFIG, null, 2),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), `${text}\n`);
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

  test("an exported ledger imports, and its hashes verify", async () => {
    const ledger = await openLedger(":memory:");
    await ledger.import(readFileSync(path("ledger.jsonl"), "utf8").trim().split("\n"));
    expect(await ledger.verify()).toMatchObject({ ok: true, problems: [] });
    expect(await ledger.branch("order").entries()).toMatchObject([{ text: FACT }]);
    await ledger.close();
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
