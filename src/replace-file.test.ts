import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../test/cli.js";

test("a write that the disk cuts short fails, and leaves the old file whole", () => {
  const folder = scratch();
  const path = join(folder, "settings.json");
  writeFileSync(path, "old");
  const script = `import { replaceFile } from "./src/replace-file.ts"; replaceFile(process.argv[1], "x".repeat(3e6));`;
  const node = [process.execPath, "--import", "tsx", "--input-type=module", "-e", script, path];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 2000; exec "$@"', "sh", ...node], { encoding: "utf8" });
  expect(stderr).toContain("EFBIG");
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["settings.json"], "old"]);
});
