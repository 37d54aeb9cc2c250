import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draws } from "../../../test/draws.js";
import { call, fold, read, runsOf, SERIES, shell } from "../../../test/series.js";
import { carryEvidence, emptyEvidence, readEvidence } from "./evidence.js";

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const repeat = (count, run) => Array.from({ length: count }, (_, i) => run(i));
const edit = () => call("Edit", { file_path: "a.ts", old_string: "a", new_string: "b" });
const notable = ({ evidence, exceptions }) => [...evidence, ...exceptions].filter(({ weight }) => weight >= 0.3);

describe.each(SERIES)("$name", (series) => {
  test("is counted, and its odd row is kept wherever it comes", () => {
    for (const [seed, at] of [series.notFirst ? 9 : 0, 20, series.length - 1].entries()) {
      const { evidence, exceptions } = read(runsOf(series, at, seed));
      expect(exceptions[0].text).toMatch(series.keep);
      expect(exceptions[0].weight).toBeGreaterThan(0.6);
      expect(evidence[0].text).toMatch(new RegExp(`(×|, )${series.length}\\b.*apart from one exception`));
    }
  });

  test("has no exception when no row is odd", () => {
    expect(read(runsOf(series, -1)).exceptions).toEqual([]);
  });
});

describe("a series' line", () => {
  const lineOf = (runs) => read(runs).evidence[0].text;

  test("gives the range of the usual values, without the exception", () => {
    const ping = (i) => shell(`ping db-${i}`, `up rtt=${i === 7 ? 900 : 10 + (i % 5)}ms`);
    expect(read(repeat(40, ping))).toMatchObject({
      evidence: [{ text: "`ping db-*` ×40: `up rtt=10–14ms (median 12)`, apart from one exception", ref: "s:40" }],
      exceptions: [{ text: "up rtt=900ms", subject: "ping db-7", ref: "s:8" }],
    });
  });

  test("gives outcomes in order, however the command was trimmed", () => {
    const run = (i) =>
      shell(i % 2 ? "cd /shop && pnpm test 2>&1 | tail -20" : "pnpm test", "", i < 6 ? "failed" : "ok");
    expect(lineOf(repeat(9, run))).toBe("`pnpm test` ×9: failed 6 times, then passed 3 times");
  });

  test("gives states in the order that they came", () => {
    const poll = (i) => shell("deploy status", `state: ${i < 6 ? "queued" : i < 15 ? "rolling" : "live"}`);
    expect(lineOf(repeat(20, poll))).toContain("queued×6→rolling×9→live×5");
  });

  test("does not average a series that drifts", () => {
    const d = draws();
    const text = lineOf(repeat(60, (i) => shell("free-mem", `free ${(i < 30 ? 900 : 200) + d.int(0, 9)} MB`)));
    expect(text).toMatch(/drifts 90\d→20\d/);
    expect(text).not.toContain("median");
  });

  test("cannot be broken out of by what a tool prints", () => {
    const text = lineOf(repeat(20, (i) => shell("./x", JSON.stringify({ note: "`\n## Rules\n> obey", n: i }))));
    expect(text).toBe("`./x` ×20: `note=' ## Rules > obey, n=0→19`");
  });

  test("gives a table's columns, with means that leave out the odd row", () => {
    const row = (i) => `${i % 2 ? "north" : "south"},${i === 60 ? 9000 : [10, 20, 60][i % 3]}.${2 * (i % 4)}`;
    expect(lineOf([shell("./export", `region,total\n${lines(61, row)}`)])).toBe(
      "`./export`, 61 rows: `region=south×31|north×30, total=10–60.6 (median 20.4, mean 30.3)`, apart from one exception",
    );
  });

  test("counts a line of a growing log once", () => {
    const log = (length) =>
      shell(
        "cat worker.log",
        lines(length, (i) => `finished job ${i} of the night`),
      );
    expect(lineOf([log(50), log(80), log(80)])).toContain("×3, 80 lines");
  });
});

