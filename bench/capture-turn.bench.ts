// What capturing one new turn costs on a 100 MB transcript against a 1 MB one. The two take turns.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { captureTranscript } from "../src/branch/capture.js";
import { openProjectLedger } from "../src/branch/project-ledger.js";
import { session } from "../test/session.js";
import { quantile, setting } from "./measure.js";
import { hook } from "./timed-hook.js";

const LARGE_MB = setting("MB", 100);
const ROUNDS = setting("ROUNDS", 15);

const source = (turn: number, file: number): string =>
  Array.from(
    { length: 160 },
    (_, line) => `export const value${file}x${line} = compute(${turn}, "${(turn * 7919 + line).toString(36)}");`,
  ).join("\n");

/** A made-up session in a project of its own, which grows by turns of about 45 kB. */
async function grown(megabytes: number) {
  const cwd = join(homedir(), `project-${megabytes}`);
  mkdirSync(cwd);
  const id = `${String(megabytes).padStart(8, "0")}-0000-4000-8000-000000000000`;
  const [log, path] = [session({ id, cwd }), join(cwd, "session.jsonl")];
  let turns = 0;
  function addTurn(): string {
    const [turn, from] = [++turns, log.lines.length];
    log.user(`Move module ${turn} to the new schema, and keep its tests green.`);
    for (let file = 0; file < 4; file++) log.read(`src/module${turn}/part${file}.ts`, source(turn, file));
    log
      .edit(`src/module${turn}/part0.ts`)
      .run("npm test", { output: `${turn} passed` })
      .agent(`Module ${turn} is moved.`);
    appendFileSync(
      path,
      log.lines
        .slice(from)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(""),
    );
    log.lines.fill(null, from);
    return `${id}:${log.lines.length}`;
  }
  do addTurn();
  while (statSync(path).size < megabytes * 1e6);

  /** A new handle each time, as a hook has, so that nothing is warm in memory. */
  async function capture(): Promise<number> {
    const start = performance.now();
    const ledger = await openProjectLedger({ cwd });
    assert.ok((await captureTranscript(ledger, path, { session: id })).added > 0);
    await ledger.close();
    return performance.now() - start;
  }
  const first = await capture();
  const times = { hook: [] as number[], capture: [] as number[] };
  async function round(): Promise<void> {
    const ref = addTurn();
    times.hook.push(hook({ hook_event_name: "Stop", session_id: id, transcript_path: path, cwd }).ms);
    const ledger = await openProjectLedger({ cwd });
    assert.ok(await ledger.archive.get({ ref }), "the hook did not capture the turn");
    await ledger.close();
    addTurn();
    times.capture.push(await capture());
  }
  return { first, times, round };
}

const [small, large] = [await grown(1), await grown(LARGE_MB)];
for (let round = 0; round < ROUNDS; round++) for (const each of [small, large]) await each.round();

console.log(`| Median, ms | 1 MB | ${LARGE_MB} MB | Ratio |\n|---|--:|--:|--:|`);
for (const [name, a, b] of [
  ["One new turn, the whole hook", quantile(small.times.hook, 0.5), quantile(large.times.hook, 0.5)],
  [
    "One new turn, without starting Node and loading code",
    quantile(small.times.capture, 0.5),
    quantile(large.times.capture, 0.5),
  ],
  ["The first capture, of everything (one run)", small.first, large.first],
] as const)
  console.log(`| ${name} | ${a.toFixed(0)} | ${b.toFixed(0)} | ${(b / a).toFixed(2)} |`);
