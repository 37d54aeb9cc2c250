import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { addRule, revokeRule } from "../../src/branch/rules/change-rules.js";
import { rulesInForce } from "../../src/branch/rules/rules-in-force.js";
import { heldover } from "../cli.js";
import { column, eventually, follow, hasChromium, press, project, shows } from "./browser.js";

const VENDOR = "Never edit anything under vendor/.";
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const END = "view=session&session=6f1c20aa&boundary=end";

const work = (shop) =>
  shop
    .session("6f1c20aa")
    .user(`Fix the crash at rows[0], see note [3] in the tëst plan.\n\n${VENDOR}`)
    .run("npm test", { output: "TypeError: cells [1] is undefined", exit: 1 })
    .user("Always keep the gateway timeout under 250 ms.")
    .agent("Noted.");

const copied = (page) => eventually(() => page.evaluate(() => navigator.clipboard.readText()));

describe.runIf(hasChromium)("the handoff", () => {
  test("Copy, Download and a drag all give the command's bytes", async () => {
    const shop = await project();
    const path = shop.save(work(shop));
    const { stdout } = await heldover(["handoff", path], { cwd: shop.cwd });
    const page = await shop.open(END, CLIPBOARD);
    await shows(column(page, "Heldover's handoff")).toContain("From the transcript");

    await press(page, "Copy");
    await copied(page).toBe(stdout);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
      "handoff-6f1c20aa.md",
      stdout,
    ]);

    await page.evaluate(() => navigator.clipboard.writeText(""));
    await page.locator(".document").click({ position: { x: 300, y: 15 } });
    await page.locator(".document").evaluate((text) => getSelection().selectAllChildren(text));
    await page.keyboard.press("ControlOrMeta+c");
    await copied(page).toBe(stdout);

    // A team's server over plain HTTP is given no clipboard.
    await page.evaluate(async () => {
      await navigator.clipboard.writeText("");
      Object.defineProperty(navigator, "clipboard", { value: undefined, configurable: true });
    });
    await press(page, "Copy");
    await page.evaluate(() => delete navigator.clipboard);
    await copied(page).toBe(stdout);
  });

  test("brackets in quoted words are no refs", async () => {
    const shop = await project();
    shop.save(work(shop));
    const page = await shop.open(END);
    await shows(page.locator(".document")).toMatch(/rows\[0\], see note \[3\][\s\S]*cells \[1\]/);
    const cites = await page
      .locator(".document .cite")
      .evaluateAll((all) => all.map((it) => it.previousSibling?.textContent));
    expect(cites.length).toBeGreaterThan(1);
    expect(cites.filter((before) => /(rows|note |cells )$/.test(before))).toEqual([]);
  });

  test("it is the ledger's where there is one, and follows what is revoked and pinned", async () => {
    const shop = await project();
    const { branch } = await captureTranscript(shop.ledger, shop.save(work(shop)));
    const page = await shop.open(END, CLIPBOARD);
    const handoff = column(page, "Heldover's handoff");
    await shows(handoff).toMatch(/under 250 ms[\s\S]*From the ledger/);

    const timeout = (await rulesInForce(shop.ledger, { branch })).find(({ text }) => text.includes("250 ms"));
    await revokeRule(shop.ledger, { id: timeout.id, branch });
    await addRule(shop.ledger, { text: "Never deploy on a Friday." });
    await heldover(["rules", "add", "--user", "Always write in British English."], { cwd: shop.cwd });
    await shows(handoff).toContain("British English");
    await shows(handoff).toContain("on a Friday");
    await shows(handoff).not.toContain("250 ms");
    await press(page, "Copy");
    await copied(page).toBe((await shop.run("handoff", "--branch", "6f1c20aa")).stdout);
  });

  test("a compaction marks its losses, and works by keyboard: the slider, a ref and its neighbours", async () => {
    const shop = await project();
    const talk = shop
      .session("6f1c20aa")
      .user(`Fix the double charge. ${VENDOR} Always keep the gateway timeout under 250 ms.`);
    for (let i = 0; i < 25; i++)
      talk
        .read(`src/part${i}.ts`, "export const retries = 3;\n".repeat(80))
        .user(`What does part ${i} do with a refund that the gateway has declined?`)
        .agent("It retries.");
    shop.save(
      talk.compact("Fixing the double charge.\n- Always keep the gateway timeout under 500 ms.").agent("Going on."),
    );
    const page = await shop.open();
    await follow(page, /Fix the double charge/);
    await shows(page.locator("h1")).toMatch(/^1 compaction lost or altered 2 /);
    await shows(page.locator(".diagnoses")).toMatch(
      /Truncation by a summary\s+found[\s\S]*Dilution by repeated tool output\s+found/,
    );
    expect((await page.locator("polygon.repeated").boundingBox()).height).toBeGreaterThan(100);
    await page.locator("svg").hover({ position: { x: 400, y: 100 } });
    await shows(page.locator("figcaption")).toMatch(/^At \[\d+\]/);
    await page.locator("svg").getByRole("link", { name: "Compaction 1" }).locator("circle").click({ force: true });

    const lost = page.locator(".items li", { hasText: VENDOR }).first();
    await shows(lost).toMatch(/summary\s+lost\s+handoff\s+kept/);
    await shows(column(page, "The host's summary").locator("mark.bad")).toBe(
      "Always keep the gateway timeout under 500 ms.",
    );
    await page.getByRole("slider").press("ArrowLeft");
    await shows(page.locator("output")).toMatch(/ of 1,500 tokens$/);
    await page.reload();
    await shows(page.locator("output")).toMatch(/ of 1,500 tokens$/);

    await lost.locator(".words").press("Enter");
    await shows(column(page, "Heldover's handoff").locator(".chosen")).toContain(VENDOR);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page.locator("dialog pre")).toContain(`Fix the double charge. ${VENDOR}`);
    await page.keyboard.press("ArrowRight");
    await shows(page.locator("dialog pre")).toBe("Read src/part0.ts");
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe("[1]");
  });
});