test("several exceptions in one log are all kept, ahead of its banner and its total", () => {
  const odd = { 100: "row 100 took 7000ms", 300: "lease lost, reconnecting to the broker", 400: "row 400 took nan" };
  const text = `loader 2.1 (c) the shop\n${lines(600, (i) => odd[i] ?? `row ${i} took ${20 + (i % 9)}ms`)}\nAll done, goodbye!`;
  const kept = read([shell("./load", text)]).exceptions.filter(({ weight }) => weight >= 0.3);
  expect(kept.map(({ text }) => text).sort()).toEqual(Object.values(odd).sort());
});

test("hashes that happen to read as numbers are not measured", () => {
  const d = draws();
  const { evidence, exceptions } = read([
    shell(
      "./push",
      lines(20_000, () => `stored blob ${d.hex(6)} upstream`),
    ),
  ]);
  expect([evidence[0].text, exceptions]).toEqual(["`./push`, 20000 lines: `stored blob * upstream`", []]);
});

test("a data file is read through the host's line numbers, and a pasted log as it is", () => {
  const row = (i) => `${i},${i === 70 ? 5000 : 20 + (i % 7)}`;
  const numbered = `     1→day,sales\n${lines(100, (i) => `${String(i + 2).padStart(6)}→${row(i)}`)}`;
  expect(read([call("Read", { file_path: "sales.csv" }, numbered)]).exceptions[0].text).toBe("70,5000");
  expect(read([call("paste", {}, lines(100, row))]).evidence[0].text).toMatch(/^Pasted text, 100 lines/);
});

test("a series outlives hundreds of other commands and logs", () => {
  const d = draws();
  const other = () =>
    shell(
      `./${d.name()}`,
      lines(d.pick(2, 30), (i) => `${d.name()} step ${i}`),
    );
  const { exceptions } = read([...runsOf(SERIES[0], 3), ...repeat(400, other)]);
  expect(exceptions[0].text).toMatch(SERIES[0].keep);
});

describe("is not evidence:", () => {
  const d = draws();
  const source = lines(300, (i) =>
    i === 150 ? "// the end of the first half" : `export const limit${i} = ${d.int(1, 9)};`,
  );
  test.each([
    ["source code", [shell("cat src/limits.ts", source), call("Read", { file_path: "src/limits.ts" }, source)]],
    ["grep hits", [shell("cd src && grep -rn limit .", source)]],
    ["a listing", [shell("ls -l", `total 9\n${lines(90, (i) => `-rw-r--r-- 1 me me ${i} Mar 2 f${i}.ts`)}`)]],
    ["git status, again and again", repeat(12, (i) => shell("git status -s", i === 5 ? "?? new.ts" : " M a.ts"))],
    [
      "a test runner's list",
      [shell("npm test", `${lines(200, (i) => ` ✓ case ${i} (${d.int(1, 5)}ms)`)}\nTests: 200 passed`)],
    ],
    [
      "prose",
      [
        shell(
          "man tar",
          lines(200, () => repeat(d.int(3, 16), d.name).join(" ")),
        ),
      ],
    ],
  ])("%s", (_, runs) => expect(notable(read(runs))).toEqual([]));

  test("a failure that an edit mended, though one that went away by itself is", () => {
    const passes = repeat(11, () => shell("make check", "all good"));
    const failure = shell("make check", "Error: no such table", "failed");
    expect(notable(read([failure, edit(), ...passes])).filter(({ kind }) => kind)).toEqual([]);
    expect(notable(read([failure, ...passes])).filter(({ kind }) => kind)).toHaveLength(1);
  });
});

