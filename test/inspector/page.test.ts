import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { column, eventually, follow, hasChromium, isInView, open, press, project, shows } from "./browser.js";
import { DISPUTES, SECRET } from "./disputes.js";
import { startInspector } from "./inspector.js";
import { tooFaint, tooWide } from "./looks.js";

const MARKUP = `</script><script>window.ran=1</script><img src="x" onerror="window.ran=1"><!-- [a](javascript:window.ran=1)`;

/** A project with markup wherever a user's text can be, and the addresses of all its views. */
async function hostile() {
  const shop = await project();
  const talk = shop
    .session("bad0bad0")
    .user(`Always keep ${MARKUP} as it is`)
    .call(MARKUP, { note: MARKUP }, `${MARKUP} ${SECRET}`)
    .agent(MARKUP)
    .compact(`# ${MARKUP}\nAlways keep ${MARKUP} as it is`);
  const branch = shop.ledger.branch((await captureTranscript(shop.ledger, shop.save(talk))).branch);
  await branch.rule(`Never write ${MARKUP}`);
  const fact = await branch.fact(MARKUP);
  await branch.schedule("refund", { card: "4242-payload", note: MARKUP }, { text: MARKUP, dependsOn: [fact] });
  await branch.retract(fact, MARKUP);
  const own = ["session&boundary=1", "session&boundary=end", "rules", "review", "history", "graph"];
  const places = (views) => views.map((view) => `view=${view}&session=bad0bad0`);
  const served = [
    ...places([...own, "timeline"]),
    "view=sessions",
    `view=search&q=${encodeURIComponent("<img onerror")}`,
  ];
  return { ...shop, inReport: places(own), served };
}

/** Goes to a view, and waits for its text. */
async function visit(page, place) {
  await page.goto(`${page.url().split("#")[0]}#${place}`);
  await page.reload();
  await page.locator("main:not(:has(.loading))", { hasText: "onerror=" }).waitFor();
}

async function expectLegible(page, place) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    expect([place, colorScheme, await page.evaluate(tooFaint)]).toEqual([place, colorScheme, []]);
  }
}

async function expectOnlyText(page) {
  expect(await page.content()).not.toContain(SECRET);
  const made = "img, #app script, a:not([href^='#'])";
  expect(await page.evaluate((made) => [window.ran, document.querySelectorAll(made).length], made)).toEqual([
    undefined,
    0,
  ]);
}

