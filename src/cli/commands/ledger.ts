import type { Command } from "commander";
import { defineApproving } from "../ledger/approval-commands.js";
import { defineChanging } from "../ledger/changing.js";
import { defineReading } from "../ledger/read-commands.js";
import { defineKeeping } from "../ledger/upkeep-commands.js";

export function define(command: Command): void {
  command.description("see and change what is authoritative");
  defineReading(command);
  defineChanging(command);
  defineApproving(command);
  defineKeeping(command);
}
