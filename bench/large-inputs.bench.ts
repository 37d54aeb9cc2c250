// `heldover handoff` on inputs far past the usual: against parsing their lines, and against a fifth of the same input.
//   HELDOVER_BENCH_TRANSCRIPTS  a folder of Claude Code sessions, which are joined to make the long ones
//   HELDOVER_BENCH_GIGABYTE     1 adds 1 GB
import { join } from "node:path";
import { draws } from "../test/draws.js";
import { session } from "../test/session.js";
import { setting } from "./measure.js";
import { MB, oneLongSession, SESSION, saved, table } from "./speed/inputs.js";
import { command, parseLines } from "./speed/timing.js";

const file = (name, pieces, megabytes) => saved(join(process.env.HOME, name), pieces, megabytes);
const handoff = (path) => command(["handoff", path]);

/** The least time of two interleaved runs of each, and the most memory. */
function report(what, subject, other) {
  const rounds = [0, 1].map(() => [subject(), other()]);
  const least = (side, field) => Math.min(...rounds.map((round) => round[side][field]));
  const ratios = ["ms", "cpu"].map((field) => (least(0, field) / least(1, field)).toFixed(2));
  const peak = Math.max(...rounds.map(([ours]) => ours.peak));
  console.log(
    `| ${[what, least(0, "ms").toFixed(0), least(1, "ms").toFixed(0), ...ratios, peak.toFixed(0)].join(" | ")} |`,
  );
}

const heading = (against) =>
  console.log(`\n| Input | ms | ${against}, ms | Ratio | Ratio of CPU time | Peak MB |\n${"|---".repeat(6)}|`);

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
    const calls = session({ id: `${hex(8)}${SESSION.slice(8)}` });
    for (let size = 0; size < piece.length; ) {
      const output = distinctLines(int(10, 300));
      calls.run(`./${word()} ${word()}`, { output });
      size += output.length;
    }
    yield piece +
      calls
        .jsonl()
        .replace(/"sessionId":"[^"]*"/g, `"sessionId":"${SESSION}"`)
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

heading("Parsing the lines");
const LONG = {
  "100 MB of sessions": file("long.jsonl", oneLongSession(), 100),
  "100 MB, half of it distinct output": file("distinct.jsonl", halfDistinct(oneLongSession()), 100),
};
for (const [what, path] of Object.entries(LONG))
  report(
    what,
    () => handoff(path),
    () => parseLines(path),
  );

heading("A fifth");
for (const [what, make] of Object.entries(AWKWARD)) {
  const [whole, fifth] = [1, 0.2].map((share) => file(`awkward-${share}.jsonl`, [make(share).jsonl()]));
  report(
    what,
    () => handoff(whole),
    () => handoff(fifth),
  );
}

const [whole, fifth] = [250, 50].map((megabytes) => [
  "plan",
  file(`${megabytes}.csv`, table(), megabytes),
  "--target",
  "y",
]);
report(
  "`plan` on 250 MB of CSV",
  () => command(whole),
  () => command(fifth),
);

if (setting("GIGABYTE")) {
  heading("100 MB");
  const gigabyte = file("gigabyte.jsonl", oneLongSession(), 1000);
  report(
    "1 GB of sessions",
    () => handoff(gigabyte),
    () => handoff(LONG["100 MB of sessions"]),
  );
}
