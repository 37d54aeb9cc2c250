#!/usr/bin/env node
import { answerHost } from "./answer-host.js";
import { loadBundle } from "./load-bundle.js";

/**
 * These commands do not use the cached bundle. They run for long anyway, and `serve` imports the user's own module,
 * which code from V8's cache cannot do.
 */
const SERVERS = ["serve", "mcp"];

const args = process.argv.slice(2);
const [name = "", host] = args;
const asksHelp = args.includes("--help") || args.includes("-h");

if (name === "hook" && host && !asksHelp) {
  await answerHost(host);
} else if (SERVERS.includes(name)) {
  await (await import("./program.js")).run(args);
} else {
  const isCommand = /^[a-z]+$/.test(name) && !asksHelp;
  const { run, keepCode } = loadBundle("command", isCommand ? `command-${name}` : "help");
  await run(args);
  if (process.exitCode !== 2) keepCode();
}
