import { describe, expect, test, vi } from "vitest";
import { AGENT, opened, standing } from "../../test/ledger.js";
import { STORES } from "../../test/postgres.js";

const fail = () => Promise.reject(new Error("declined"));

describe.each(STORES)("$name", ({ create }) => {
  const open = async () => opened(await create());
  const leased = ({ effect: { branch, id }, lease }) => ({ branch, id, lease });

  test("a preview shows what a retraction then does, and changes nothing", async () => {
    const { ledger, main } = await open();
    const fact = await main.fact("damaged", { id: "fact" });
    const decision = await main.decision("refund", { id: "decision", dependsOn: [fact] });
    const paid = await main.schedule("pay", null, { id: "paid", dependsOn: [decision] });
    await main.schedule("mail", null, { id: "follow-up", dependsOn: [paid] });
    await main.schedule("mail", null, { id: "newsletter" });
    await ledger.dispatch({ pay() {} });
    const before = await main.state();
    const preview = await main.impact(fact);
    expect(await main.state()).toEqual(before);
    expect(preview).toMatchObject({
      suspect: [{ id: "decision" }],
      held: [{ id: "follow-up" }],
      needsReview: [{ id: "paid", outcome: "done" }],
      unaffected: [{ id: "newsletter" }],
    });
    expect(await main.retract(fact)).toEqual(preview);

    await expect(main.review(preview.held[0], "reaffirm")).rejects.toMatchObject({ receipt: { check: "freshness" } });
    await expect(main.review(paid, "cancel")).rejects.toMatchObject({ receipt: { code: "wrong-state" } });
    await main.review(decision, "reaffirm");
    await main.review(paid, "reaffirm");
    await main.review(preview.held[0], "reaffirm");
    expect(await ledger.dispatch({ pay: fail, mail() {} })).toBe(2);
    expect(await standing(main)).toMatchObject({ decision: "current", paid: "done", "follow-up": "done" });
  });

  test("an effect that is running when its footing falls needs review when it ends", async () => {
    const { ledger, main } = await open();
    await main.schedule("pay", null, { id: "pay", dependsOn: [await main.fact("f", { id: "f" })] });
    await ledger.dispatch({
      async pay() {
        expect((await main.retract("f")).needsReview).toMatchObject([{ state: "running" }]);
        return "tr_1";
      },
    });
    expect(await main.effect("pay")).toMatchObject({ state: "needs-review", outcome: "done", result: "tr_1" });
  });

  test("an effect waits for those before it, and is held when one fails", async () => {
    const { ledger, main } = await open();
    const first = await main.schedule("first", null, { id: "first" });
    await main.schedule("second", null, { id: "second", dependsOn: [first] });
    expect(await ledger.dispatch({ second() {} })).toBe(0);
    await ledger.dispatch({ first: fail, second() {} });
    expect(await standing(main)).toEqual({ first: "failed", second: "held" });
    expect((await main.effect("first")).error).toBe("declined");
  });

  test("compensations run in reverse dependency order, whatever the order of review", async () => {
    const { ledger, main } = await open();
    const chain = [await main.fact("trip", { id: "trip" })];
    for (const id of ["flight", "hotel", "car"]) {
      chain.push(
        await main.schedule("book", id, { id, dependsOn: [chain.at(-1)], compensation: { type: "undo", payload: id } }),
      );
    }
    const undone = [];
    const handlers = { book() {}, undo: (what) => undone.push(what) };
    await ledger.dispatch(handlers);
    for (const effect of (await main.retract("trip")).needsReview) {
      await main.review(effect, "compensate");
      await ledger.dispatch(handlers);
    }
    expect(undone).toEqual(["car", "hotel", "flight"]);
    expect(await main.effects({ states: ["compensated"] })).toHaveLength(3);
    expect((await ledger.verify()).problems).toEqual([]);
  });

  test("an idempotent handler is retried with backoff under one key, and leases move no head", async () => {
    const { ledger, main, pass } = await open();
    await main.schedule("pay", null, { id: "pay" });
    const run = vi.fn(fail);
    const handlers = { pay: { run, idempotent: true, attempts: 3, backoffMs: 1000 } };
    const attempts = [];
    for (const ms of [0, 499, 501, 999]) {
      pass(ms);
      attempts.push(await ledger.dispatch(handlers));
    }
    expect(attempts).toEqual([1, 0, 1, 0]);
    expect(await main.effect("pay")).toMatchObject({ state: "pending", attempts: 2, error: "declined" });
    expect((await main.state()).head.seq).toBe(1);
    pass(1001);
    await ledger.dispatch(handlers);
    expect(run.mock.calls.map(([, { key, attempt }]) => `${key} ${attempt}`)).toEqual(["pay 1", "pay 2", "pay 3"]);
    expect(await standing(main)).toEqual({ pay: "failed" });
  });

  test("after a worker dies, only a handler that can recover runs again", async () => {
    const { ledger, main, pass } = await open();
    const types = ["plain", "idempotent", "found", "not-found"];
    const claims = [];
    for (const type of types) {
      await main.schedule(type, null, { id: type });
      claims.push(await ledger.claim({ types: [type], leaseMs: 10 }));
    }
    expect(await main.effects({ states: ["running"] })).toHaveLength(4);
    pass(10);
    expect(await main.effects({ states: ["unknown"] })).toHaveLength(4);
    const ran = [];
    const run = (_, { key }) => ran.push(key);
    await ledger.dispatch({
      plain: run,
      idempotent: { run, idempotent: true },
      found: { run, lookup: async () => ({ result: "earlier" }) },
      "not-found": { run, lookup: async () => undefined },
    });
    expect(ran).toEqual(["idempotent", "not-found"]);
    expect(await standing(main)).toEqual({
      plain: "needs-review",
      idempotent: "done",
      found: "done",
      "not-found": "done",
    });
    expect((await main.effect("found")).result).toBe("earlier");
    await expect(ledger.complete({ ...leased(claims[1]), outcome: "done" })).rejects.toMatchObject({
      code: "lease-lost",
    });
  });

  test("a report can be repeated, a lease extended, and a handler that times out goes to review", async () => {
    const { ledger, main, pass } = await open();
    await main.schedule("pay", null, { id: "pay" });
    const held = leased(await ledger.claim({ types: ["pay"], leaseMs: 10 }));
    await ledger.complete({ ...held, outcome: "running", leaseMs: 100 });
    pass(50);
    expect(await ledger.claim({ types: ["pay"], recoverable: ["pay"] })).toBeNull();
    const report = { ...held, outcome: "done", result: 1 };
    expect(await ledger.complete(report)).toEqual(await ledger.complete(report));

    await main.schedule("slow", null, { id: "slow" });
    await ledger.dispatch({ slow: { run: () => new Promise(() => {}), timeoutMs: 1 } });
    expect(await main.effect("slow")).toMatchObject({ state: "needs-review", outcome: "unknown" });
  });

  test("workers on several connections deliver each effect once", async () => {
    const { where, ledger } = await open();
    for (const name of ["a", "b", "c"]) {
      await ledger
        .branch(name)
        .commit(Array.from({ length: 8 }, (_, n) => ({ op: "schedule", id: name + n, type: "job" })));
    }
    const keys = [];
    const workers = [ledger, (await opened(where)).ledger];
    await Promise.all(
      workers.map((each) => each.dispatch({ job: (_, { key }) => keys.push(key) }, { concurrency: 3 })),
    );
    expect([keys.length, new Set(keys).size]).toEqual([24, 24]);
  });

  test("a call issued again returns the stored result; one that failed runs again; an unknown one does not", async () => {
    const { ledger, main, pass } = await open();
    await ledger.grant({ to: "agent:coder", rights: ["effect"], scope: { name: "refund" } });
    const agent = ledger.as(AGENT).branch("main");
    const pay = vi.fn(({ cents }) => ({ paid: cents }));
    await expect(agent.once({ type: "refund", payload: { order: 1, cents: 5 } }, fail)).rejects.toThrow("declined");
    expect(await agent.once({ type: "refund", payload: { order: 1, cents: 5 } }, pay)).toEqual({ paid: 5 });
    expect(await agent.once({ type: "refund", payload: { cents: 5, order: 1 } }, pay)).toEqual({ paid: 5 });
    await main.schedule("refund", {}, { id: "cut-short" });
    await ledger.claim({ types: ["refund"], leaseMs: 1 });
    pass(1);
    await expect(agent.once({ type: "refund", payload: {}, id: "cut-short" }, pay)).rejects.toMatchObject({
      code: "effect-needs-review",
    });
    await expect(agent.once({ type: "wire" }, pay)).rejects.toMatchObject({ receipt: { check: "authority" } });
    expect(pay).toHaveBeenCalledTimes(1);
  });

  test("a call under an id that another call has is refused, whether that one is done, failed or racing", async () => {
    const { main } = await open();
    const pay = vi.fn((cents) => cents);
    const conflict = { code: "id-conflict" };
    await main.once({ type: "pay", id: "done", payload: 5 }, pay);
    await expect(main.once({ type: "pay", id: "done", payload: 6 }, pay)).rejects.toMatchObject(conflict);
    await expect(main.once({ type: "mail", id: "done", payload: 5 }, pay)).rejects.toMatchObject(conflict);
    await expect(main.once({ type: "pay", id: "failed", payload: 5 }, fail)).rejects.toThrow("declined");
    await expect(main.once({ type: "pay", id: "failed", payload: 6 }, pay)).rejects.toMatchObject(conflict);
    const racing = await Promise.allSettled(
      [7, 8].map((payload) => main.once({ type: "pay", id: "race", payload }, pay)),
    );
    expect(racing.flatMap(({ reason }) => reason ?? [])).toMatchObject([conflict]);
    expect(pay).toHaveBeenCalledTimes(2);
  });

  test("an observed effect is never dispatched, and binds its id", async () => {
    const { ledger, main } = await open();
    const push = (state) => main.commit([{ op: "observe", id: "push", type: "git", text: "git push", state }]);
    await push("unknown");
    expect(await ledger.dispatch({ git: { run() {}, idempotent: true } })).toBe(0);
    await push("done");
    expect(await standing(main)).toEqual({ push: "done" });
    await expect(main.schedule("git", null, { id: "push" })).rejects.toMatchObject({
      receipt: { check: "effect-ids" },
    });
  });
});
