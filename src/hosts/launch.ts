import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { HeldoverError } from "../error.js";
import { findProgram } from "./find-program.js";
import type { Host } from "./host.js";

/** Linux takes 128 KiB in one argument, and Windows 32,767 characters in all. */
export const MAX_MESSAGE_BYTES = process.platform === "win32" ? 24_000 : 100_000;

export function programOf(host: Host): string {
  const program = findProgram(host.program);
  const instead = "`heldover handoff` prints the handoff, to paste in yourself.";
  if (!program) throw new HeldoverError("no-program", `${host.title} (\`${host.program}\`) is not on PATH. ${instead}`);
  if (program.endsWith(".cmd"))
    throw new HeldoverError(
      "no-program",
      `${program} runs only through a shell, which would rewrite the handoff. ${instead}`,
    );
  return program;
}

export interface Launch {
  readonly message: string;
  /** The user's own arguments for the host. */
  readonly extra: readonly string[];
  /** For the host's hooks, which inherit them. */
  readonly variables?: Readonly<Record<string, string>> | undefined;
}

/**
 * Starts a host on a first message, and gives its exit status. In a terminal it stays interactive; elsewhere it answers
 * and ends. The message is one argument or standard input, and no shell sees it.
 */
export async function launch(host: Host, program: string, { message, extra, variables }: Launch): Promise<number> {
  const terminal = process.stdin.isTTY && process.stdout.isTTY;
  const flags = terminal ? ((variables && host.passesVariables) ?? []) : host.headless;
  const own = [...flags.filter((arg) => !extra.includes(arg)), ...(terminal ? host.interactive(message) : [])];
  const child = spawn(program, [...own, ...extra], {
    env: { ...process.env, ...variables },
    stdio: [terminal ? "inherit" : "pipe", "inherit", "inherit"],
  });
  child.stdin?.on("error", () => {}).end(message);
  // The terminal sends Ctrl-C to the host too, where it only interrupts a turn.
  process.on("SIGINT", () => terminal || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return status ?? 128 + constants.signals[signal];
}
