// Times `heldover plan` on a made-up table of ten columns, beside two programs that only parse it. Each is a whole
// process, and the best of three counts.
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../test/cli.js";
import { draws } from "../test/draws.js";

const ROWS = Number(process.env.HELDOVER_BENCH_ROWS ?? 1_000_000);
const random = draws();

function table(rows) {
  const path = join(process.env.HOME, `${rows}.csv`);
  writeFileSync(path, "a,b,c,d,e,f,g,h,i,y\n");
  for (let done = 0; done < rows; done += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, rows - done) }, () => {
      const x = Array.from({ length: 9 }, () => 10 * random.uniform() - 5);
      const y = x.reduce((sum, value, j) => sum + value * (j - 3.5), random.normal());
      return `${[...x, y].map((value) => value.toFixed(6))}\n`;
    });
    appendFileSync(path, lines.join(""));
  }
  return path;
}

const script = (source) => (path) => [
  "--input-type=module",
  "-e",
  `import { createReadStream } from "node:fs"; let sum = 0; ${source}`,
  path,
];
const programs = {
  "readline, split and Number": script(`
    import { createInterface } from "node:readline";
    createInterface(createReadStream(process.argv[1])).on("line", (line) => { for (const cell of line.split(",")) sum += Number(cell); });`),
  "csv-parse and Number": script(`
    import { parse } from "csv-parse";
    createReadStream(process.argv[1]).pipe(parse()).on("data", (cells) => { for (const cell of cells) sum += Number(cell); });`),
  "heldover plan": (path) => [CLI, "plan", path, "--target", "y"],
};

const REPORT_MEMORY = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
function run(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr) / 1024 };
}

const path = table(ROWS);
const rounds = [0, 1, 2].map(() => Object.values(programs).map((args) => run(args(path))));
const best = Object.keys(programs).map(
  (_, i) => rounds.map((round) => round[i]).sort((a, b) => a.seconds - b.seconds)[0],
);
console.log(`| ${ROWS.toLocaleString("en")} rows | Seconds | Against the first | Peak MB |\n|---|---|---|---|`);
for (const [i, name] of Object.keys(programs).entries()) {
  const { seconds, megabytes } = best[i];
  console.log(
    `| ${name} | ${seconds.toFixed(2)} | ${(seconds / best[0].seconds).toFixed(2)} | ${megabytes.toFixed(0)} |`,
  );
}
const peak = (rows) =>
  `${run(programs["heldover plan"](table(rows))).megabytes.toFixed(0)} MB at ${rows.toLocaleString("en")} rows`;
console.log(`\nPeak memory of \`plan\`: ${peak(Math.ceil(ROWS / 4))}, ${peak(3 * ROWS)}.`);
