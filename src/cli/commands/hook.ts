import type { Command } from "commander";
import { HOSTS } from "../../hosts/hosts.js";

/** Only `--help` comes this way: main.ts answers a host before the command line's library is loaded. */
export function define(command: Command): void {
  command
    .description("what coding agents call: reads an event on standard input, and always exits 0")
    .argument("<host>", HOSTS.map(({ name }) => name).join(", "));
}
