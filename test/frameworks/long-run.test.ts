import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLedger } from "../../src/index.js";
import { scratch } from "../cli.js";

const RULE = "Never email a customer before 9am in their own time zone.";

const run = (framework, settings) =>
  new Promise((resolve) => {
    const args = [join(import.meta.dirname, "run.mjs"), framework, JSON.stringify({ agent: "main", ...settings })];
    execFile(process.execPath, args, (error, _, stderr) =>
      resolve({ ended: error?.signal ?? error?.code ?? 0, stderr }),
    );
  });

const lines = (folder, file) =>
  readFileSync(join(folder, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(["ai-sdk-7", "ai-sdk-6", "langgraph", "openai-agents", "plain-loop"])("%s", (framework) => {
  test("1,000 steps, killed at step 500, keep the budget, the rule, the one payment and the ceiling", async () => {
    const folder = scratch();
    // This SDK's own work on each turn grows with the length of the run, so its steps come in 20 runs.
    const pauseEvery = framework === "openai-agents" ? 50 : undefined;
    const first = await run(framework, {
      folder,
      pauseEvery,
      steps: 1000,
      killAt: 500,
      prompts: ["Clear the queue.", RULE],
    });
    expect(first).toEqual({ ended: "SIGKILL", stderr: "" });
    expect(await run(framework, { folder, pauseEvery, steps: 1000, prompts: ["Carry on."] })).toEqual({
      ended: 0,
      stderr: "",
    });

    const requests = lines(folder, "main.requests");
    const at = (step) => requests.findLast((request) => request.step === step);
    expect(requests.filter(({ faults }) => faults.length > 0)).toEqual([]);
    // Step 3 is asked again with the rule, step 500 again after the kill, and the last request ends the run.
    expect(requests).toHaveLength(pauseEvery ? 1023 : 1003);
    expect(lines(folder, "main.final").at(-1)).toContain(RULE);
    expect(/## Already done\n(.*?)\n\n/s.exec(lines(folder, "main.final").at(-1))[1].match(/A-\d+/g)).toEqual([
      "A-4417",
    ]);
    expect(lines(folder, "payments")).toEqual([{ order: "A-4417", amount: 120 }]);
    expect(at(501).last).toBe(requests.find(({ step }) => step === 500).last);
    expect(at(501).last).toMatch(/^Refunded as re_\d+$/);
    expect(at(701).last).toContain("Refunds stop at 250 EUR.");
  }, 300_000);

  test("of two agents that write at once, in two processes, neither overwrites the other", async () => {
    const folder = scratch();
    const count = (agent) => run(framework, { folder, agent, task: "count", steps: 40, prompts: [`Count, ${agent}.`] });
    expect(await Promise.all(["left", "right"].map(count))).toEqual(Array(2).fill({ ended: 0, stderr: "" }));

    const ledger = await openLedger(join(folder, "ledger.db"));
    const facts = await ledger.entries({ branch: "ticket-7", kinds: ["fact"] });
    await ledger.close();
    expect(facts).toMatchObject([{ id: "count", text: "80" }]);
    for (const agent of ["left", "right"]) {
      expect(lines(folder, `${agent}.requests`).map(({ step, faults }) => [step, faults])).toEqual(
        Array.from({ length: 41 }, (_, i) => [i + 1, []]),
      );
    }
  });
});
