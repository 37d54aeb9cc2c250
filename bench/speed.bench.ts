// Every feature through each interface that offers it, at a usual size and at ten times that, against a floor.
//   HELDOVER_BENCH_TRANSCRIPTS  a folder of Claude Code sessions, which are joined to make the transcript
//   HELDOVER_BENCH_MB           the usual size of the transcript, and of the table
//   HELDOVER_BENCH_SCALES       which multiples of that size, and of 20 rules, to run
//   HELDOVER_BENCH_ONLY         a pattern that chooses rows, as in "prompt|handoff.*command"
//   HELDOVER_BENCH_CLOCK        "cpu" compares CPU time, for a busy machine. MCP and HTTP are still timed by the clock
import { median, setting } from "./measure.js";
import { FEATURES, FLOORS } from "./speed/features.js";
import { openProject } from "./speed/project.js";

const MEGABYTES = setting("MB", 4);
const SCALES = setting("SCALES", "1,10").split(",").map(Number);
const ONLY = new RegExp(setting("ONLY", ""), "i");
const CLOCK = setting("CLOCK", "ms");
/** A row stops early once it has had its least rounds and this long. */
const ROUNDS = { warming: 3, least: 3, most: 15, ms: 1000 };

/** Subject and floor take turns, after some runs that fill the caches which a user's first runs fill. */
async function race(project, subject, floor) {
  let round = 0;
  while (round < (project === projects[0] ? ROUNDS.warming : 1)) await subject(project, round++);
  const [start, ours, floors] = [performance.now(), [], []];
  while (ours.length < ROUNDS.least || (ours.length < ROUNDS.most && performance.now() - start < ROUNDS.ms)) {
    ours.push(await subject(project, round++));
    floors.push(floor(project));
  }
  const [ms, floorMs] = [ours, floors].map((runs) => median(runs.map((run) => run[CLOCK] ?? run.ms)));
  return [ms.toFixed(ms < 10 ? 1 : 0), floorMs.toFixed(0), (ms / floorMs).toFixed(2)];
}

const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
const projects = [];
try {
  for (const scale of SCALES) projects.push(await openProject({ megabytes: MEGABYTES * scale, ruleCount: 20 * scale }));
  const columns = SCALES.flatMap((scale) => [`${MEGABYTES * scale} MB and ${20 * scale} rules, ms`, "Floor", "Ratio"]);
  row(["Feature", "Interface", "Against", ...columns]);
  row(["---", "---", "---", ...columns.map(() => "--:")]);
  for (const [feature, { floor = "Node's start", ...interfaces }] of Object.entries(FEATURES)) {
    for (const [name, subject] of Object.entries(interfaces).filter(([name]) => ONLY.test(`${feature} ${name}`))) {
      const cells = [];
      for (const project of projects) cells.push(...(await race(project, subject, FLOORS[floor])));
      row([feature, name, floor, ...cells]);
    }
  }
} finally {
  for (const project of projects) await project.close();
}
