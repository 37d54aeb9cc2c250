import { InvalidArgumentError, Option } from "commander";

export type OutputFormat = "text" | "json";

export function formatOption(): Option {
  return new Option("--format <format>", "how to print the result").choices(["text", "json"]).default("text");
}

export function fromOption(): Option {
  return new Option("--from <format>", "the transcript's format, when its content does not tell");
}

export function ledgerOption(): Option {
  return new Option("--ledger <where>", "a file, a postgres:// URL or a server's URL (default: this project's)").env(
    "HELDOVER_LEDGER",
  );
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0, such as 2000.");
  return Number(value);
}
