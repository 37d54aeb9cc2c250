// `heldover handoff` as a process, against a floor: a script that loads gpt-tokenizer and JSON-parses each line.
// HELDOVER_BENCH_SESSION names the 3 MB session, HELDOVER_BENCH_TRANSCRIPTS a folder of Claude Code sessions to make
// the long ones from. HELDOVER_BENCH_GIGABYTE=1 adds 1 GB. HELDOVER_BENCH_KEEP names a folder to leave the inputs in.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CLI } from "../test/cli.js";
import { draws } from "../test/draws.js";
import { session } from "../test/session.js";
import { madeUpSession, transcriptFiles } from "./sessions.js";

const MB = 1_000_000;
const ID = "6f1c20aa-0000-4000-8000-000000000000";
const { HELDOVER_BENCH_SESSION, HELDOVER_BENCH_GIGABYTE, HELDOVER_BENCH_KEEP } = process.env;
const folder = HELDOVER_BENCH_KEEP ?? mkdtempSync(join(tmpdir(), "heldover-speed-"));

function saved(name, pieces, megabytes = Infinity) {
  const path = join(folder, name);
  writeFileSync(path, "");
  for (const piece of pieces) {
    appendFileSync(path, piece);
    if (statSync(path).size >= megabytes * MB) break;
  }
  return path;
}

const floor = saved("floor.mjs", [
  `import { readFileSync } from "node:fs";
  import "${import.meta.resolve("gpt-tokenizer/encoding/o200k_base")}";
  for (const line of readFileSync(process.argv[2], "utf8").split("\\n")) try { JSON.parse(line); } catch {}`,
]);
const meter = saved("meter.cjs", [
  `process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));`,
]);