describe.runIf(hasChromium)("the page", () => {
  // With the policy off, only the page's own handling of text stands between the markup and the DOM.
  test("markup stays text in every view, and every view fits a phone and a half screen, and can be read in light and dark", async () => {
    const shop = await hostile();
    const page = await shop.open("", { bypassCSP: true });
    for (const place of shop.served) {
      await visit(page, place);
      await expectOnlyText(page);
      await expectLegible(page, place);
      expect(await page.locator("main").evaluate((main) => getComputedStyle(main).outlineStyle)).toBe("none");
      for (const width of [360, 960]) {
        await page.setViewportSize({ width, height: 800 });
        await eventually(async () => [place, width, await page.evaluate(tooWide)]).toEqual([place, width, []]);
        for (const text of await page.locator(".column, .rule .text, .waiting dd").all())
          expect((await text.boundingBox()).width).toBeGreaterThan(width === 360 ? 280 : 340);
      }
    }
    await visit(page, shop.served[0]);
    await page.locator(".items .words").first().click();
    await expectLegible(page, "with an item chosen");
    await page.locator(".items .cite").first().click();
    await press(page, "Next event");
    await shows(page.locator("dialog h2")).toContain(MARKUP);
    await press(page, "Next event");
    await shows(page.locator("dialog pre")).toBe(`${MARKUP} [masked]`);
    await expectOnlyText(page);
  });

  test("a report holds its session's views, asks no server, offers no action and has no payload", async () => {
    const shop = await hostile();
    await DISPUTES.approval(shop.ledger, 1);
    const file = join(shop.cwd, "report.html");
    expect((await shop.run("ui", "bad0bad0", "--out", file)).status).toBe(0);
    expect(readFileSync(file, "utf8")).not.toMatch(/4242-payload|ticket-1/);
    const page = await open(pathToFileURL(file).href, { offline: true, bypassCSP: true });
    await follow(page, /^Compaction 1/);
    await shows(page.locator("output")).toContain("of 2,000");
    await follow(page, "Handoff");
    await page.getByRole("slider").press("End");
    await shows(page.locator("output")).toContain("of 8,000");
    await column(page, "Heldover's handoff").getByRole("button", { name: "[1]" }).first().click();
    await shows(page.locator("dialog pre")).toContain(MARKUP);
    for (const place of shop.inReport) {
      await visit(page, place);
      await expectOnlyText(page);
      expect(await page.locator("[role=alert], .choices, form").count()).toBe(0);
    }
  });

  test("a budget that is too small is one stop of the slider, and costs no report", async () => {
    const shop = await project();
    const long = Array.from({ length: 40 }, (_, i) => `${i}. 請將第${i * 37}號禮券的餘額退回`).join("\n");
    shop.save(
      shop
        .session("6f1c20aa")
        .user(long)
        .agent(`${long}\nShall I go on?`)
        .user(`Yes. ${long}`)
        .start("Bash", { command: long }),
    );
    const file = join(shop.cwd, "report.html");
    expect(await shop.run("ui", "--out", file)).toMatchObject({ status: 0 });
    const page = await open(`${pathToFileURL(file).href}#boundary=end&budget=300`);
    const { stdout, stderr } = await shop.run("handoff", "--budget", "300");
    await eventually(() => column(page, "Heldover's handoff").textContent()).toContain(
      stdout || stderr.trim().slice(-20),
    );
  });

  test("a list that is cut short can be opened", async () => {
    const shop = await project();
    const talk = shop.session("6f1c20aa");
    const folders = "vendor dist locales fixtures schemas billing payroll invoices".split(" ");
    for (const folder of folders) talk.user(`Never edit anything under ${folder}/.`).agent("Noted.");
    shop.save(talk.compact("Nothing yet."));
    const page = await shop.open("view=session&session=6f1c20aa");
    await page.getByRole("button", { name: /^Show \d+ more$/ }).click();
    for (const folder of folders) await shows(page.locator(".diagnoses")).toContain(folder);
  });

  test("each compaction's losses add up to the headline's, and on a phone all of them are in reach", async () => {
    const shop = await project();
    const [vendor, dist] = ["vendor", "dist"].map((folder) => `Never edit anything under ${folder}/.`);
    const talk = shop.session("6f1c20aa").user(`Port the exporter. ${vendor}`).agent("Shall I use Postgres or SQLite?");
    talk.user("Go with Postgres").agent("Noted.").compact("Nothing yet.").user(dist).agent("Noted.");
    for (let i = 0; i < 30; i++) talk.agent(`Step ${i}`).compact("Nothing yet.");
    shop.save(talk);
    const page = await shop.open("view=session&session=6f1c20aa", { viewport: { width: 375, height: 800 } });
    await shows(page.locator("h1")).toContain("lost 3 of your rules and decisions");
    await shows(page.locator(".session > header")).toContain("It began: Port the exporter.");
    expect((await page.locator(".outcome").allInnerTexts()).slice(0, 3)).toEqual([
      "1 rule, 1 decision lost",
      "1 rule lost",
      "no rule or decision newly lost",
    ]);
    const numbers = await page.locator(".boundary text").evaluateAll((all) => all.map((it) => it.getBBox().x));
    expect(numbers.filter((x, i) => x - numbers[i - 1] < 12)).toEqual([]);

    const menu = page.getByRole("combobox", { name: "Compaction" });
    expect(await isInView(menu)).toBe(true);
    await menu.selectOption("2");
    await eventually(() => page.title()).toMatch(/^Compaction 2 · 6f1c20aa/);
    const newest = page.locator(".items li").first();
    await shows(newest).toMatch(/dist[\s\S]*handoff/);
    await newest.locator(".words").click();
    await shows(newest.locator(".passages")).toMatch(/The summary\s+Nothing like it.\s+The handoff\s+.*dist/);
    expect(await page.evaluate(tooWide)).toEqual([]);
  });

  test("it follows the system's theme, and remembers the switch, on another port too", async () => {
    const shop = await project();
    const page = await shop.open("", { colorScheme: "dark" });
    const red = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)[0]));
    expect(await red()).toBeLessThan(50);
    await press(page, "Switch between light and dark");
    expect(await red()).toBeGreaterThan(200);
    const next = await startInspector([], { cwd: shop.cwd });
    onTestFinished(() => next.stop());
    await page.goto(next.url);
    expect(await red()).toBeGreaterThan(200);
  });

  test("without its token it shows nothing and asks for one, which a new tab then has", async () => {
    const shop = await project();
    shop.save(shop.session("6f1c20aa").user("Fix the double charge."));
    const page = await open(`${shop.origin}/`);
    await page.getByLabel("Token").fill(shop.token);
    expect(await page.content()).not.toContain("double charge");
    await page.keyboard.press("Enter");
    await shows(page.locator("main")).toContain("Fix the double charge.");
    const tab = await page.context().newPage();
    await tab.goto(`${shop.origin}/#view=timeline&session=6f1c20aa`);
    await shows(tab.locator(".events")).toContain("Fix the double charge.");
    // A token in the address makes the page load itself again. Closing a tab in the middle of that can hang.
    await Promise.all([tab.waitForEvent("load"), tab.goto(shop.url)]);
    await shows(tab.locator(".sessions")).toContain("Fix the double charge.");
    expect(tab.url()).not.toContain("token");
  });
});
