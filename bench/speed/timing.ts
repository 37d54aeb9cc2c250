// Times a process or a call. A process also reports its CPU time and its peak memory.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CLI } from "../../test/cli.js";

export const script = (name) => join(import.meta.dirname, name);

/** Runs Node in an emptied environment. `fine` lists the exit statuses that are no failure. */
export function node(args, { cwd = process.env.HOME, input = "", env = {}, fine = [0] } = {}) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["-r", script("meter.cjs"), ...args], {
    cwd,
    input,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const ms = performance.now() - start;
  const [, stdout, stderr, usage] = output;
  if (!fine.includes(status)) throw new Error(`node ${args.join(" ")} ended with status ${status}: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { ms, cpu: (userCPUTime + systemCPUTime) / 1000, peak: (maxRSS * 1024) / 1e6, stdout };
}

export const command = (args, options) => node([CLI, ...args], options);

/** A script that does nothing but JSON-parse each line of a file. */
export const parseLines = (path) => node([script("parse-lines.mjs"), path]);

export async function call(work) {
  const start = performance.now();
  await work();
  return { ms: performance.now() - start };
}

/** A call whose work is all done in this process, so that its CPU time is known. */
export async function libraryCall(work) {
  const before = process.cpuUsage();
  const { ms } = await call(work);
  const { user, system } = process.cpuUsage(before);
  return { ms, cpu: (user + system) / 1000 };
}
