#!/usr/bin/env node
import { loadHook } from "./load-hook.js";

/** Loads the library's part of the command. Node 22 and later can keep its compiled code between runs. */
function load<Module>(module: () => Promise<Module>): Promise<Module> {
  (process.getBuiltinModule("node:module") as { enableCompileCache?(): unknown }).enableCompileCache?.();
  return module();
}

const args = process.argv.slice(2);
// A host waits for the hook before every tool call, so it loads nothing that the other commands need.
if (args[0] === "hook" && args[1] && !args.includes("--help") && !args.includes("-h")) {
  const { hookProcess, keepCode } = loadHook();
  const answered = await hookProcess(args[1], () => load(() => import("../hosts/hook/with-ledger.js")));
  // Only functions that have run are compiled, so the code worth keeping is that of a run which judged a call.
  if (answered === "call") keepCode();
  // Hosts read any other status as a fault or a denial. Exiting also ends whatever ran past its time limit.
  process.exit(0);
} else {
  const { run } = await load(() => import("./program.js"));
  await run(args);
}
