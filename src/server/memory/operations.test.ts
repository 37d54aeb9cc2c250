import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { exchange, user } from "../../../test/conversation.js";
import { pointingAt } from "../../../test/helping-model.js";
import { served } from "../../../test/server.js";
import { createMemory } from "../../memory/create-memory.js";
import { ANSWERS } from "../response-schemas.js";

const REFUND = { tool: "refund", input: { order: "A", amount: 900 }, id: "c1" };

async function client(options = {}) {
  const { member } = await served();
  const app = await member("operator:app");
  const memory = { conversation: "c", effects: { refund: { key: "order" } }, ...options };
  const raw = (route, body = {}) => app.ask(`memory/${route}`, { memory, ...body });
  async function ask(route, body = {}) {
    const { json, code, text } = await raw(route, body);
    expect(code, text).toBeUndefined();
    expect(ANSWERS[`memory/${route}`].parse(json)).toEqual(json);
    return json;
  }
  return { ...app, member, raw, ask, post: app.ask };
}

test("a conversation that was begun over HTTP goes on in the library", async () => {
  const { ask, ledger } = await client();
  const history = [user("Never call send_email."), ...exchange("c1", "parcel pk_4401 is late")];
  expect(await ask("prepare", { messages: history })).toEqual({ messages: history, tools: [] });
  await ask("record", { messages: [{ role: "assistant", content: "The parcel is two days late." }] });
  await ask("remember", { text: "Lyon", key: "depot" });
  await ask("remember", { text: "Lille", key: "depot" });
  expect((await ask("tools")).map(({ name }) => name)).toEqual(["recall", "record_fact", "keep_note"]);
  expect((await ask("recall", { query: "findings" })).text).toContain("two days late");
  expect(await ask("begin", { call: { tool: "send_email" } })).toMatchObject({ kind: "answered", code: "denied" });
  expect(await createMemory({ ledger, conversation: "c" }).messages()).toEqual((await ask("messages")).messages);
  expect((await ask("handoff")).text).toContain("Lille");
  await ask("handOver", { to: "billing" });
  expect(await ask("begin", { call: REFUND })).toMatchObject({ code: "fenced" });
});

test("an effect runs once for its key, in any language", async () => {
  const { ask, raw, ledger } = await client();
  const { ticket, idempotencyKey } = await ask("begin", { call: REFUND });
  expect(idempotencyKey).toBeTruthy();
  expect(await raw("begin", { call: REFUND })).toMatchObject({ status: 409, code: "still-running" });
  expect(await ask("finish", { ticket, result: "paid" })).toEqual({ kind: "answered", text: "paid" });
  expect(await ask("begin", { call: REFUND })).toEqual({ kind: "answered", text: "paid" });
  expect(await ask("begin", { call: { ...REFUND, input: { order: "A", amount: 9000 } } })).toMatchObject({
    code: "conflict",
  });
  expect(await ask("begin", { call: { ...REFUND, input: {} } })).toMatchObject({ code: "bad-key" });
  const memory = createMemory({ ledger, conversation: "c", effects: { refund: { key: ({ order }) => order } } });
  expect(await memory.run(REFUND, () => "paid again")).toBe("paid");
});

test.each([
  ["an error", { error: "timed out" }, "answered"],
  ["a result that tells of a failure", { result: { ok: false } }, "answered"],
  ["silence", undefined, "answered"],
  ["word that it did not act", { error: "no such order", didNotAct: true }, "run"],
])("after %s, a second try is %j", async (_, ending, kind) => {
  const { ask } = await client();
  const { ticket } = await ask("begin", { call: REFUND, leaseMs: ending ? undefined : 1 });
  await (ending ? ask("finish", { ticket, ...ending }) : sleep(20));
  const again = await ask("begin", { call: REFUND });
  expect([again.kind, again.code]).toEqual([kind, kind === "run" ? undefined : "outcome-unknown"]);
});

test("a call waits for a person, is leased once with the approved input, and the model is told", async () => {
  const { ask, post } = await client({
    checks: [{ rule: "A manager decides.", tool: "refund", when: "input.amount > 250", action: "ask" }],
  });
  await ask("prepare", { messages: [user("Refund A.")] });
  expect(await ask("begin", { call: REFUND })).toMatchObject({ code: "quarantined" });
  expect(await ask("approved", { tools: ["refund"] })).toBeNull();
  const [{ id }] = (await post("approvals", { branch: "c" })).json;
  await post("answer", { branch: "c", id, approved: true, by: "dana" });
  const { call, ticket } = await ask("approved", { tools: ["refund"] });
  expect(call.input).toEqual(REFUND.input);
  expect(await ask("approved", { tools: ["refund"] })).toBeNull();
  await ask("finish", { ticket, result: "paid as re_77" });
  expect(JSON.stringify(await ask("prepare", { messages: [user("Well?")] }))).toMatch(/dana.*re_77|re_77.*dana/);
});

