// What the speed and retention benchmarks read: real transcripts where there are some, and made-up ones otherwise.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { draws } from "../test/draws.js";
import { CORPUS } from "../test/needs.js";
import { session } from "../test/session.js";
import { setting } from "./measure.js";

/** The files under HELDOVER_BENCH_TRANSCRIPTS, or else under the corpus. None if there is neither. */
export function transcriptFiles() {
  const folder = setting("TRANSCRIPTS") ?? join(CORPUS, "transcripts");
  if (!setting("TRANSCRIPTS") && !existsSync(folder)) return { folder, files: [] };
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return { folder, files: paths.filter((path) => statSync(path).isFile()).sort() };
}

const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A made-up Claude Code session: for each request the agent reads, edits and tests a few of the same files. */
export function madeUpSession(seed, requests) {
  const { int, pick, name, uuid } = draws(seed);
  const words = Array.from({ length: 300 }, name);
  const word = () => pick(...words);
  const symbol = () => word() + capital(word());
  const modules = Array.from({ length: 30 }, () => ({ path: `src/${word()}/${word()}.ts`, symbol: symbol() }));
  const line = () =>
    pick(
      () => `  const ${word()} = await ${symbol()}(${word()}, ${int(0, 99)});`,
      () => `  if (!${word()}.${word()}) return ${word()};`,
      () => `export function ${symbol()}(${word()}: ${capital(word())}) {`,
      () => `  // ${word()} ${word()} ${word()} ${word()}`,
    )();
  const code = (lines) => Array.from({ length: lines }, line).join("\n");
  const made = session({ id: uuid() });
  for (let request = 0; request < requests; request++) {
    const working = Array.from({ length: 3 }, () => modules[(Math.floor(request / 3) + int(0, 3)) % modules.length]);
    made.user(
      pick(
        `the ${word()} page is slow when there are many ${word()}s, can you find out why?`,
        `now add a ${word()} option to ${working[0].symbol}`,
        `that broke the ${word()} view, it shows ${int(2, 90)} rows where there were ${int(2, 90)}`,
      ),
    );
    for (const module of working) {
      made.agent(`The ${word()} comes from ${module.symbol}, so I will change that first.`);
      made.read(module.path, `export function ${module.symbol}() {\n${code(int(40, 300))}`);
      made.edit(module.path, { from: code(3), to: `${module.symbol}();\n${code(5)}` });
      const failing = int(0, 3) === 0;
      const output = failing ? `FAIL ${module.path}\nexpected ${int(0, 9)} to be 10` : `${int(80, 120)} passed`;
      made.run("npm test", { output, exit: failing ? 1 : 0 });
    }
    made.agent(`Done. ${working[0].symbol} now handles the ${word()} case.`);
  }
  return made.jsonl();
}
