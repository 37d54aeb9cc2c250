import { spawnSync } from "node:child_process";
import { CLI } from "../test/cli.js";

/** Runs Node as a host runs a hook, with the payload on a pipe, and gives the milliseconds and the output. */
export function timed(args: readonly string[], payload: object): { ms: number; stdout: string } {
  const start = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, { input: JSON.stringify(payload), encoding: "utf8" });
  if (status !== 0) throw new Error(`node ${args.join(" ")} ended with status ${status}`);
  return { ms: performance.now() - start, stdout };
}

export const hook = (payload: object) => timed([CLI, "hook", "claude-code"], payload);
