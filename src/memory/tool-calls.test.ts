import { describe, expect, test, vi } from "vitest";
import { exchange, open, talk, user } from "../../test/conversation.js";
import { STORES } from "../../test/postgres.js";
import { addRule } from "../branch/change-rules.js";
import { idFromArguments } from "../ledger/once.js";

const refund = (order, amount = 10) => ({ tool: "refund", input: { order, amount } });
const BY_ORDER = { refund: { key: ({ order }) => order } };

describe("effects", () => {
  test("run once for each key in a conversation, and other tools every time", async () => {
    const { memory, again } = await open({ effects: BY_ORDER });
    let runs = 0;
    const pay = () => ({ receipt: ++runs, token: "password=hunter2hunter2" });
    const first = await memory.run(refund("A"), pay);
    expect(await again({ agent: "other" }).run(refund("A", 99), pay)).toEqual(first);
    expect((await memory.run(refund("B"), pay)).receipt).toBe(2);
    expect((await again({ conversation: "other" }).run(refund("A"), pay)).receipt).toBe(3);
    for (const tool of ["lookup", "lookup", "constructor"]) await memory.run({ tool, input: {} }, pay);
    expect(runs).toBe(6);
  });

  test("have the whole input as their default key, in any order of its fields", async () => {
    const { memory } = await open({ effects: { refund: {} } });
    const pay = vi.fn(() => "paid");
    for (const input of [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      { a: 1, b: 3 },
    ])
      await memory.run({ tool: "refund", input }, pay);
    expect(pay).toHaveBeenCalledTimes(2);
  });

  test("do not run without a key, which would make all such calls one", async () => {
    const { memory } = await open({ effects: { refund: { key: ({ orderId }) => orderId } } });
    await expect(memory.run(refund("A"), () => "paid")).rejects.toThrow(/key of effect refund gave undefined/);
  });

  test("that throw pass their error on, and may be tried again", async () => {
    const { memory } = await open({ effects: BY_ORDER });
    const declined = new Error("declined");
    await expect(memory.run(refund("A"), () => Promise.reject(declined))).rejects.toBe(declined);
    expect(await memory.run(refund("A", 5), () => "paid")).toBe("paid");
    expect(await memory.run(refund("A"), () => "paid twice")).toBe("paid");
  });

  test("that time out may have happened, so only an idempotent one is tried again", async () => {
    const { memory } = await open({ effects: { refund: {}, ping: { idempotent: true } } });
    const late = () => Promise.reject(new DOMException("too slow", "TimeoutError"));
    await expect(memory.run(refund("A"), late)).rejects.toMatchObject({ code: "outcome-unknown" });
    await expect(memory.run(refund("A"), () => "paid twice")).rejects.toThrow(/review/);
    await expect(memory.run({ tool: "ping", input: {} }, late)).rejects.toThrow("too slow");
    expect(await memory.run({ tool: "ping", input: {} }, () => "pong")).toBe("pong");
  });

  test.each([
    ["waits for review", {}, /review/],
    ["runs again if it is idempotent", { idempotent: true }, /^paid now$/],
    ["takes what its lookup finds", { lookup: ({ order }) => `${order} was paid` }, /^A was paid$/],
    ["runs again if its lookup finds nothing", { lookup() {} }, /^paid now$/],
  ])("whose process died in mid-call: one %s", async (_, options, expected) => {
    const { memory, ledger } = await open({ effects: { refund: options } });
    const { input } = refund("A");
    const { id } = await ledger.branch("c").schedule("refund", input, { id: idFromArguments("c", "refund", input) });
    await ledger.claim({ types: ["refund"], branch: "c", id, leaseMs: 150 });
    expect(await memory.run(refund("A"), () => "paid now").catch(String)).toMatch(expected);
  });

  test("stop when a person revokes their grant, also after a restart", async () => {
    const { memory, again, ledger } = await open({ effects: BY_ORDER });
    await memory.run(refund("A"), () => "paid");
    await ledger.revoke((await ledger.grants({ to: "tool:main" }))[0]);
    await expect(again().run(refund("B"), () => "paid")).rejects.toMatchObject({ code: "refused" });
  });

  test("are listed as done in a handoff, once", async () => {
    const { memory } = await open({ effects: BY_ORDER });
    await memory.prepare([user("Refund it.")]);
    const { tool, input } = refund("A-17");
    await memory.record(exchange("c1", await memory.run({ tool, input }, () => "paid"), tool, input));
    const [, done] = /## Already done\n(.*?)(?:\n\n|$)/s.exec(await memory.handoff());
    expect(done.trim().split("\n")).toEqual([expect.stringContaining("A-17")]);
  });
});

