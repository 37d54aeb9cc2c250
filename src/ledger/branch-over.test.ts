import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../test/cli.js";
import { opened, put, standing } from "../../test/ledger.js";
import { fingerprint } from "./store/contents.js";

async function withRefund() {
  const { ledger, main } = await opened(":memory:");
  const fact = await main.fact("It arrived damaged", { id: "damaged" });
  await main.decision("Refund it", { id: "refund", dependsOn: [fact] });
  return { ledger, main, fact, pay: await main.schedule("pay", {}, { id: "pay", dependsOn: ["refund"] }) };
}

test("review and why take the id of an entry or of an effect", async () => {
  const { main } = await withRefund();
  expect((await main.why("pay")).entries.map(({ id }) => id)).toEqual(["refund", "damaged"]);
  await main.retract("damaged");
  await main.review("refund", "reaffirm");
  await main.review("pay", "cancel");
  expect(await standing(main)).toMatchObject({ refund: "current", pay: "cancelled" });
});

test.each([
  ["dependsOn must be an array", ({ main, fact }) => main.decision("x", { dependsOn: fact })],
  ["dependsOn must be an array", ({ main }) => main.schedule("x", {}, { dependsOn: "refund" })],
  ["it must name an entry", ({ main }) => main.decision("x", { dependsOn: [undefined] })],
  ["it must name an entry", ({ main }) => main.decision("x", { dependsOn: [7] })],
  ["files must be an array", ({ main }) => main.fact("x", { files: "a.txt" })],
  ["ISO 8601", ({ main }) => main.fact("x", { until: new Date("soon") })],
  ["together with id", ({ main }) => main.fact("x", { replaces: 1 })],
  ["this is undefined", ({ main }) => main.retract(undefined)],
  ["this is undefined", ({ main }) => main.review(undefined, "cancel")],
  ["is an effect", ({ main, pay }) => main.retract(pay)],
  ["branch.waiting()", ({ main }) => main.approve(undefined)],
  ["handler for pay", ({ ledger }) => ledger.dispatch({ pay: { handle() {} } })],
  ["handler for mail", ({ main }) => main.once({ type: "mail" })],
])("a slip in the calling code says %j, and changes nothing", async (words, slip) => {
  const given = await withRefund();
  const before = await given.main.state();
  await expect(slip(given)).rejects.toMatchObject({ code: "malformed", message: expect.stringContaining(words) });
  expect(await given.main.state()).toEqual(before);
});

test("a proposal is checked alike before and after its schema is compiled", async () => {
  const { main } = await opened(":memory:");
  for (let n = 0; n < 40; n++) {
    await main.commit([put(`e${n}`, { until: "2099-01-01T02:00:00+02:00" })]);
    expect((await main.entry(`e${n}`)).until).toBe("2099-01-01T00:00:00.000Z");
    for (const bad of [{ text: " " }, { extra: 1 }, { id: "a\n" }, { id: `ghp_${"aB3".repeat(12)}` }]) {
      await expect(main.commit([put("bad", bad)])).rejects.toMatchObject({ code: "malformed" });
    }
  }
});

test("a tombstone knows a text whatever its case, spacing and width", () => {
  const texts = ["Call me", " call me ", "call  me", "CALL\tme\n", "call\u00a0ｍｅ"];
  expect(new Set(texts.map(fingerprint)).size).toBe(1);
});

test("~ in a ledger's name is the home directory", async () => {
  const home = scratch();
  vi.stubEnv("HOME", home);
  vi.stubEnv("USERPROFILE", home);
  onTestFinished(() => vi.unstubAllEnvs());
  await opened("~/notes/ledger.db");
  expect(existsSync(join(home, "notes/ledger.db"))).toBe(true);
});
