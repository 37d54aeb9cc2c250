// Transcripts, tables and rules of any size.
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { draws } from "../../test/draws.js";
import { madeUpSession, transcriptFiles } from "../sessions.js";

export const MB = 1_000_000;
export const SESSION = "6f1c20aa-0000-4000-8000-000000000000";
/** A session that is longer than this would be most of a long input. */
const LONGEST = 5 * MB;

/** Writes whole lines of `pieces` until they end, or the file has its size. */
export function saved(path, pieces, megabytes = Infinity) {
  writeFileSync(path, "");
  for (const piece of pieces) {
    const end = piece.indexOf("\n", megabytes * MB - statSync(path).size);
    appendFileSync(path, end < 0 ? piece : piece.slice(0, end + 1));
    if (end >= 0) break;
  }
  return path;
}

function isJson(line) {
  try {
    return Boolean(JSON.parse(line));
  } catch {
    return false;
  }
}

/** Claude Code sessions in a drawn order, without end: real ones where there are some. */
function* sessions() {
  const { int } = draws();
  const files = transcriptFiles().files.filter((path) => /\.jsonl(?:\.gz)?$/.test(path));
  const usable = [];
  while (files.length > 0) {
    const [path] = files.splice(int(0, files.length - 1), 1);
    const text = (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString();
    if (text.length > LONGEST || !text.includes('"parentUuid"')) continue;
    usable.push(`${text.split("\n").filter(isJson).join("\n")}\n`);
    yield usable.at(-1);
  }
  for (let n = 0; ; n++) yield usable[n % usable.length] ?? madeUpSession(n + 1, 30);
}

/** Those sessions as one. Each has ids of its own, so that no reader passes over it as a repeat. */
export function* oneLongSession() {
  let copy = 0;
  for (const text of sessions()) {
    const mark = (copy++).toString(16).padStart(4, "0");
    yield text
      .replace(/"[\da-f]{4}([\da-f]{4}-[\da-f-]{27}")/g, `"${mark}$1`)
      .replace(/"(toolu|msg|req)_/g, `"$1_${mark}`)
      .replace(/"sessionId":"[^"]*"/g, `"sessionId":"${SESSION}"`);
  }
}

/** CSV of ten columns, the last a noisy sum of the others. Its rows repeat, since making each would take long. */
export function* table() {
  const random = draws();
  const rows = Array.from({ length: 20_000 }, () => {
    const x = Array.from({ length: 9 }, () => 10 * random.uniform() - 5);
    const y = x.reduce((sum, value, j) => sum + value * (j - 3.5), random.normal());
    return `${[...x, y].map((value) => value.toFixed(6))}\n`;
  }).join("");
  yield `${[..."abcdefghiy"]}\n`;
  for (;;) yield rows;
}

const RULES = [
  (i) => `Never run \`npm run deploy-${i}\`.`,
  (i) => `Don't touch anything under services/area${i}/.`,
  (i) => `Never pass \`--unsafe-${i}\` to \`cargo build\`.`,
  (i) => `Do not edit **/*.gen${i}.ts files.`,
];

export const rules = (count) => Array.from({ length: count }, (_, i) => RULES[i % RULES.length](i));