test("a look-up is a fact, and an effect that rests on it goes to review when it changes", async () => {
  const { ask, ledger } = await client({
    facts: { track: { key: "parcel:{order}", value: "state" } },
    effects: { refund: { key: "order", dependsOn: ["parcel:{order}"] } },
  });
  const run = async (call, result) => ask("finish", { ticket: (await ask("begin", { call })).ticket, result });
  const track = { tool: "track", input: { order: "A" } };
  await run(track, { state: "lost" });
  await run(REFUND, "paid");
  await run(track, { state: "delivered" });
  expect(await ledger.effects({ branch: "c" })).toMatchObject([{ state: "needs-review" }]);
});

describe("with `lookup`", () => {
  const effects = { refund: { key: "order", lookup: true, settleMs: 0 } };
  const OTHER = { ...REFUND, input: { order: "A", amount: 5 }, id: "c2" };

  /** A client whose first try at the refund was never reported on. */
  async function afterSilence(options = {}) {
    const own = await client({ effects, ...options });
    const { idempotencyKey } = await own.ask("begin", { call: REFUND, leaseMs: 1 });
    await sleep(20);
    return { ...own, key: idempotencyKey };
  }

  test.each([
    [{ result: "paid" }, { kind: "answered", text: "paid" }],
    [{ didNotAct: true }, { kind: "run", call: REFUND }],
    [{ error: "HTTP 503" }, { code: "outcome-unknown" }],
    [{ result: null }, { code: "outcome-unknown" }],
    [{ result: "paid", didNotAct: true }, { code: "outcome-unknown" }],
  ])("a lost call is looked up, and %j leads to %j", async (ending, next) => {
    const { ask, key } = await afterSilence();
    const task = await ask("begin", { call: REFUND });
    expect(task).toMatchObject({ kind: "lookup", call: { input: REFUND.input }, idempotencyKey: key });
    expect(await ask("finish", { ticket: task.ticket, ...ending })).toMatchObject(next);
  });

  test("a try that fails is looked up at once, after a look-up before it too", async () => {
    const { ask, ledger } = await afterSilence();
    let task = await ask("begin", { call: REFUND });
    const kinds = [];
    for (const ending of [{ didNotAct: true }, { error: "timed out" }, { result: "paid" }]) {
      kinds.push(task.kind);
      task = await ask("finish", { ticket: task.ticket, ...ending });
    }
    expect([kinds, task]).toEqual([["lookup", "run", "lookup"], { kind: "answered", text: "paid" }]);
    expect(await ledger.effects({ branch: "c" })).toMatchObject([{ state: "done", result: "paid" }]);
  });

  test.each([
    [{ didNotAct: true }, { kind: "run", call: OTHER }],
    [{ result: "paid" }, { code: "conflict" }],
    [{ error: "HTTP 503" }, { code: "conflict" }],
  ])("a call with other input has the lost one looked up, and %j leads to %j", async (ending, next) => {
    const { ask, key } = await afterSilence();
    const task = await ask("begin", { call: OTHER });
    expect(task).toMatchObject({ kind: "lookup", call: { input: REFUND.input }, idempotencyKey: key });
    const then = await ask("finish", { ticket: task.ticket, ...ending });
    expect(then).toMatchObject(next);
    expect(then.idempotencyKey).not.toBe(key);
    if (then.ticket) expect((await ask("finish", { ticket: then.ticket, result: "paid 5" })).text).toBe("paid 5");
  });

  test("an approved call whose worker died is looked up, and the model is told", async () => {
    const { ask, post } = await client({ effects, checks: [{ rule: "Ask.", tool: "refund", action: "ask" }] });
    await ask("begin", { call: REFUND });
    const [{ id }] = (await post("approvals", { branch: "c" })).json;
    await post("answer", { branch: "c", id, approved: true });
    await ask("approved", { tools: ["refund"], leaseMs: 1 });
    await sleep(20);
    const { kind, ticket } = await ask("approved", { tools: ["refund"] });
    expect(kind).toBe("lookup");
    await ask("finish", { ticket, result: "paid as re_77" });
    expect(JSON.stringify(await ask("prepare", { messages: [user("Well?")] }))).toContain("re_77");
  });
});