describe("checks", () => {
  test("refuse a call before it runs or is recorded, whether they are in the code or the ledger", async () => {
    const checks = [{ rule: "Refunds stop at 250.", tool: "refund", when: "input.amount > 250" }];
    const { memory, ledger } = await open({ effects: BY_ORDER, checks });
    await addRule(ledger, { text: "Order Z is frozen.", check: { when: 'input.order == "Z"' } });
    const pay = vi.fn(() => "paid");
    await expect(memory.run(refund("A", 251), pay)).rejects.toMatchObject({
      code: "denied",
      message: expect.stringContaining("Refunds stop at 250."),
    });
    await expect(memory.run(refund("Z"), pay)).rejects.toThrow("Order Z is frozen.");
    await expect(memory.run(refund("A", "900"), pay)).rejects.toMatchObject({ code: "denied" });
    expect(pay).not.toHaveBeenCalled();
    expect(await memory.run(refund("A", 250), pay)).toBe("paid");
  });

  test("that do not compile stop the first request", async () => {
    const { memory } = await open({ checks: [{ rule: "Refunds stop at 250.", when: "input.amount >" }], onError() {} });
    await expect(memory.prepare([user("Go.")])).rejects.toMatchObject({ code: "invalid-check" });
  });
});

describe.each(STORES)("agents, on $name", (store) => {
  test("that issue one effect at once run it once, and both get its result", async () => {
    const { again } = await open({ effects: BY_ORDER }, await store.create());
    const pay = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 50, "paid")));
    expect(await Promise.all(["a", "b"].map((agent) => again({ agent }).run(refund("A"), pay)))).toEqual([
      "paid",
      "paid",
    ]);
    expect(pay).toHaveBeenCalledTimes(1);
  });

  test("replace only the version of a fact that they read", async () => {
    const { again } = await open({}, await store.create());
    const [a, b] = ["a", "b"].map((agent) => again({ agent }));
    await a.remember("Lyon", { key: "depot" });
    await expect(b.remember("Oslo", { key: "depot" })).rejects.toMatchObject({ code: "conflict" });
    await b.facts();
    await b.remember("Oslo", { key: "depot" });
    await expect(a.remember("Graz", { key: "depot" })).rejects.toMatchObject({ code: "conflict" });
    await Promise.all([a.remember("The parcel is heavy"), b.remember("The parcel is heavy")]);
    expect((await a.facts()).map(({ text }) => text)).toEqual(["Oslo", "The parcel is heavy"]);
    expect(await a.handoff()).toContain("Oslo");
  });

  test("hand over a list of messages that is then neither sent nor stored again", async () => {
    const { memory, again, ledger } = await open({ effects: BY_ORDER, agent: "triage" }, await store.create());
    const history = [user("Sort it out. Never email a customer before 9am.")];
    await talk(memory, history, 3);
    const billing = await memory.handOver("billing");
    const { size } = await ledger.archive.read({ branch: "c" });
    expect(await billing.prepare(history)).toEqual([user(expect.stringMatching(/^# Handoff.*before 9am/s))]);
    expect((await ledger.archive.read({ branch: "c" })).size).toBe(size);

    const stale = again();
    for (const refused of [
      () => stale.run(refund("A"), () => "paid"),
      () => stale.remember("late"),
      () => stale.handOver("third"),
    ])
      await expect(refused()).rejects.toMatchObject({ code: "fenced" });
    expect((await stale.current()).agent).toBe("billing");
    expect(await billing.run(refund("A"), () => "paid")).toBe("paid");
    await billing.handOver("triage");
    expect(await stale.run(refund("A"), () => "paid twice")).toBe("paid");
  });
});
