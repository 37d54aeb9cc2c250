import { describe, expect, test } from "vitest";
import { exchange, LOG, open, textOf, user } from "../../../test/conversation.js";
import { rulesInForce } from "../../branch/rules/rules-in-force.js";

const agent = (content) => ({ role: "assistant", content });
const RULES = ["Never call send_email.", "Never call place_order."];
const START = [user("Hello."), agent("Hi.")];

describe.each(["two objects", "one object"])("two runs at once on %s", (objects) => {
  async function interleave(start, { steps = 3, feedsBack = false, ...options } = {}) {
    const { ledger, again, memory } = await open(options);
    await memory.record(START);
    const runs = RULES.map((rule) => ({
      memory: objects === "one object" ? memory : again(),
      messages: [...start, user(rule)],
      requests: [],
    }));
    for (let step = 0; step <= steps; step++) {
      for (const [i, run] of runs.entries()) {
        if (step > 0) run.messages.push(...exchange(`run${i}-${step}`, `${LOG} of run${i}-${step}`));
        run.requests.push(await run.memory.prepare(run.messages));
        if (feedsBack) run.messages = [...run.requests.at(-1)];
      }
    }
    for (const [i, run] of runs.entries()) await run.memory.record([...run.messages, agent(`Run ${i} is done.`)]);
    const { events } = await ledger.archive.read({ branch: "c" });
    expect((await rulesInForce(ledger, { branch: "c" })).map(({ text }) => text)).toEqual(RULES);
    expect(events.filter(({ event }) => event.kind === "result")).toHaveLength(2 * steps);
    expect(events.filter(({ event }) => event.kind === "message")).toHaveLength(6);
    return { runs, again };
  }

  test("each go on from their own last request, and the archive has every message once", async () => {
    const { runs } = await interleave(START);
    for (const [i, { requests }] of runs.entries()) {
      expect(requests.at(-1).flatMap((message) => message.tool_call_id ?? [])).toEqual(
        [1, 2, 3].map((step) => `run${i}-${step}`),
      );
      expect(requests.at(-1).slice(0, requests[1].length)).toEqual(requests[1]);
    }
  });

  test.each([false, true])("lose nothing through handoffs, feeding back: %s", async (feedsBack) => {
    const { runs } = await interleave(START, { steps: 10, budget: 2500, feedsBack });
    for (const { requests } of runs) expect(textOf(requests.at(-1))).toContain("# Handoff");
  });

  test("that were given only prompts are both there for the next one", async () => {
    const { again } = await interleave([]);
    const request = textOf(await again().prepare([user("And now?")]));
    for (const said of ["Run 0 is done.", "Run 1 is done."]) expect(request).toContain(said);
  });
});

test("runs that race in earnest lose nothing", async () => {
  const { ledger, again, memory } = await open({ budget: 3000 });
  await memory.record(START);
  async function run(name) {
    const [own, messages] = [again(), [...START, user(`Never call ${name}_tool.`)]];
    for (let step = 0; step < 8; step++) {
      await own.prepare(messages);
      messages.push(...exchange(`${name}${step}`, LOG));
    }
    await own.record([...messages, agent("Done.")]);
  }
  await Promise.all(["red", "green", "blue"].map(run));
  expect(await rulesInForce(ledger, { branch: "c" })).toHaveLength(3);
  const { events } = await ledger.archive.read({ branch: "c" });
  expect(events.filter(({ event }) => event.kind === "result")).toHaveLength(24);
});

test("an edit from another process still withdraws what was answered", async () => {
  const { ledger, again } = await open();
  await again().record([...START, user(RULES[0]), agent("Noted.")]);
  await again().prepare([...START, user(RULES[1])]);
  expect((await rulesInForce(ledger, { branch: "c" })).map(({ text }) => text)).toEqual([RULES[1]]);
});
