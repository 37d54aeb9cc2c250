import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CORPUS } from "../../test/needs.js";
import { createHandoff } from "./create-handoff.js";

describe("real transcripts", { tags: "corpus" }, () => {
  const folder = join(CORPUS, "transcripts");

  test("each gives a handoff within budget that says why work stopped and what comes next", async () => {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && entry.name !== "manifest.tsv",
    );
    expect(files.length).toBeGreaterThan(100);
    for (const { parentPath, name } of files) {
      const { text, tokens } = await createHandoff(join(parentPath, name));
      expect(text, name).toMatch(/^## Stopped\n.+[\s\S]*^## Next\n.+/m);
      expect(tokens, name).toBeLessThanOrEqual(2000);
    }
  });

  test.each([
    ["claude-code/entire-cli-2026-01-27-685499d4.jsonl", "make sure it's in Project: Troy"],
    ["claude-code/entire-cli-2026-02-03-e73f7121.jsonl", "please use the british spelling"],
    ["pi/pi-mono-before-compaction.jsonl", "those event lsiteners should still be there"],
  ])("the rule that the vendor's summary lost in %s is kept", async (file, words) => {
    expect((await createHandoff(join(folder, file))).text).toContain(words);
  });
});
