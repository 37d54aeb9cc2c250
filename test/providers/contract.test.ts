// Long generated conversations, through each adapter and each provider's real package, to mocks that enforce its rules.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addRule, revokeRule } from "../../src/branch/rules/change-rules.js";
import { open } from "../conversation.js";
import { CLIENTS, HELD_CLIENTS } from "./clients.js";
import { serve } from "./mock.js";
import { openaiResponses } from "./openai.js";

const BUDGET = 12_000;
const RULE = "Never email a supplier before 9am.";
const GENERATED = "Files in stock/ledger.ts are generated from the schema, so regenerate them.";
const countTokens = (text) => Math.ceil(text.length / 4);

/** A step reads up to three files, of so many lines each. */
const lines = fc.oneof(
  { weight: 5, arbitrary: fc.integer({ min: 1, max: 30 }) },
  { weight: 1, arbitrary: fc.integer({ min: 40, max: 120 }) },
);
const step = fc.record({
  files: fc.array(lines, { minLength: 1, maxLength: 3 }),
  search: fc.nat(5).map((n) => n === 0),
});
const [RUNS] = fc.sample(fc.array(fc.array(step, { minLength: 9, maxLength: 12 }), { minLength: 4, maxLength: 4 }), {
  numRuns: 1,
  unbiased: true,
});

const read = (path) =>
  Array.from({ length: Number(path.split("#")[1]) }, (_, i) => `shelf ${i} of ${path} holds crate cr_77${i}`).join(
    "\n",
  );

function scriptedModel() {
  const moves = RUNS.flatMap((steps) => [...steps, { files: [] }]);
  let id = 0;
  return () => {
    const { files, search } = moves[id++];
    const path = (size, i) => `${id % 9 === 4 ? "stock/ledger.ts" : `stock/aisle${id}_${i}.ts`}#${size}`;
    const calls = files.map((size, i) => ({ id: `call_${id}_${i}`, name: "read", input: { path: path(size, i) } }));
    return { id, text: `Aisle ${id} is in order.`, calls, search };
  };
}

/** Each prompt gets a new memory, as after a restart. A project's rule comes into force midway, and is revoked. */
async function converse(provider, start, options) {
  const { ledger, again } = await open({ budget: BUDGET, countTokens, ...options });
  const { url, requests, refusals } = await serve(provider(), scriptedModel());
  const run = start(url, read);
  let rule = null;
  for (const i of RUNS.keys()) {
    if (i === 1) rule = await addRule(ledger, { text: GENERATED });
    if (i === 3) await revokeRule(ledger, rule);
    await run(again(), i === 0 ? `Audit the aisles. ${RULE}` : `Go on with floor ${i}.`).catch((error) => {
      throw new Error(refusals[0] ?? error.stack);
    });
  }
  expect(refusals).toEqual([]);
  expect(requests).toHaveLength(RUNS.flat().length + RUNS.length);
  expect(requests.some(({ body }) => JSON.stringify(body).includes(GENERATED))).toBe(true);
  return requests;
}

const total = (requests, field) => requests.reduce((sum, request) => sum + request[field], 0);
const grows = (before, { blocks }) => before.blocks.every(({ key }, i) => blocks[i]?.key === key);
const offersRecall = ({ body }) => JSON.stringify(body.tools).includes('"recall"');
const isShortened = ({ body }) => /# Handoff|\[Cleared: |\[Cut to fit/.test(JSON.stringify(body));
/** That SDK settles a request's tools before memory sees its messages. */
const listsToolsItself = (client) => client.startsWith("OpenAI Agents");

describe.each(Object.entries(CLIENTS))("%s", (client, [provider, start]) => {
  test("requests are valid, within the provider's count of the budget, and rewritten seldom", async () => {
    const requests = await converse(provider, start);
    expect(Math.max(...requests.map(({ tokens }) => tokens))).toBeLessThanOrEqual(BUDGET);
    expect(requests.filter(({ body }) => !JSON.stringify(body).includes(RULE))).toEqual([]);
    const rewrites = requests.slice(1).filter((request, i) => !grows(requests[i], request));
    expect(rewrites.length).toBeGreaterThan(1);
    expect(rewrites.length).toBeLessThan(requests.length / 3);
    expect(total(requests, "cached") / total(requests, "tokens")).toBeGreaterThan(0.4);
    expect(requests.map(offersRecall)).toEqual(requests.map((each) => listsToolsItself(client) || isShortened(each)));
  }, 120_000);

  test("and valid when results are cleared at once", async () => {
    const requests = await converse(provider, start, { keepTurns: 1, smallResult: 50, budget: 7000 });
    expect(requests.filter(({ body }) => JSON.stringify(body).includes("[Cleared: ")).length).toBeGreaterThan(20);
  }, 120_000);
});

test.each(Object.entries(HELD_CLIENTS))(
  "%s: the provider gets each message once",
  async (client, start) => {
    const requests = await converse(openaiResponses, start, { budget: 30_000 });
    const prompts = requests.at(-1).blocks.map(({ key }) => key);
    expect(new Set(prompts).size).toBeGreaterThan(prompts.length - 4);
    const held = requests.filter(({ body }) => body.previous_response_id ?? body.conversation);
    expect(held.filter(isShortened)).toEqual([]);
    expect(requests.some(offersRecall)).toBe(listsToolsItself(client));
  },
  120_000,
);
