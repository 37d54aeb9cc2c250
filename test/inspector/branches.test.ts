import { describe, expect, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { eventually, follow, hasChromium, isInView, press, project, shows } from "./browser.js";
import { DISPUTES } from "./disputes.js";

const facts = (count, more) =>
  Array.from({ length: count }, (_, i) => ({ op: "put", id: `f${i}`, kind: "fact", text: `Fact ${i}`, ...more }));

describe.runIf(hasChromium)("a branch's history and dependencies", () => {
  test("no branch is guessed, and the chosen one stays when another is written", async () => {
    const shop = await project();
    await captureTranscript(shop.ledger, shop.session("aaaaaaaa").user("Never edit anything under vendor/."));
    shop.save(shop.session("bbbbbbbb").user("Hello"));
    await DISPUTES.paid(shop.ledger, 1);
    const page = await shop.open("view=history&session=bbbbbbbb");
    await shows(page.locator("main")).toContain("bbbbbbbb has nothing in the ledger");
    expect(await page.locator(".history").count()).toBe(0);
    await shows(page.getByRole("link", { name: /aaaaaaaa/ })).toContain("Never edit anything under vendor/.");

    await follow(page, /ticket-1/);
    await shows(page.locator(".history > li").first()).toMatch(/retract[\s\S]*Parcel 1 never arrived\s+retracted/);
    await DISPUTES.paid(shop.ledger, 2);
    await follow(page, "Dependencies");
    await shows(page.locator("select")).toContain("ticket-2");
    await shows(page.locator(".graph")).toContain("Parcel 1 never arrived");
    await shows(page.locator(".graph")).not.toContain("Parcel 2");
  });

  test("what is under review is drawn however old it is, on its ground as it was, and the rest can be opened", async () => {
    const shop = await project();
    const branch = await DISPUTES.held(shop.ledger, 1, { decided: true });
    await branch.commit(facts(320, { dependsOn: [{ entry: "fee" }] }));
    const page = await shop.open("view=graph");
    const box = (text) => page.locator(".box", { hasText: text });
    await box("Refund order 1").click();
    expect(page.url()).toContain("branch=ticket-1");
    const line = await page
      .locator(".box:not(.faint)")
      .evaluateAll((boxes) =>
        boxes
          .sort((a, b) => a.offsetLeft - b.offsetLeft)
          .map((it) => [...it.children].map((part) => part.textContent).join(" ")),
      );
    expect(line).toEqual([
      "fact replaced The gateway fee is 2%",
      "decision suspect Pay back the fee too",
      "effect held Refund order 1",
    ]);
    const phone = await shop.open("view=graph", { viewport: { width: 375, height: 800 } });
    expect(await isInView(phone.locator(".box", { hasText: "Refund order 1" }))).toBe(true);
    await press(page, "Show more");
    await eventually(() => page.locator(".box").count()).toBe(324);

    await follow(page, "History");
    await press(page, "Show 312 more");
    await shows(page.locator(".history")).toContain("Fact 319");
  });
});
