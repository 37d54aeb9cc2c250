import { describe, expect, test, vi } from "vitest";
import { exchange, open, talk, user } from "../../../test/conversation.js";
import { STORES } from "../../../test/postgres.js";
import { addRule } from "../../branch/rules/change-rules.js";
import { idFromArguments } from "../../ledger/effects/run-once.js";
import { DidNotAct } from "./failure.js";

const refund = (order, amount = 10) => ({ tool: "refund", input: { order, amount } });
const BY_ORDER = { refund: { key: ({ order }) => order } };

describe("effects", () => {
  test("run once for each key in a conversation, and other tools every time", async () => {
    const { memory, again } = await open({ effects: BY_ORDER });
    let runs = 0;
    const pay = () => ({ receipt: ++runs, token: "password=hunter2hunter2" });
    const first = await memory.run(refund("A"), pay);
    expect(await again({ agent: "other" }).run(refund("A"), pay)).toEqual(first);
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

  test("are bound to their input: the same key with another is a conflict, whatever became of the first", async () => {
    const { memory, ledger } = await open({ effects: BY_ORDER });
    const pay = vi.fn(() => "paid");
    await memory.run(refund("done", 200), pay);
    await memory.run(refund("lost", 200), () => Promise.reject(new Error("timeout"))).catch(() => {});
    for (const order of ["done", "lost"]) {
      await expect(memory.run(refund(order, 20), pay)).rejects.toMatchObject({
        code: "conflict",
        message: expect.stringContaining("amount=200"),
      });
    }
    const parallel = await Promise.allSettled([200, 20].map((amount) => memory.run(refund("both", amount), pay)));
    expect(parallel.map(({ value, reason }) => value ?? reason.code)).toEqual(["paid", "conflict"]);
    expect(pay).toHaveBeenCalledTimes(2);
    expect((await ledger.branch("c").effects()).map(({ payload }) => payload.amount)).toEqual([200, 200, 200]);
  });

  test.each([
    ["throws", () => Promise.reject(new Error("declined"))],
    ["throws a string", () => Promise.reject("no")],
    ["returns an error's text", () => "Error: no seats"],
    ["returns an error as JSON", () => '{"ok": false}'],
    ["returns an error object", () => ({ error: { code: "timeout" } })],
    ["returns MCP's error flag", () => ({ isError: true, content: [] })],
    ["returns a failed response", () => new Response("", { status: 504 })],
  ])("have an unknown outcome when the tool %s", async (_, fails) => {
    const { memory, ledger } = await open({ effects: BY_ORDER });
    await memory.run(refund("A"), fails).catch(() => {});
    await expect(memory.run(refund("A"), () => "paid twice")).rejects.toMatchObject({ code: "outcome-unknown" });
    expect(await ledger.branch("c").effects()).toMatchObject([{ state: "needs-review", outcome: "unknown" }]);
    expect(await memory.handoff()).toMatch(/Outcome unknown.*refund\(order=A/);
  });

  test.each([
    ["throws DidNotAct", {}, () => Promise.reject(new DidNotAct("declined"))],
    ["returns DidNotAct", {}, () => new DidNotAct("declined")],
    [
      "names its error",
      { didNotAct: ({ error }) => error.message === "declined" },
      () => Promise.reject(new Error("declined")),
    ],
    ["names its result", { didNotAct: ({ result }) => result === "declined" }, () => "declined"],
  ])("may be corrected when the application %s, under a new idempotency key", async (_, options, fails) => {
    const { memory, ledger } = await open({ effects: { refund: { ...BY_ORDER.refund, ...options } } });
    const keys = [];
    const tool = (work) => (effect) => keys.push(effect.key) && work();
    for (let amount = 1; amount <= 6; amount++)
      expect(await memory.run(refund("A", amount), tool(fails)).catch(({ message }) => message)).toBe("declined");
    for (const answer of ["paid", "paid twice"])
      expect(
        await memory.run(
          refund("A", 7),
          tool(() => answer),
        ),
      ).toBe("paid");
    expect(new Set(keys).size).toBe(7);
    const effects = await ledger.branch("c").effects();
    expect(effects.map(({ state, payload }) => `${state} ${payload.amount}`).slice(5)).toEqual(["failed 6", "done 7"]);
  });

  test("that are idempotent run again under the same key, and a later refusal does not clear the first try", async () => {
    const { memory } = await open({ effects: { refund: { ...BY_ORDER.refund, idempotent: true } } });
    const keys = new Set();
    const failing = (error) => (effect) => keys.add(effect.key) && Promise.reject(error);
    for (const error of [new Error("timeout"), new DidNotAct("rate limited")])
      await expect(memory.run(refund("A"), failing(error))).rejects.toThrow(/make the same call again/);
    await expect(memory.run(refund("A", 5), () => "paid")).rejects.toMatchObject({ code: "conflict" });
    expect(await memory.run(refund("A"), ({ key }) => keys.add(key).size)).toBe(1);
  });

  test("with a lookup take what it finds at once, and believe that nothing happened only after a while", async () => {
    let now = Date.now();
    const paid = new Set(["found"]);
    const lookup = ({ order }) => (paid.has(order) ? "was paid" : undefined);
    const { memory } = await open({ effects: { refund: { ...BY_ORDER.refund, lookup } } }, ":memory:", {
      clock: () => now,
    });
    const late = () => Promise.reject(new Error("timeout"));
    expect(await memory.run(refund("found"), late)).toBe("was paid");
    for (const order of ["slow", "lost"])
      for (const tool of [late, () => "paid twice"])
        await expect(memory.run(refund(order), tool)).rejects.toMatchObject({ code: "outcome-unknown" });
    paid.add("slow");
    now += 31_000;
    await expect(memory.run(refund("slow", 5), () => "paid twice")).rejects.toThrow("was already done");
    expect(await memory.run(refund("lost", 5), () => "paid")).toBe("paid");
  });

  test("free their key when a later effect undoes them", async () => {
    const undoes = ({ id }, earlier) => earlier.tool === "book" && earlier.result === id;
    const { memory } = await open({ effects: { book: {}, cancel: { undoes } } });
    let bookings = 0;
    const book = () => memory.run({ tool: "book", input: { seat: 1 } }, () => ++bookings);
    const cancel = (id) => memory.run({ tool: "cancel", input: { id } }, () => "cancelled");
    expect([await book(), await cancel(9), await book(), await cancel(1), await book(), await book()]).toEqual([
      1,
      "cancelled",
      1,
      "cancelled",
      2,
      2,
    ]);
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

  test("are in the ledger once, as they ended, however their result reads", async () => {
    const didNotAct = ({ result }) => result === "The card was declined";
    const { memory, ledger } = await open({ effects: { refund: { ...BY_ORDER.refund, didNotAct } } });
    await memory.prepare([user("Refund them.")]);
    const endings = { A: () => "The card was declined", B: () => Promise.reject(new Error("reset")), C: () => "paid" };
    for (const [order, ending] of Object.entries(endings)) {
      const { tool, input } = refund(order);
      await memory.record(
        exchange(order, await memory.run({ tool, input }, ending).catch(({ message }) => message), tool, input),
      );
    }
    expect((await ledger.branch("c").effects()).map(({ outcome }) => outcome)).toEqual(["failed", "unknown", "done"]);
    expect(/## Already done\n(.*?)\n\n/s.exec(await memory.handoff())[1]).toMatch(/^- `refund\(order=C.*$/);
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

  test("in many conversations act once on a key that spans them, and a failure frees it", async () => {
    const { again } = await open(
      { effects: { refund: { ...BY_ORDER.refund, scope: "project" } } },
      await store.create(),
    );
    const on = (ticket) => again({ conversation: `ticket-${ticket}` });
    const pay = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 20, "paid")));
    await on(0)
      .run(refund("A"), () => new DidNotAct("declined"))
      .catch(() => {});
    const rivals = [0, 1, 2, 3].map((ticket) =>
      on(ticket)
        .run(refund("A"), pay)
        .catch(({ code }) => code),
    );
    for (const answer of await Promise.all(rivals)) expect(["paid", "conflict"]).toContain(answer);
    expect(pay).toHaveBeenCalledTimes(1);
    for (const ticket of [0, 1, 2, 3, 4]) {
      expect(await on(ticket).run(refund("A"), pay)).toBe("paid");
      await expect(on(ticket).run(refund("A", 5), pay)).rejects.toMatchObject({ code: "conflict" });
    }
    await on(5)
      .run(refund("B"), () => Promise.reject(new Error("timeout")))
      .catch(() => {});
    await expect(on(6).run(refund("B"), pay)).rejects.toMatchObject({ code: "outcome-unknown" });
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
