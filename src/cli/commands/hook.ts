import type { Command } from "commander";
import { HOST_NAMES } from "../../hosts/hosts.js";

/** Only a call for help comes this way: main.ts answers a host before the command line's library is loaded. */
export function define(command: Command): void {
  command
    .description("what coding agents call: reads an event on standard input, and always exits 0")
    .argument("[host]", HOST_NAMES)
    .action(() => command.outputHelp({ error: true }));
}
