import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CORPUS } from "../../test/needs.js";
import { read } from "../../test/transcripts.js";
import { FORMATS } from "./format-table.js";
import { readTranscript } from "./read-transcript.js";

const ONE_PER_QUESTION = "one reply answers several questions, and each answer is a turn";
const TAKEN_BACK = "a queued message was taken back: it is read, and then withdrawn by a rewind";
const ANSWERS = "the manifest leaves out answers to the agent's questions";
const HARNESS = "a program sent the task, and nothing in the file says so";

/** Where our count of human turns is above the manifest's: by how many, and why. */
const MORE_TURNS = {
  "claude-code/StarCar-2026-07-22-d29f176f.jsonl": [5, ONE_PER_QUESTION],
  "claude-code/auth-go-2026-05-25-5a2f60a8.jsonl": [1, ONE_PER_QUESTION],
  "claude-code/entire-cli-2026-02-06-d499989d.jsonl": [1, TAKEN_BACK],
  "claude-code/entire-cli-2026-02-08-2b306973.jsonl": [2, TAKEN_BACK],
  "claude-code/episodic-memory-short.jsonl": [1, HARNESS],
  "copilot-cli/StarCar-2026-07-24-62a857fc.jsonl": [3, ANSWERS],
  "copilot-cli/gatomia-vscode-2026-05-04-c5014b35.jsonl": [1, ANSWERS],
  "atif/openhands_hello-world.trajectory.json": [1, HARNESS],
  "atif/terminus_2_hello-world-context-summarization-linear-history.trajectory.json": [1, HARNESS],
  "atif/terminus_2_hello-world-context-summarization-linear-history.trajectory.cont-1.json": [1, HARNESS],
  "swe-agent/mini-github_issue.traj.json": [1, HARNESS],
  "swe-agent/pydicom-1458.traj": [1, HARNESS],
};

const humanTurns = (events) => events.filter((event) => event.kind === "message" && event.author === "human").length;

describe("the corpus", { tags: "corpus" }, () => {
  test("every transcript reads, with the manifest's human turns and compactions", async () => {
    const [, ...rows] = readFileSync(join(CORPUS, "transcripts/manifest.tsv"), "utf8").trim().split("\n");
    expect(rows.length).toBeGreaterThan(100);
    for (const [path, , , , , , , turns, compactions] of rows.map((row) => row.split("\t"))) {
      const { events, warnings } = await read(join(CORPUS, "transcripts", path));
      const [more = 0, why = ""] = MORE_TURNS[path] ?? [];
      expect(warnings, path).toEqual([]);
      expect(new Set(events.map((event) => event.ref)).size, path).toBe(events.length);
      expect(events.filter((event) => event.kind === "compaction").length, path).toBe(Number(compactions));
      if (turns !== "NA") expect(humanTurns(events), `${path} ${why}`).toBe(Number(turns) + more);
    }
  }, 60_000);

  test("each transcript is read as its own format, and refused by every other reader", async () => {
    const [, ...rows] = readFileSync(join(CORPUS, "transcripts/manifest.tsv"), "utf8").trim().split("\n");
    for (const [path] of rows.map((row) => row.split("\t"))) {
      const accepted = [];
      for (const { name } of FORMATS) {
        const batches = readTranscript(join(CORPUS, "transcripts", path), { from: name })[Symbol.asyncIterator]();
        if (await batches.next().catch(() => false)) accepted.push(name);
        await batches.return();
      }
      const own = path.split("/")[0].replace("openai-chat", "messages");
      expect(accepted, path).toEqual([path.startsWith("swe-agent/mini") ? "mini-swe-agent" : own]);
    }
  }, 120_000);

  test("every exported message array reads", async () => {
    for (const name of readdirSync(join(CORPUS, "swe-together"))) {
      const { events, warnings } = await read(join(CORPUS, "swe-together", name));
      expect(warnings, name).toEqual([]);
      expect(
        events.some((event) => event.author === "human" || event.kind === "plan"),
        name,
      ).toBe(true);
    }
  }, 60_000);

  test.each([
    "claude-code/entire-cli-2026-02-08-2b306973.jsonl",
    "claude-code/entire-graph-2026-07-22-e68abed6.jsonl",
    "codex/entire-graph-2026-07-20-1807f852.jsonl",
    "copilot-cli/StarCar-2026-07-24-62a857fc.jsonl",
    "pi/pi-mono-before-compaction.jsonl",
  ])("%s reads the same in pieces, through a small cursor", async (path) => {
    const bytes = readFileSync(join(CORPUS, "transcripts", path));
    const events = [];
    let cursor: unknown;
    for (let end = 0; end < bytes.length + 30_011; end += 30_011) {
      const piece = await read(bytes.subarray(0, end), { cursor, growing: true });
      events.push(...piece.events);
      cursor = piece.cursor;
      expect(JSON.stringify(cursor).length).toBeLessThan(16_000);
    }
    expect(events).toEqual((await read(bytes)).events);
  });
});