function measure(args) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ["-r", meter, ...args], { stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const ms = performance.now() - start;
  if (run.status !== 0) throw new Error(`${args.join(" ")} failed: ${run.stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(run.output[3]);
  return { ms, cpu: (userCPUTime + systemCPUTime) / 1000, peak: (maxRSS * 1024) / MB };
}

/** For each command, the least time of its interleaved runs, and the most memory. */
function race(runs, ...commands) {
  const rounds = Array.from({ length: runs }, () => commands.map(measure));
  const all = (index, field) => rounds.map((round) => round[index][field]);
  return commands.map((_, index) => ({
    ms: Math.min(...all(index, "ms")),
    cpu: Math.min(...all(index, "cpu")),
    peak: Math.max(...all(index, "peak")),
  }));
}

const handoff = (path) => [CLI, "handoff", path];

function report(what, [ours, other]) {
  const ratios = [ours.ms / other.ms, ours.cpu / other.cpu].map((ratio) => ratio.toFixed(2));
  console.log(`| ${[what, Math.round(ours.ms), Math.round(other.ms), ...ratios, Math.round(ours.peak)].join(" | ")} |`);
}

const heading = (first, second) =>
  console.log(`\n| Input | ${first}, ms | ${second}, ms | Ratio | Ratio of CPU time | Peak MB |\n${"|---".repeat(6)}|`);

/** Sessions in turn and without end, as one: each copy has ids of its own, so that no reader passes over it as a repeat. */
function* oneLongSession(texts) {
  for (let copy = 0; ; copy++) {
    const mark = copy.toString(16).padStart(4, "0");
    yield texts[copy % texts.length]
      .replace(/"[\da-f]{4}([\da-f]{4}-[\da-f-]{27}")/g, `"${mark}$1`)
      .replace(/"(toolu|msg|req)_/g, `"$1_${mark}`)
      .replace(/"sessionId":"[^"]*"/g, `"sessionId":"${ID}"`);
  }
}

const { int, pick, name, hex } = draws();
const words = Array.from({ length: 5000 }, name);
const word = () => words[int(0, words.length - 1)];
const terms = Array.from({ length: 100_000 }, () =>
  pick(
    word,
    word,
    word,
    () => int(0, 99999),
    () => hex(8),
  )(),
);

/** Lines of no common shape, so none can be counted as a repeat of another. */
function distinctLines(count) {
  const lines = [];
  while (lines.length < count) {
    const line = [];
    for (let left = int(4, 10); left > 0; left--) line.push(terms[int(0, terms.length - 1)]);
    lines.push(line.join(" "));
  }
  return lines.join("\n");
}

function* halfDistinct(pieces) {
  for (const piece of pieces) {
    const calls = session({ id: `${hex(8)}${ID.slice(8)}` });
    for (let size = 0; size < piece.length; ) {
      const output = distinctLines(int(10, 300));
      calls.run(`./${word()} ${word()}`, { output });
      size += output.length;
    }
    yield piece +
      calls
        .jsonl()
        .replace(/"sessionId":"[^"]*"/g, `"sessionId":"${ID}"`)
        .replaceAll('"toolu_', `"toolu_${hex(8)}`);
  }
}

const asResult = (output) => session().user("look at the log").run("cat build.log", { output });
/** Each at its full size and at a fifth of that. */
const AWKWARD = {
  "One 50 MB result": (share) => asResult(`${distinctLines(20_000)}\n`.repeat(70).slice(0, 50 * MB * share)),
  "A million distinct lines": (share) => asResult(distinctLines(1_000_000 * share)),
  "10 MB of one character, from a tool": (share) => asResult("a".repeat(10 * MB * share)),
  "10 MB of one character, from the user": (share) => session().user("a".repeat(10 * MB * share)),
  "10 MB of one character, from the agent": (share) => asResult("ok").agent("a".repeat(10 * MB * share)),
};

try {
  const real = transcriptFiles()
    .files.filter((path) => path.endsWith(".jsonl") && statSync(path).size < 20 * MB)
    .map((path) => ({ path, text: `${readFileSync(path, "utf8").trim()}\n` }))
    .filter(({ text }) => text.includes('"parentUuid"'));
  const texts = real.length > 0 ? real.map(({ text }) => text) : [1, 2, 3, 4].map((seed) => madeUpSession(seed, 90));
  const [nearest] = real.toSorted((a, b) => Math.abs(a.text.length - 3 * MB) - Math.abs(b.text.length - 3 * MB));
  const one = HELDOVER_BENCH_SESSION ?? nearest?.path ?? saved("made-up.jsonl", texts.slice(0, 1));
  const origin = real.length > 0 ? `${real.length} real Claude Code sessions` : "made-up sessions";
  console.log(`Node ${process.versions.node}. One session: ${basename(one)}. The long ones are built from ${origin}.`);

  heading("handoff", "Floor");
  const againstFloor = (what, runs, path) =>
    report(`${what}, ${(statSync(path).size / MB).toFixed(1)} MB`, race(runs, handoff(path), [floor, path]));
  againstFloor("One session", 7, one);
  const long = saved("long.jsonl", oneLongSession(texts), 100);
  againstFloor("Sessions end to end", 3, long);
  againstFloor("Half distinct tool output", 2, saved("distinct.jsonl", halfDistinct(oneLongSession(texts)), 100));

  heading("Whole", "A fifth");
  for (const [index, [what, make]] of Object.entries(AWKWARD).entries()) {
    const paths = [1, 0.2].map((share) => saved(`awkward-${index}-${share}.jsonl`, [make(share).jsonl()]));
    report(what, race(1, ...paths.map(handoff)));
  }

  if (HELDOVER_BENCH_GIGABYTE) {
    heading("1 GB", "100 MB");
    report(
      "Sessions end to end",
      race(1, handoff(saved("gigabyte.jsonl", oneLongSession(texts), 1000)), handoff(long)),
    );
  }
} finally {
  if (!HELDOVER_BENCH_KEEP) rmSync(folder, { recursive: true });
}
