import { expect, test } from "vitest";
import { DIALECTS, exchange, LOG, open, talk, textOf, user } from "../../../test/conversation.js";

const ALL = ["recall", "record_fact", "keep_note"];
const countTokens = (text) => Math.ceil(text.length / 4);
const offered = async (memory, messages, options = {}) =>
  memory.toolsFor(await memory.prepare(messages, options)).map(({ name }) => name);

test("the tools come with the first rewrite and then stay, in any process, and no earlier signature is sent", async () => {
  const { again } = await open({ budget: 4000, countTokens });
  const history = [user("Go.")];
  const steps = [];
  for (let i = 0; i < 12; i++) {
    history.push(...DIALECTS.Anthropic.exchange(`c${i}`, LOG));
    const memory = again();
    const request = await memory.prepare(history);
    steps.push({ request: textOf(request), whole: textOf(history), tools: memory.toolsFor(request).length });
  }
  const first = steps.findIndex(({ request, whole }) => request !== whole);
  expect(first).toBeGreaterThan(3);
  expect(steps.map(({ tools }) => tools)).toEqual(steps.map((_, i) => (i < first ? 0 : 3)));
  expect(steps[first].request).not.toContain("signed");
  expect(steps[first + 1].request.match(/signed/g)).toHaveLength(1);
});

test("a cut result brings them in too, and the older messages, which are no longer cached, go with it", async () => {
  const { memory } = await open({ countTokens });
  const history = [user("Go.")];
  await talk(memory, history, 45);
  const request = await memory.prepare([...history, ...exchange("long", LOG.repeat(36))]);
  expect(textOf(request)).toContain("[Cut to fit");
  expect(memory.toolsFor(request)).toHaveLength(3);
  expect(countTokens(textOf(request.slice(0, -2)))).toBeLessThan(countTokens(textOf(history)) * 0.7);
});

test.each([
  ["`offerTools`", { offerTools: "always" }],
  ["`keepTurns`", { keepTurns: 2 }],
  ["`facts`", { facts: { track: { key: () => "parcel" } } }],
  ["an effect with grounds", { effects: { refund: { dependsOn: () => [] } } }],
  ["a system prompt that names one", {}, { system: "Put each decision on record with record_fact." }],
])("%s brings them in at once", async (_, options, step = {}) => {
  expect(await offered((await open(options)).memory, [user("Go.")], step)).toEqual(ALL);
});

test("a person can ask for one by name, at the price of the signatures so far", async () => {
  const { memory } = await open();
  const history = [user("Do you recall the order?"), ...DIALECTS.Anthropic.exchange("c1", "ok")];
  expect(await offered(memory, history.slice(0, 1))).toEqual([]);
  expect(await offered(memory, history)).toEqual([]);
  const request = await memory.prepare([...history, user("Use keep_note from now on.")]);
  expect(memory.toolsFor(request)).toHaveLength(3);
  expect(textOf(request)).not.toContain("signed");
});

test("an agent has them from its start if it joins others or takes over, and after a handoff on demand", async () => {
  const { memory, again } = await open({ agent: "triage" });
  expect(await offered(memory, [user("Hello.")])).toEqual([]);
  expect(await offered(again({ agent: "research" }), [user("Look it up.")])).toEqual(ALL);
  await memory.handoff();
  expect(await offered(memory, [user("Go on.")])).toEqual(ALL);
  expect(await offered(await memory.handOver("billing"), [user("Pay it.")])).toEqual(ALL);
});

test("a list that `prepare` did not return is refused", async () => {
  const { memory } = await open();
  const request = await memory.prepare([user("Go.")]);
  expect(() => memory.toolsFor([...request])).toThrow(/not a copy/);
});
