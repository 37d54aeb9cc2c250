// Installs the pinned coding agents that the end-to-end tests run: `node test/hosts/install.mjs [NAME...]`.
// They go outside the repository, each in a folder of its own, and none of their install scripts is run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PINNED = JSON.parse(readFileSync(new URL("programs.json", import.meta.url), "utf8"));
const ROOT = process.env.HELDOVER_TEST_HOSTS ?? join(tmpdir(), "heldover-test-hosts");
const NEWER_NODE = join(ROOT, "node-24");

export const folderOf = (name) => join(ROOT, `${name}-${PINNED[name].version}`);
const stampOf = (name) => join(folderOf(name), "installed");

/** This Node where it is new enough for the program, else the one from conda-forge. */
export function nodeFor(name) {
  const [major] = process.versions.node.split(".").map(Number);
  return major >= (PINNED[name].node ?? 0) ? process.execPath : join(NEWER_NODE, "bin", "node");
}

export const isInstalled = (name) => existsSync(stampOf(name)) && existsSync(nodeFor(name));

function install(name) {
  if (!(name in PINNED)) throw new Error(`No program is named ${name}. There are: ${Object.keys(PINNED).join(", ")}.`);
  if (isInstalled(name)) return;
  const run = (program, args) => execFileSync(program, args, { cwd: folderOf(name), stdio: "inherit" });
  mkdirSync(folderOf(name), { recursive: true });
  const dependencies = { [PINNED[name].package]: PINNED[name].version };
  writeFileSync(join(folderOf(name), "package.json"), JSON.stringify({ private: true, dependencies }));
  run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
  if (!existsSync(nodeFor(name)))
    run("micromamba", ["create", "-qy", "-p", NEWER_NODE, "-c", "conda-forge", "nodejs=24"]);
  writeFileSync(stampOf(name), "");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const named = process.argv.slice(2);
  for (const name of named.length > 0 ? named : Object.keys(PINNED)) install(name);
}
