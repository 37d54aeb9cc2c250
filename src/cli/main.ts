#!/usr/bin/env node
import { loadBundle } from "./load-bundle.js";

/** These run for long, and `serve` imports the user's own module, which code from a cache cannot do. */
const SERVERS = ["serve", "mcp"];

const args = process.argv.slice(2);
const [name = "", host] = args;
const asksHelp = args.includes("--help") || args.includes("-h");

if (name === "hook" && host && !asksHelp) {
  // A host waits for the hook before every tool call, so the rest is loaded only if the ledger is needed.
  const hook = loadBundle("hook");
  let rest: ReturnType<typeof loadBundle<"hook-with-ledger">> | undefined;
  const answered = await hook.hookProcess(host, async () => (rest ??= loadBundle("hook-with-ledger")));
  // Only functions that have run are compiled, so the hook's own code is worth keeping from a run which judged a call.
  if (answered === "call") hook.keepCode();
  rest?.keepCode();
  // Hosts read any other status as a fault or a denial. Exiting also ends whatever ran past its time limit.
  process.exit(0);
} else if (SERVERS.includes(name)) {
  await (await import("./program.js")).run(args);
} else {
  const isCommand = /^[a-z]+$/.test(name) && !asksHelp;
  const { run, keepCode } = loadBundle("command", isCommand ? `command-${name}` : "help");
  await run(args);
  if (process.exitCode !== 2) keepCode();
}
