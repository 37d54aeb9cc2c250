// Times `heldover plan` on a made-up table of ten columns, beside a program that only parses it. Each is a whole
// process, and the best of three counts.
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../test/cli.js";
import { draws } from "../test/draws.js";
import { setting } from "./measure.js";

const ROWS = setting("ROWS", 1_000_000);
const random = draws();
const NAMES = [..."abcdefghiy"];

// Making up every row would take longer than the runs, so a table repeats these.
const BATCH = Array.from({ length: 50_000 }, () => {
  const x = Array.from({ length: 9 }, () => 10 * random.uniform() - 5);
  const y = x.reduce((sum, value, j) => sum + value * (j - 3.5), random.normal());
  return [...x, y].map((value) => value.toFixed(6));
});

function table(rows, format = "csv") {
  const path = join(process.env.HOME, `${rows}.${format}`);
  const lines = BATCH.map((cells) =>
    format === "csv" ? `${cells}\n` : `{${cells.map((cell, j) => `"${NAMES[j]}":${cell}`)}}\n`,
  );
  writeFileSync(path, format === "csv" ? `${NAMES}\n` : "");
  for (let done = 0; done < rows; done += lines.length) appendFileSync(path, lines.slice(0, rows - done).join(""));
  return path;
}

const script = (source) => (path) => [
  "--input-type=module",
  "-e",
  `import { createReadStream } from "node:fs"; let sum = 0; ${source}`,
  path,
];
const eachLine = (body) =>
  script(`import { createInterface } from "node:readline";
    createInterface(createReadStream(process.argv[1])).on("line", (line) => { ${body} });`);
const plan = (path) => [CLI, "plan", path, "--target", "y"];
const floors = {
  csv: ["split and Number", eachLine(`for (const cell of line.split(",")) sum += Number(cell);`)],
  jsonl: ["JSON.parse", eachLine("sum += JSON.parse(line).y;")],
};

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
function run(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const seconds = (performance.now() - start) / 1000;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  return { seconds, cpu: userCPUTime + systemCPUTime, megabytes: maxRSS / 1024 };
}

console.log(
  `| ${ROWS.toLocaleString("en")} rows | Floor | Floor, s | plan, s | Ratio | Ratio in CPU | Peak MB |\n|---|---|---|---|---|---|---|`,
);
for (const [format, [name, parse]] of Object.entries(floors)) {
  const path = table(ROWS, format);
  const rounds = [0, 1, 2].map(() => [parse, plan].map((args) => run(args(path))));
  const [floor, ours] = [0, 1].map((i) => rounds.map((round) => round[i]).sort((a, b) => a.seconds - b.seconds)[0]);
  const cpu = (i) => Math.min(...rounds.map((round) => round[i].cpu));
  const figures = [floor.seconds, ours.seconds, ours.seconds / floor.seconds, cpu(1) / cpu(0)].map((value) =>
    value.toFixed(2),
  );
  console.log(`| ${format} | ${name} | ${figures.join(" | ")} | ${ours.megabytes.toFixed(0)} |`);
}
const peak = (rows) => `${run(plan(table(rows))).megabytes.toFixed(0)} MB at ${rows.toLocaleString("en")} rows`;
console.log(`\nPeak memory of \`plan\`: ${peak(Math.ceil(ROWS / 4))}, ${peak(3 * ROWS)}.`);
