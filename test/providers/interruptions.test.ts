// Anthropic refuses a conversation for good once a signature no longer fits. Each of these changes what stands before one.
import { describe, expect, test } from "vitest";
import { createMemory } from "../../src/memory/create-memory.js";
import { LOG, open } from "../conversation.js";
import { anthropic } from "./anthropic.js";
import { CLIENTS } from "./clients.js";
import { serve } from "./mock.js";

const PROMPTS = 5;
const countTokens = (text) => Math.ceil(text.length / 4);

/** Each prompt is answered after two calls. */
function scriptedModel() {
  let id = 0;
  return () => {
    const calls = ++id % 3 === 0 ? [] : [{ id: `call_${id}`, name: "read", input: { path: `aisle${id}.log` } }];
    return { id, text: `Aisle ${id} is in order.`, calls };
  };
}

/** What happens before the second prompt. It may give that prompt, and the agent that goes on. */
const INTERRUPTIONS = {
  "a handoff on demand": (memory) => memory.handoff().then(() => ({})),
  "a handover": (memory) => memory.handOver("billing").then(() => ({ agent: "billing" })),
  "another agent that is given the same history": () => ({ agent: "billing" }),
  "a prompt that asks for a tool of memory's": () => ({ prompt: "Use keep_note from now on." }),
};

const WITH_CLAUDE = Object.entries(CLIENTS).filter(([, [provider]]) => provider === anthropic);

describe.each(WITH_CLAUDE)("%s", (_, [provider, start]) => {
  test.each(Object.keys(INTERRUPTIONS))("goes on after %s", async (name) => {
    const { again } = await open({ budget: 6000, countTokens });
    const { url, requests, refusals } = await serve(provider(), scriptedModel());
    const run = start(url, () => LOG);
    await run(again(), "Audit the aisles.");
    const { agent, prompt = "Go on." } = await INTERRUPTIONS[name](again());
    for (let i = 1; i < PROMPTS; i++) await run(again({ agent }), i === 1 ? prompt : `Go on with floor ${i}.`);
    expect([requests.length, refusals]).toEqual([PROMPTS * 3, []]);
  });

  test("answers while the ledger is down, tells `onError`, and goes on when it is back", async () => {
    const { ledger } = await open();
    const { ledger: closed } = await open();
    await closed.close();
    const errors = [];
    const memoryOn = (ledger) =>
      createMemory({ ledger, conversation: "c", countTokens, onError: ({ code }) => errors.push(code) });
    let id = 0;
    const { url, requests, refusals } = await serve(provider(), () => ({ id: ++id, text: `Yes, ${id}.`, calls: [] }));
    const run = start(url, () => LOG);
    for (const [i, each] of [ledger, ledger, closed, closed, ledger, ledger].entries())
      await run(memoryOn(each), `Is floor ${i} in order?`);
    expect([requests.length, refusals]).toEqual([6, []]);
    expect(new Set(errors)).toEqual(new Set(["ledger-closed"]));
  });
});
