import type { OutputFormat } from "./options.js";
import { print, printJson } from "./output.js";

/** Prints a result in the format that was asked for. */
export function report({ format }: { readonly format: OutputFormat }, value: unknown, text: string): void {
  if (format === "json") printJson(value);
  else print(text);
}
