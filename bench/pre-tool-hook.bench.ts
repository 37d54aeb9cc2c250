// What the pre-tool hook adds to Node's own start, with 200 rules in force. Subject and floor take turns.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addRule } from "../src/branch/change-rules.js";
import { openProjectLedger } from "../src/branch/project-ledger.js";
import { session } from "../test/session.js";
import { quantile, setting } from "./measure.js";
import { hook, timed } from "./timed-hook.js";

const RULES = 200;
const ROUNDS = setting("ROUNDS", 60);

const cwd = join(homedir(), "project");
mkdirSync(cwd);
const floor = join(cwd, "empty.cjs");
writeFileSync(floor, "");

const KINDS = [
  (i: number) => `Never run \`npm run deploy-${i}\`.`,
  (i: number) => `Don't touch anything under services/area${i}/.`,
  (i: number) => `Never pass \`--unsafe-${i}\` to \`cargo build\`.`,
  (i: number) => `Do not edit **/*.gen${i}.ts files.`,
];
async function add(texts: readonly string[]): Promise<void> {
  const ledger = await openProjectLedger({ cwd });
  for (const text of texts) await addRule(ledger, { text });
  await ledger.close();
}
await add(Array.from({ length: RULES }, (_, i) => KINDS[i % KINDS.length](i)));

const log = session({ cwd }).user("Fix the build.");
const common = { session_id: log.lines[0].sessionId, transcript_path: join(cwd, "session.jsonl"), cwd };
writeFileSync(common.transcript_path, log.jsonl());
hook({ ...common, hook_event_name: "UserPromptSubmit", prompt: "Fix the build." });

function call(tool_name: string, tool_input: object, denied: boolean): number {
  // The transcript grows between calls, as it does in a session, and the hook looks through what is new.
  log.lines.length = 1;
  appendFileSync(
    common.transcript_path,
    log
      .run("ls", { output: "file.ts\n".repeat(200) })
      .jsonl()
      .replace(/^.*\n/, ""),
  );
  const { ms, stdout } = hook({ ...common, hook_event_name: "PreToolUse", tool_name, tool_input });
  assert.equal(stdout.includes('"deny"'), denied, stdout);
  return ms;
}

const allowed = () => call("Bash", { command: "cd packages/api && npm test -- --run 2>&1 | tail -20" }, false);
const cases: Record<string, (round: number) => number | Promise<number>> = {
  "Node, an empty script": () => timed([floor], common).ms,
  "A command that is allowed": allowed,
  "A command that is denied": () => call("Bash", { command: `bash -c 'npm run deploy-${RULES - 4}'` }, true),
  "An edit that is allowed": () =>
    call("Edit", { file_path: join(cwd, "src/a.ts"), old_string: "a", new_string: "b" }, false),
};
const times = Object.fromEntries(Object.keys(cases).map((name) => [name, [] as number[]]));
for (let round = 0; round < ROUNDS; round++)
  for (const [name, run] of Object.entries(cases)) times[name].push(await run(round));

const rebuilds: number[] = [];
for (let round = 0; round < 9; round++) {
  await add([`Never run \`make extra-${round}\`.`]);
  rebuilds.push(allowed());
}
times["The first call after a rule was added"] = rebuilds;
times["A prompt that adds no rule"] = rebuilds.map(
  () => hook({ ...common, hook_event_name: "UserPromptSubmit", prompt: "Go on." }).ms,
);

const base = quantile(times["Node, an empty script"], 0.5);
console.log("| Case | Median, ms | Fastest, ms | Median added, ms | Ratio |\n|---|--:|--:|--:|--:|");
for (const [name, all] of Object.entries(times)) {
  const median = quantile(all, 0.5);
  console.log(
    `| ${name} | ${median.toFixed(1)} | ${quantile(all, 0).toFixed(1)} | ${(median - base).toFixed(1)} | ${(median / base).toFixed(2)} |`,
  );
}
