// Replays the corpus's long sessions through each way of keeping a context small.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { namesIn } from "../src/record/work/names.js";
import { setting } from "./measure.js";
import { PLANTED, type Step, sessions } from "./memory/sessions.js";
import { STRATEGIES, textOf } from "./memory/strategies.js";

const LONG = 50_000;
const MOST = setting("SESSIONS", Number.POSITIVE_INFINITY);
const FRAMING = 4;
/** What providers commonly charge for a cached token, as a share of a fresh one. */
const CACHED_PRICE = 0.1;

const counts = new Map<string, number>();
const tokensOf = (text: string) =>
  counts.get(text) ?? counts.set(text, countTokens(text, { disallowedSpecial: new Set() }) + FRAMING).get(text);
const texts = new WeakMap<object, string>();
const read = (message) => texts.get(message) ?? texts.set(message, textOf(message)).get(message);
const holds = (request: string[], wanted: string) => request.findLast((text) => text.includes(wanted)) !== undefined;

/** For each step, the names and the lines to be edited that its calls took from somewhere earlier in the session. */
function needsOf(steps: Step[]): string[][] {
  const earlier: string[] = [];
  return steps.map(({ before, reply, calls }) => {
    earlier.push(...before.map(read));
    const used = calls.flatMap(({ input, removed = "" }) => [
      ...namesIn(JSON.stringify(input).replace(/\\./g, " ")).map(({ text }) => text),
      ...(removed.match(/[^\s"\\][^\n\t"\\]{30,}/) ?? []),
    ]);
    const needs = [...new Set(used)].filter((wanted) => holds(earlier, wanted));
    earlier.push(read(reply));
    return needs;
  });
}

async function replay(steps: Step[], needs: string[][], prepare) {
  const result = { peak: 0, total: 0, cached: 0, recalls: 0, rules: 0 };
  const history = [];
  let previous: string[] = [];
  for (const [i, { before, reply }] of steps.entries()) {
    history.push(...before);
    const request = (await prepare(history)).map(read);
    const differs = request.findIndex((text, at) => text !== previous[at]);
    const sum = (part: string[]) => part.reduce((total, text) => total + tokensOf(text), 0);
    const tokens = sum(request);
    result.peak = Math.max(result.peak, tokens);
    result.total += tokens;
    result.cached += differs < 0 ? tokens : sum(request.slice(0, differs));
    if (needs[i].some((wanted) => !holds(request, wanted))) result.recalls++;
    history.push(reply);
    previous = request;
  }
  return { ...result, rules: PLANTED.filter((rule) => holds(previous, rule)).length };
}

const long: Step[][] = [];
const results = Object.fromEntries(Object.keys(STRATEGIES).map((name) => [name, []]));
for await (const { steps } of sessions(LONG * 2)) {
  if (long.length >= MOST) break;
  counts.clear();
  const size = steps
    .flatMap(({ before, reply }) => [...before, reply])
    .reduce((sum, each) => sum + tokensOf(read(each)), 0);
  if (size <= LONG) continue;
  long.push(steps);
  const needs = needsOf(steps);
  for (const [name, start] of Object.entries(STRATEGIES)) results[name].push(await replay(steps, needs, start()));
}

const all = long.flat();
const percent = (share: number) => `${(share * 100).toFixed(0)}%`;
const total = (name: string, field: string) => results[name].reduce((sum, result) => sum + result[field], 0);
const billed = (name: string) => total(name, "total") - total(name, "cached") * (1 - CACHED_PRICE);
const FULL = "Full history";
console.log(
  `${long.length} sessions of over ${LONG.toLocaleString("en")} tokens, ${all.length.toLocaleString("en")} model calls.\n`,
);
console.log(
  "| Strategy | Peak | Total input, M | Of full history's | Worst session | Sessions over half | Cacheable | Price with a cache | Planted rules kept | Steps forced to recall |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
for (const [name, each] of Object.entries(results)) {
  const shares = each.map((result, i) => result.total / results[FULL][i].total);
  const cells = [
    Math.max(...each.map(({ peak }) => peak)).toLocaleString("en"),
    (total(name, "total") / 1e6).toFixed(1),
    percent(total(name, "total") / total(FULL, "total")),
    percent(Math.max(...shares)),
    shares.filter((share) => share > 0.5).length,
    percent(total(name, "cached") / total(name, "total")),
    percent(billed(name) / billed(FULL)),
    percent(total(name, "rules") / (long.length * PLANTED.length)),
    percent(total(name, "recalls") / all.length),
  ];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
