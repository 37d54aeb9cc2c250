import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { heldover } from "./cli.js";

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

test("the output that the README shows is what its first command prints", async () => {
  const [, shown] = /```markdown\n([\s\S]*?)```/.exec(readFileSync(path("README.md"), "utf8"));
  const { stdout } = await heldover(["handoff", path("examples/session.jsonl")]);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(shown.split("\n")));
});
