import { describe, expect, onTestFinished, test } from "vitest";
import { openLedger } from "../../src/ledger/open.js";
import { heldover } from "../cli.js";
import { hasPostgres, postgres } from "../postgres.js";
import { serveProcess } from "../server-process.js";
import { eventually, hasChromium, isInView, open, press, project, shows } from "./browser.js";
import { DISPUTES, SECRET, timeOut } from "./disputes.js";

async function behindServe() {
  const where = await (await postgres()).create();
  const ledger = await openLedger(where);
  const issued = await heldover(["tokens", "issue", "human:dana", "--ledger", where, "--format", "json"]);
  const server = await serveProcess(where, ["--workers", "1"]);
  onTestFinished(() => Promise.all([server.stop(), ledger.close()]));
  const { token } = JSON.parse(issued.stdout);
  return { ledger, person: "dana", open: (place, options) => open(`${server.url}/#token=${token}&${place}`, options) };
}

const DOORS = [
  { name: "`heldover ui`", start: async () => ({ ...(await project()), person: "user" }) },
  ...(hasPostgres ? [{ name: "`heldover serve` on PostgreSQL", start: behindServe }] : []),
];

const card = (page, name) => page.getByRole("article", { name, exact: true });
const stateOf = async (branch) => (await branch.effects())[0]?.state;

async function decide(item, verdict, reason = undefined) {
  await press(item, verdict);
  if (reason) await item.getByLabel("Reason").fill(reason);
  await press(item, "Confirm");
}

describe.runIf(hasChromium).each(DOORS)("review, behind $name", ({ start }) => {
  test("one inbox shows what each decision needs, and every verdict reaches the ledger", async () => {
    const { ledger, person, open } = await start();
    const [approved, refused] = [await DISPUTES.approval(ledger, 1), await DISPUTES.approval(ledger, 2)];
    const [claimed, dismissed] = [await DISPUTES.claim(ledger, 3), await DISPUTES.claim(ledger, 4)];
    const [paid, unknown] = [await DISPUTES.paid(ledger, 5), await DISPUTES.unknown(ledger, 6)];
    const [held, expired] = [await DISPUTES.held(ledger, 7, { decided: true }), await DISPUTES.expired(ledger, 8)];
    const page = await open("view=review");
    const refund = (order) => card(page, `Refund order ${order}`);

    await shows(page.getByRole("link", { name: /^Review/ })).toMatch(/9$/);
    await shows(refund(1)).toMatch(/needs a manager[\s\S]*"amount": 900[\s\S]*\[masked\][\s\S]*courier lost parcel 1/);
    expect(await page.content()).not.toContain(SECRET);
    await shows(card(page, "Pay back the fee too")).toMatch(
      /Relied on\s+The gateway fee is 2%[\s\S]*replaced[\s\S]*Now: The gateway fee is 3%/,
    );
    await shows(refund(5)).toMatch(
      /has been done[\s\S]*"paid"[\s\S]*A neighbour signed for it[\s\S]*Charge order 5 again[\s\S]*"amount": 40/,
    );
    await shows(refund(6)).toMatch(/Nobody knows whether it happened[\s\S]*504 from the gateway/);
    await shows(refund(6)).toMatch(/Reaffirm\s+It will run again[^\n]*that may be twice/);
    await shows(refund(8)).toMatch(/has expired[\s\S]*It has not run[\s\S]*The rate is 1.08/);
    await shows(refund(8)).not.toContain("Nobody knows");

    await decide(refund(1), "Approve", "The courier confirmed it");
    await decide(refund(2), "Refuse");
    await decide(card(page, "The customer of order 3 was called"), "Approve");
    await decide(card(page, "The customer of order 4 was called"), "Dismiss");
    await decide(refund(5), "Compensate");
    await decide(refund(6), "Accept");
    await decide(card(page, "Pay back the fee too"), "Reaffirm");
    await shows(refund(7)).not.toContain("suspect");
    await decide(refund(7), "Reaffirm");
    await decide(refund(8), "Cancel");
    await shows(page.locator(".titled")).toContain("Nothing waits for review");

    expect(await approved.effect("refund-1")).toMatchObject({
      state: "pending",
      payload: { amount: 900 },
      approval: { approved: true, by: person, reason: "The courier confirmed it" },
    });
    expect(await Promise.all([refused, unknown, held, expired].map(stateOf))).toEqual([
      "cancelled",
      "done",
      "pending",
      "cancelled",
    ]);
    expect([(await claimed.entry("claim")).status, await dismissed.entry("claim")]).toEqual(["current", undefined]);
    expect((await paid.effects()).at(-1)).toMatchObject({ type: "charge", state: "pending" });
  });

  test("no double click or repeated key passes a confirmation, or acts on another row", async () => {
    const { ledger, open } = await start();
    for (const [order, dispute] of ["held", "held", "approval", "approval", "claim", "paid"].entries())
      await DISPUTES[dispute](ledger, order);
    const heads = async () => (await ledger.branches()).map(({ id, head }) => `${id} ${head.seq}`).sort();
    const before = await heads();
    const page = await open("view=review");
    const sent = [];
    page.on("request", (request) => request.method() === "POST" && sent.push(request.postDataJSON()));

    for (const verdict of ["Reaffirm", "Cancel", "Approve", "Refuse", "Dismiss", "Accept", "Compensate"]) {
      const button = page.getByRole("button", { name: verdict, exact: true }).first();
      await button.dblclick();
      await page.keyboard.press("Escape");
      for (let times = 0; times < 3; times++) await page.keyboard.press("Enter");
      await press(page.getByRole("group", { name: verdict }), "Back");
    }
    expect([sent, await heads()]).toEqual([[], before]);

    const [first, second] = [card(page, "Refund order 0"), card(page, "Refund order 1")];
    await press(first, "Reaffirm");
    const [confirm, place] = [
      await first.getByRole("button", { name: "Confirm" }).boundingBox(),
      await second.boundingBox(),
    ];
    await page.mouse.dblclick(confirm.x + 5, confirm.y + 5);
    await shows(page.locator(".titled")).toContain("5 waiting");
    await page.mouse.click(confirm.x + 5, confirm.y + 5);
    expect(await second.boundingBox()).toEqual(place);
    expect(await page.evaluate(() => document.activeElement.textContent)).toContain("Reaffirmed.");
    expect([sent.length, await ledger.dispatch({ refund: () => "paid" })]).toEqual([1, 1]);
  });

  test("a refusal appears by its button, and a verdict holds only for what was shown", async () => {
    const { ledger, open } = await start();
    for (let order = 0; order < 6; order++) await DISPUTES.approval(ledger, order);
    await DISPUTES.held(ledger, 10, { decided: true });
    const raced = await DISPUTES.held(ledger, 11);
    const page = await open("view=review");

    const early = card(page, "Refund order 10");
    await early.waitFor();
    await page.keyboard.press("End");
    await eventually(() => isInView(page.getByRole("article").last())).toBe(true);
    await decide(early, "Reaffirm");
    await shows(early.getByRole("alert")).toContain("with-fee");
    expect(await isInView(early.getByRole("alert"))).toBe(true);
    await shows(early.locator(".grounds")).toContain("Pay back the fee too decision with-fee");

    // Someone else releases it, and it times out, while this person reads the question. Their yes would pay again.
    const late = card(page, "Refund order 11");
    await press(late, "Reaffirm");
    await raced.review("refund-11", "reaffirm");
    await timeOut(ledger, raced);
    await press(late, "Confirm");
    await shows(late.getByRole("alert")).toContain("changed while you were deciding");
    await eventually(() => stateOf(raced)).toBe("needs-review");
  });
});