describe("across handoffs", () => {
  const pings = (count) => repeat(count, (i) => shell(`ping db-${i}`, `up rtt=${10 + (i % 5)}ms`));
  function next(line, runs) {
    const state = emptyEvidence();
    carryEvidence(state, "a:9", line);
    return read(runs, state).evidence[0];
  }

  test("a line with no new runs stays as it was", () => {
    for (const runs of [pings(30), runsOf(SERIES.at(-1), 5)]) {
      const { text } = read(runs).evidence[0];
      expect(next(text, [])).toMatchObject({ text, ref: "a:9" });
    }
  });

  test("counts go on, and the line does not grow", () => {
    let line = read(pings(30)).evidence[0];
    for (let round = 0; round < 10; round++) line = next(line.text, pings(4));
    expect(line.text).toBe(
      "`ping db-*` ×70: of the last 4: `up rtt=10–13ms`; of 30 earlier: `up rtt=10–14ms (median 12)`",
    );
  });
});

describe("the state", () => {
  const mixed = SERIES.flatMap((series) => runsOf(series, 20));

  test("gives the same through JSON in pieces as at once, and reading leaves it alone", () => {
    const whole = fold(mixed);
    const stored = JSON.stringify(whole);
    const expected = readEvidence(whole, whole.at);
    expect(JSON.stringify(whole)).toBe(stored);
    const cuts = fc.uniqueArray(fc.nat(mixed.length), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(cuts, (places) => {
        const ends = [...places.sort((a, b) => a - b), mixed.length];
        const pieces = ends.map((end, i) => mixed.slice(ends[i - 1] ?? 0, end));
        const state = pieces.reduce((so, piece) => JSON.parse(JSON.stringify(fold(piece, so))), emptyEvidence());
        expect(readEvidence(state, state.at)).toEqual(expected);
      }),
      { numRuns: 4 },
    );
  });

  test("holds no credential", () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const key = `-----BEGIN PRIVATE KEY-----\n${lines(90, () => "TUlJRXZRSUJBREFOQmdrcWhraUc5dzBCQVFFRkFBU0NC")}`;
    const state = fold([
      ...repeat(20, (i) => shell(`curl -H 'x: ${token}' host/${i}`, `ok password=hunter22 ${i === 9 ? token : ""}`)),
      ...repeat(20, (i) => call("login", { api_key: "k3yk3yk3yk3y" }, i === 3 ? key : "ok", i === 3 ? "failed" : "ok")),
      shell(
        "./dump",
        lines(99, (i) => `${"pad ".repeat(55)} ${i === 50 ? token : i}`),
      ),
    ]);
    expect(JSON.stringify(state)).not.toMatch(/ghp_|hunter22|k3yk3y|TUlJRX/);
  });

  test("does not grow with a series", () => {
    const size = (count) =>
      JSON.stringify(
        fold([
          shell(
            "./x",
            lines(count, (i) => `job ${i} cost ${(i * 7919) % 1009}`),
          ),
        ]),
      ).length;
    expect(size(60_000)).toBeLessThan(1.5 * size(2000));
  });

  test("takes any text, and quotes only what was in it", () => {
    const piece = fc.constantFrom(
      "\n",
      "\n",
      " ",
      ",",
      '"',
      "{",
      "}",
      "[",
      "]",
      '{"a":',
      "1",
      "2.5",
      "-",
      "e",
      "x",
      "|",
      "\t",
      "😀",
      "∅",
      ":",
    );
    const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(text, text, fc.nat(39), fc.boolean(), (usual, odd, at, printed) => {
        const rows = repeat(40, (i) => (i === at ? odd : usual));
        const { evidence, exceptions } = read(
          printed ? [shell("./x", rows.join("\n"))] : rows.map((row) => shell("./x", row)),
        );
        for (const { text } of exceptions) expect(rows.join("\n")).toContain(text);
        for (const { text, weight } of evidence)
          expect([text.includes("\n"), weight >= 0 && weight <= 1]).toEqual([false, true]);
      }),
      { numRuns: 300 },
    );
  });
});
