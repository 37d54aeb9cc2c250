// Made-up series for the evidence bucket. `row(i, d, odd)` gives one result or line; `keep` is what only the odd one has.
import { emptyEvidence, foldRun, readEvidence } from "../src/record/evidence/evidence.js";
import { actionOf } from "../src/transcript/action.js";
import { draws } from "./draws.js";

const json = JSON.stringify;
const clock = (i) => new Date(Date.UTC(2026, 2, 2, 9, 0, i * 7)).toISOString();

/** One call for each row. */
const REPEATED = {
  "a slow reply among quick ones": {
    command: () => "redis-cli --latency-check",
    row: (_, d, odd) => `PONG in ${odd ? "812.40" : d.normal(3, 0.4).toFixed(2)} ms`,
    keep: "812.40",
  },
  "a bare number that drops to nothing": {
    command: () => "psql -tAc 'select count(*) from jobs'",
    row: (_, d, odd) => `  ${odd ? 0 : d.int(300, 900)}\n`,
    keep: /^0$/,
  },
  "a one-word answer": {
    command: (i) => `systemctl is-active worker@${i}`,
    row: (_, __, odd) => (odd ? "activating" : "active"),
    keep: "activating",
  },
  "another unit": {
    command: (_, d) => `./weigh --parcel ${d.uuid()}`,
    row: (_, d, odd) => `parcel weighs ${d.int(2, 90)}${odd ? "lb" : "kg"} at dock ${d.pick("A", "B", "C")}`,
    keep: /\dlb/,
  },
  "another version on hosts with names": {
    command: (_, d) => `ssh ${d.name()} agent --version`,
    row: (_, __, odd) => `agent v${odd ? "3.8.14" : "4.2.0"} (linux/amd64)`,
    keep: "3.8.14",
  },
  "another status code": {
    command: (i) => `curl -s -o /dev/null -w '%{http_code} %{time_total}' https://shop.test/p/${i}`,
    row: (_, d, odd) => `${odd ? 206 : d.pick(200, 200, 304)} ${(0.1 + d.uniform() / 10).toFixed(3)}`,
    keep: "206",
  },
  "a missing field in indented JSON": {
    command: (i) => `depot shipment show S-${i}`,
    row: (i, d, odd) =>
      json({ id: `S-${i}`, carrier: d.pick("dhl", "ups"), ...(odd ? {} : { eta: clock(i) }) }, null, 2),
    keep: /^(?![\s\S]*eta)/,
  },
  "a nested flag in a wide object": {
    tool: "get_account",
    row: (i, d, odd) =>
      json({
        ...Object.fromEntries(Array.from({ length: 30 }, (_, k) => [`setting_${k}`, "the default"])),
        id: d.uuid(),
        opened: clock(i),
        checks: { identity: "passed", sanctions: odd ? "review" : "clear" },
      }),
    keep: '"sanctions":"review"',
  },
  "a null among ids": {
    tool: "mcp__crm__lookup",
    row: (_, d, odd) => json({ name: d.name(), owner: odd ? null : `usr_${d.hex(10)}`, seats: d.int(1, 40) }),
    keep: '"owner":null',
  },
  "a negative amount": {
    tool: "get_invoice",
    row: (i, d, odd) =>
      json({ invoice: i, amount: odd ? -310.5 : d.int(2000, 50000) / 100, paid: d.pick(true, false) }),
    keep: "-310.5",
  },
  "a sentence in place of JSON": {
    tool: "stock_level",
    row: (_, d, odd) => (odd ? "This item was merged into another." : json({ sku: d.hex(8), left: d.int(0, 99) })),
    keep: "merged into another",
  },
  "one more line in a report": {
    command: () => "./backup.sh --verify",
    row: (_, d, odd) =>
      `Scanning volumes\nCopied ${d.int(900, 999)} files\n${odd ? "Skipped /srv/keys (in use)\n" : ""}Done in ${d.int(20, 40)}s`,
    keep: "/srv/keys",
  },
  "the one failing run, with a long trace": {
    command: () => "go test ./queue -race -count=1",
    failsWhenOdd: true,
    row: (_, d, odd) =>
      odd
        ? `${Array.from({ length: 200 }, (_, k) => `${d.name()} ${"calls ".repeat(k % 9)}${d.name()}`).join("\n")}\n--- FAIL: TestDrainOrder (0.31s)\nFAIL`
        : `ok  \tshop/queue\t${d.normal(1.2, 0.05).toFixed(3)}s`,
    keep: "TestDrainOrder",
  },
  "one pod in a small table": {
    command: () => "kubectl get pods -n pay",
    row: (i, _, odd) =>
      `NAME      READY   STATUS    AGE\napi-0     1/1     Running   ${i}m\napi-1     1/1     ${odd ? "Evicted" : "Running"}   ${i}m`,
    keep: "Evicted",
  },
  "a sensor file read again and again": {
    command: () => "cat /sys/class/thermal/thermal_zone0/temp",
    row: (_, d, odd) => String(odd ? 97000 : d.int(44, 52) * 1000),
    keep: "97000",
  },
  "a file that is watched": {
    command: () => "cat run/status.json",
    row: (_, d, odd) => json({ workers: 8, lag: d.int(1, 5), ...(odd ? { paused: true } : {}) }),
    keep: "paused",
  },
  "a score out of a hundred": {
    command: (i) => `./grade essay-${i}`,
    row: (_, d, odd) => `graded ${odd ? 3 : d.int(70, 90)}/100`,
    keep: " 3/100",
  },
  "minutes among seconds": {
    command: () => "time make site",
    row: (_, d, odd) => `real\t${odd ? 14 : 0}m${d.int(20, 30)}.${d.int(100, 999)}s`,
    keep: "14m",
  },
  "a Python dict": {
    command: (i) => `python score.py --fold ${i}`,
    row: (i, d, odd) => `{'fold': ${i}, 'auc': ${(odd ? 0.5 : d.normal(0.91, 0.01)).toFixed(4)}, 'model': 'gbm'}`,
    keep: "0.5000",
  },
};

