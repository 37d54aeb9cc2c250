import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { heldover } from "../../test/cli.js";
import { program } from "./program.js";

test("an unknown flag is bad usage, and is named", async () => {
  const { status, stdout, stderr } = await heldover(["--frobnicate"]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("heldover: unknown option '--frobnicate'");
});

test("a usage error points at the help of the command that was meant", async () => {
  expect((await heldover(["rules", "add", "--json"])).stderr).toContain("See `heldover rules add --help`.");
});

test("every file in commands/ is a command, and every command says what it does", async () => {
  const { commands } = await program();
  const files = readdirSync(new URL("commands", import.meta.url)).filter((name) => !name.endsWith(".test.ts"));
  expect(commands.map((command) => `${command.name()}.ts`).sort()).toEqual(files.sort());
  const all = commands.flatMap((command) => [command, ...command.commands]);
  expect(all.filter((command) => !command.description()).map((command) => command.name())).toEqual([]);
});
