import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI } from "./cli.js";

/** A Node program that prints its URL when it listens. `log()` is the end of what it has written to stderr. */
export async function listening(args, { home = process.env.HOME, cwd = home } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, HOME: home } });
  const abandon = () => child.kill("SIGKILL");
  process.once("exit", abandon);
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log = (log + text).slice(-100_000)));
  const closed = once(child, "close").finally(() => process.off("exit", abandon));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  if (typeof url !== "string") throw new Error(`The server did not start: ${log}`);
  return {
    url,
    pid: child.pid,
    log: () => log,
    /** Resolves to its exit status. */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

/** The built `heldover serve`, on loopback. */
export const serveProcess = (where, flags = [], options = {}) =>
  listening([CLI, "serve", "--ledger", where, "--port", "0", ...flags], options);
