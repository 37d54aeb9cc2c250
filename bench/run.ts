// Runs every `*.bench.ts` here, each in its own process with a scratch HOME. Arguments choose some by name.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";

const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.ts"))
  .map((file) => file.slice(0, -".bench.ts".length));
const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(" or ")}. There are: ${all.join(", ")}.`);
  process.exit(2);
}

const settings = Object.entries(process.env).filter(([name]) => /^HELDOVER_(?:BENCH|TEST)_/.test(name));
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`\n## ${name}\n`);
  const home = mkdtempSync(join(tmpdir(), "heldover-bench-"));
  const { status } = spawnSync(process.execPath, ["--import", "tsx", join(import.meta.dirname, `${name}.bench.ts`)], {
    stdio: "inherit",
    env: { PATH: process.env.PATH, HOME: home, ...Object.fromEntries(settings) },
  });
  rmSync(home, { recursive: true, force: true });
  if (status === 0) continue;
  console.error(`The benchmark ${name} failed.`);
  process.exitCode = 1;
}
