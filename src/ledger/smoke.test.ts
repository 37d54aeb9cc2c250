import { describe, expect, test } from "vitest";
import { STORES } from "../../test/postgres.js";
import { openLedger } from "./open.js";

describe.each(STORES)("$name", ({ create }) => {
  test("smoke", async () => {
    const ledger = await openLedger(await create());
    const b = ledger.branch("b");
    const f = await b.fact("damaged", { source: "courier" });
    const d = await b.decision("refund", { dependsOn: [f] });
    const pay = await b.schedule("pay", { n: 1 }, { dependsOn: [d], compensation: { type: "undo" } });
    await b.schedule("mail", {}, { dependsOn: [pay] });
    expect(await ledger.dispatch({ pay: () => 5 })).toBe(1);
    const impact = await b.retract(f, "wrong");
    expect([impact.suspect.length, impact.held.length, impact.needsReview.length]).toEqual([1, 1, 1]);
    await b.review(impact.needsReview[0], "compensate");
    await ledger.dispatch({ undo: () => 1 });
    expect((await b.effect(pay.id)).state).toBe("compensated");
    expect(await b.once({ type: "x", payload: 1 }, () => 7)).toBe(7);
    expect(await b.once({ type: "x", payload: 1 }, () => 8)).toBe(7);
    expect(await b.handOver("s1")).toBe(1);
    await b.fork("c");
    await b.restore({ at: 2 });
    expect((await b.why(pay)).entries).toHaveLength(2);
    await ledger.forget({ branch: "b", entries: [f.id] });
    expect((await ledger.verify()).problems).toEqual([]);
    const other = await openLedger(await create());
    await other.import(ledger.export());
    expect(await other.log({ branch: "b" })).toEqual(await ledger.log({ branch: "b" }));
    await Promise.all([ledger.close(), other.close()]);
  });
});