test("`undoes` frees the key of the booking that was cancelled, and no other", async () => {
  const undoes = "earlier.tool == 'book' && earlier.result.id == input.booking";
  const { ask, raw } = await client({ effects: { book: { key: "seat" }, cancel: { undoes } } });
  const run = async (call, result) => ask("finish", { ticket: (await ask("begin", { call })).ticket, result });
  const book = (seat) => ({ tool: "book", input: { seat } });
  await run(book("1A"), { id: "b1" });
  await run(book("2B"), '{"id":"b2"}');
  await run({ tool: "cancel", input: { booking: "b2" } }, "cancelled");
  expect((await ask("begin", { call: book("1A") })).kind).toBe("answered");
  expect((await ask("begin", { call: book("2B") })).kind).toBe("run");
  const memory = { conversation: "c", effects: { cancel: { undoes: "erlier.tool == 'book'" } } };
  expect(await raw("messages", { memory })).toMatchObject({ status: 400, text: expect.stringContaining("erlier") });
});

test("an effect can rest on another, and on the facts that the model lists", async () => {
  const dependsOn = [{ tool: "refund", key: "order" }, { keysIn: "grounds" }];
  const { ask } = await client({ effects: { refund: { key: "order" }, close: { dependsOn } } });
  const close = () => ask("begin", { call: { tool: "close", input: { order: "A", grounds: ["agreed"] } } });
  expect(await close()).toMatchObject({ code: "ungrounded", text: expect.stringContaining("refund") });
  await ask("finish", { ticket: (await ask("begin", { call: REFUND })).ticket, result: "paid" });
  expect(await close()).toMatchObject({ code: "ungrounded", text: expect.stringContaining("agreed") });
  await ask("remember", { text: "They agreed.", key: "agreed", dependsOn: [{ tool: "refund", key: "A" }] });
  expect((await close()).kind).toBe("run");
});

test("facts, forms, traces, the holder, `pop` and `forget` are there too", async () => {
  const { ask, raw } = await client({ trace: true, offerTools: "always" });
  const { tools, trace } = await ask("prepare", { messages: [user("Hello.")] });
  expect([tools.length, trace.at(-1).kind]).toEqual([3, "model-call"]);
  expect((await ask("pop")).message).toEqual(user("Hello."));

  await ask("remember", { text: "Lyon", key: "depot" });
  const [{ version }] = (await ask("facts")).facts;
  await ask("remember", { text: "Lille", key: "depot", replaces: version });
  expect((await raw("remember", { text: "Metz", key: "depot", replaces: version })).status).toBe(409);

  expect((await ask("ask", { call: REFUND, form: "Our form asks." })).approval.input).toEqual(REFUND.input);
  await ask("answer", { call: REFUND, approved: false });
  expect((await ask("begin", { call: REFUND })).code).toBe("effect-cancelled");

  await ask("handOver", { to: "billing" });
  expect((await ask("current")).agent).toBe("billing");
  await ask("forget");
  expect((await ask("facts")).facts).toEqual([]);
});

test("the caller's own model can help, with a reply to the question as it stands", async () => {
  const { ask, raw, ledger } = await client();
  const quote = "Our depot in Lyon closes at noon on Fridays.";
  await ask("prepare", { messages: [user(quote)] });
  const stale = (await ask("help")).question;
  await ask("prepare", { messages: [user("Where is my parcel?")] });
  expect((await raw("help", { answer: { id: stale.id, reply: {} } })).code).toBe("stale-question");
  const { id, material } = (await ask("help")).question;
  await ask("help", { answer: { id, reply: pointingAt(material, { findings: [["decision", quote]] }) } });
  expect(await ledger.entries({ branch: "c" })).toMatchObject([{ text: quote }]);
  expect(await ask("help")).toEqual({});
});

test("only an operator has memory, and a slip is named", async () => {
  const { member, raw } = await client();
  for (const principal of ["agent:a", "human:h"]) {
    const { code } = await (await member(principal)).ask("memory/messages", { memory: { conversation: "c" } });
    expect(code).toBe("forbidden");
  }
  expect(await raw("prepare", { messages: [{ text: "Hi" }] })).toMatchObject({ status: 400, code: "bad-messages" });
  expect(await raw("messages", { memory: { conversation: "c", budget: 5 } })).toMatchObject({
    status: 400,
    code: "bad-option",
  });
});

test("`events` refuses new messages under numbers that are taken", async () => {
  const { post } = await client();
  const send = (messages, first = undefined) => post("events", { session: "s", branch: "b", messages, first });
  const start = [user("Hello."), ...exchange("c1", "ok")];
  await send(start);
  expect(await send([user("Never push.")])).toMatchObject({ status: 409, text: expect.stringContaining("`first`: 4") });
  expect((await send([...start, user("Never push.")])).json.added).toBe(1);
  expect((await send([user("Thanks.")], 5)).json.added).toBe(1);
});