/** One call that prints every row. */
const PRINTED = {
  "a spike on a falling curve": {
    row: (i, d, odd) =>
      `step ${i} | loss ${(3 / (1 + i / 40) + d.normal(0, 0.004) + (odd ? 0.9 : 0)).toFixed(3)}${odd ? "1" : "0"}`,
    keep: /loss \S+1$/,
    notFirst: true,
  },
  infinity: {
    row: (i, d, odd) => `iter=${i} grad_norm=${odd ? "inf" : d.normal(2, 0.2).toFixed(3)} lr=3e-4`,
    keep: "grad_norm=inf",
  },
  "an access log with one other method": {
    row: (i, d, odd) =>
      `10.0.${d.int(0, 9)}.${d.int(1, 250)} - - [02/Mar/2026:09:${10 + (i % 50)}:00 +0000] "${odd ? "DELETE" : "GET"} /items/${d.int(1, 9999)} HTTP/1.1" 200 ${d.int(500, 900)}`,
    keep: "DELETE",
  },
  "a new line among several kinds": {
    row: (i, d, odd) =>
      `${clock(i)} INFO ${odd ? "replica promoted to primary by operator request" : d.pick(`cache hit key=${d.hex(8)}`, `flushed ${d.int(1, 50)} pages to disk`, `client ${d.name()} connected`)}`,
    keep: "replica promoted",
  },
  "a long tail and a true outlier": {
    row: (i, d, odd) => `query ${i} took ${odd ? 4800000 : Math.round(Math.exp(d.normal(4, 0.8)))}us`,
    keep: "4800000",
  },
  "lines with no numbers": {
    row: (_, d, odd) => `mailbox ${d.name()} migrated as ${odd ? "readonly" : "active"}`,
    keep: "readonly",
  },
  "one skip in a test runner's list": {
    row: (i, d, odd) => `${odd ? "SKIP" : "PASS"} case_${i} (${d.int(1, 9)} ms)`,
    keep: "SKIP",
  },
  "a log in Chinese": {
    row: (i, d, odd) => (odd ? "证书将在两天后到期" : `订单 ${i} 已处理，耗时 ${d.int(10, 30)} 毫秒`),
    keep: "证书",
  },
  "JSON Lines with an extra field": {
    row: (i, d, odd) => json({ at: clock(i), level: "info", ms: d.int(5, 9), ...(odd ? { fallback: "eu-2" } : {}) }),
    keep: "fallback",
  },
  "JSON Lines with a bare NaN": {
    row: (i, d, odd) => `{"step": ${i}, "reward": ${odd ? "NaN" : d.normal().toFixed(3)}}`,
    keep: "NaN",
  },
  "a CSV with quoted cells and one empty": {
    wrap: (rows) => `id,customer,city,total\n${rows.join("\n")}\n`,
    row: (i, d, odd) =>
      `${i},"${d.name()}, ${d.name()}",${d.pick("Oslo", "New York", "Rio de Janeiro")},${odd ? "" : d.int(10, 99)}`,
    keep: /,$/,
  },
  "a database's table": {
    wrap: (rows) => ` id | region | balance\n----+--------+--------\n${rows.join("\n")}\n`,
    row: (i, d, odd) => ` ${i} | ${odd ? "test" : d.pick("north", "south", "east")} | ${d.int(100, 999)}.00`,
    keep: "test",
  },
  "a list inside a JSON document": {
    wrap: (rows) => `{"page": 1, "items": [${rows.join(", ")}]}`,
    row: (i, d, odd) => json({ id: i, price: odd ? 129900 : d.int(900, 1500), tags: ["a", "b"] }),
    keep: "129900",
  },
  "thousands separators and colours": {
    row: (i, d, odd) =>
      `\u001b[32mshard ${i}\u001b[0m holds ${(odd ? 12 : d.int(48000, 52000)).toLocaleString("en")} documents`,
    keep: "holds 12 ",
  },
  "a small step on a large offset": {
    row: (_, d, odd) => `clock offset ${1700000000000 + (odd ? 900 : d.int(0, 20))} ns`,
    keep: "1700000000900",
  },
};

export const SERIES = [
  ...Object.entries(REPEATED).map(([name, series]) => ({ name, length: 45, ...series })),
  ...Object.entries(PRINTED).map(([name, series]) => ({ name, length: 240, printed: true, ...series })),
];

export function shell(command, text = "", outcome = "ok") {
  return call("Bash", { command }, text, outcome);
}

export function call(tool, input, text = "", outcome = "ok") {
  return { tool, input, action: actionOf(tool, input), text, outcome };
}

/** The runs of one of `SERIES`, with the odd row at `oddAt`, or with none. */
export function runsOf(series, oddAt, seed = 1) {
  const d = draws(seed);
  const rows = Array.from({ length: series.length }, (_, i) => series.row(i, d, i === oddAt));
  if (series.printed) return [shell("./report", series.wrap?.(rows) ?? rows.join("\n"))];
  return rows.map((text, i) =>
    series.tool
      ? call(series.tool, { id: i }, text)
      : shell(series.command(i, d), text, series.failsWhenOdd && i === oddAt ? "failed" : "ok"),
  );
}

export function fold(runs, state = emptyEvidence()) {
  for (const run of runs) foldRun(state, { ...run, ref: `s:${state.at + 1}`, at: state.at + 1 });
  return state;
}

export function read(runs, state = emptyEvidence()) {
  return readEvidence(fold(runs, state), state.at);
}
