import { Option } from "commander";

/** `--ledger`, for the commands that need the database itself and cannot work through a server. */
export function databaseOption(): Option {
  return new Option("--ledger <where>", "a file or a postgres:// URL (default: this project's)").env("HELDOVER_LEDGER");
}
