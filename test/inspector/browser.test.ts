import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture.js";
import { rulesInForce } from "../../src/branch/rules.js";
import type { Branch } from "../../src/ledger/branch.js";
import type { Ledger } from "../../src/ledger/ledger.js";
import { openLedger } from "../../src/ledger/open.js";
import { heldover, scratch } from "../cli.js";
import { has } from "../needs.js";
import { session } from "../session.js";
import { CHROMIUM, type Inspector, launchBrowser, startInspector } from "./inspector.js";

const MARKUP = `</script><script>window.ran=1</script><img src="x" onerror="window.ran=1"><!-- [a](javascript:window.ran=1)`;
const VENDOR = "Never edit anything under vendor/.";
const SECRET = `ghp_${"aB3x".repeat(9)}`;

describe.runIf(has("Chromium", CHROMIUM))("the inspector in a browser", () => {
  const cwd = scratch();
  const [ledgerPath, reportPath] = [join(cwd, "ledger.db"), join(cwd, "report.html")];
  const hostile = session({ id: "bad0bad0-0000-4000-8000-000000000000", cwd })
    .user(`Always keep ${MARKUP} as it is`)
    .call(MARKUP, { note: MARKUP }, `${MARKUP} ${SECRET}`)
    .agent(MARKUP)
    .compact(`# ${MARKUP}\nAlways keep ${MARKUP} as it is`);
  const work = session({ cwd }).user(`Fix the double charge. ${VENDOR} Always keep the gateway timeout under 250 ms.`);
  for (let i = 0; i < 25; i++)
    work
      .read(`src/part${i}.ts`, "export const retries = 3;\n".repeat(80))
      .user(`What does part ${i} do with a refund that the gateway has declined?`)
      .agent("It retries.");
  work.compact("Fixing the double charge.\n- Always keep the gateway timeout under 500 ms.").agent("Going on.");

  let browser: Browser;
  let inspector: Inspector;
  let ledger: Ledger;
  let branch: Branch;
  let page: Page;
  let faults: string[];

  beforeAll(async () => {
    const folder = join(process.env.HOME, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
    mkdirSync(folder, { recursive: true });
    for (const transcript of [hostile, work])
      writeFileSync(join(folder, `${transcript.lines[0].sessionId}.jsonl`), transcript.jsonl());
    ledger = await openLedger(ledgerPath);
    branch = ledger.branch((await captureTranscript(ledger, work)).branch);
    const rate = await branch.fact("The gateway fee is 2%");
    const price = await branch.decision("Refund the fee too", { id: "fee", dependsOn: [rate] });
    await branch.schedule(
      "refund",
      { card: "4242-payload" },
      { id: "refund", text: `Refund order 81 ${MARKUP}`, dependsOn: [price] },
    );
    await branch.retract(rate, "It is 3%");
    const agent = ledger.as({ kind: "agent", id: "billing" }).branch(branch.id);
    await agent.propose([{ op: "put", id: "claim", kind: "fact", text: "The customer was refunded" }]);
    [browser, inspector] = await Promise.all([launchBrowser(), startInspector(["--ledger", ledgerPath], { cwd })]);
  });
  afterAll(() => Promise.all([browser?.close(), inspector?.stop(), ledger?.close()]));

  async function open(url, options) {
    page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
    await page.goto(url);
  }
  afterEach(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });

  const follow = (name) => page.getByRole("link", { name }).last().click();
  const column = (name) => page.getByRole("region", { name, exact: true });
  const shows = (locator) => expect.poll(() => locator.innerText(), { timeout: 60_000 });

  test("sessions lead to the curve, its diagnoses and its boundaries", async () => {
    await open(inspector.url);
    await shows(page.locator("table")).toContain("Fix the double charge.");
    expect(page.url()).not.toContain("token");
    await follow("6f1c20aa");
    await shows(page.locator("h1")).toBe("1 compaction lost or altered both of your rules.");
    await shows(page.locator(".diagnoses")).toMatch(
      /Truncation by a summary\s+found[\s\S]*Dilution by repeated tool output\s+found/,
    );
    expect((await page.locator("polygon.repeated").boundingBox()).height).toBeGreaterThan(100);
    await page.locator("svg").hover({ position: { x: 400, y: 100 } });
    await shows(page.locator("figcaption")).toMatch(/^At \[\d+\]/);
    await page.locator("svg").getByRole("link", { name: "Compaction 1" }).locator("circle").click({ force: true });
    await shows(column("The host's summary")).toContain("under 500 ms");
  });

  test("a boundary marks its losses, and works by keyboard: the slider, a ref and its neighbours", async () => {
    await open(`${inspector.url}&view=session&session=${work.lines[0].sessionId}&boundary=1`);
    const lost = page.locator(".items li", { hasText: VENDOR });
    await shows(lost).toMatch(/summary\s+lost\s+handoff\s+kept/);
    await shows(column("The host's summary").locator("mark.bad")).toBe("Always keep the gateway timeout under 500 ms.");

    const tokens = async () => Number.parseInt((await page.locator("output").innerText()).replace(",", ""), 10);
    expect(await tokens()).toBeGreaterThan(300);
    await page.getByRole("slider").press("Home");
    await expect.poll(tokens, { timeout: 60_000 }).toBeLessThanOrEqual(300);

    await lost.locator(".words").press("Enter");
    await shows(column("Heldover's handoff").locator(".chosen")).toContain(VENDOR);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page.locator("dialog pre")).toContain(`Fix the double charge. ${VENDOR}`);
    await page.keyboard.press("ArrowRight");
    await shows(page.locator("dialog pre")).toBe("Read src/part0.ts");
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe("[1]");
  });

  test("history and the graph show a retraction, and what rested on it", async () => {
    await open(`${inspector.url}&view=history`);
    await shows(page.locator(".history > li").first()).toMatch(/retract[\s\S]*The gateway fee is 2%\s+retracted/);
    await follow("Dependencies");
    await shows(page.locator(".graph")).toMatch(/retracted[\s\S]*suspect[\s\S]*held/);
    const lefts = await page.locator(".box").evaluateAll((boxes) => boxes.map((box) => box.offsetLeft));
    expect([lefts[0] < lefts[1], lefts[1] < lefts[2], await page.locator(".graph path").count()]).toEqual([
      true,
      true,
      2,
    ]);
  });

  test("a report holds every view, asks no server and offers no action", async () => {
    expect((await heldover(["ui", "6f1c20aa", "--ledger", ledgerPath, "--out", reportPath], { cwd })).status).toBe(0);
    expect(readFileSync(reportPath, "utf8")).not.toMatch(/4242-payload|bad0bad0/);
    await open(pathToFileURL(reportPath).href, { offline: true });
    await follow("Compaction 1");
    await page.getByRole("slider").press("End");
    await shows(page.locator("output")).toContain("of 8,000");
    await column("Heldover's handoff").getByRole("button", { name: "[1]" }).first().click();
    await shows(page.locator("dialog pre")).toContain(VENDOR);
    await page.keyboard.press("Escape");
    await follow("Review");
    await shows(page.locator(".review")).toContain(MARKUP);
    expect(await page.locator("main .action").count()).toBe(0);
  });

  test("review actions reach the ledger, and a final one asks twice", async () => {
    await open(`${inspector.url}&view=review`);
    const waiting = (text) => page.locator(".review > li", { has: page.locator(".text", { hasText: text }) });
    await waiting("The customer was refunded").getByRole("button", { name: "Approve" }).click();
    await waiting("The customer was refunded").waitFor({ state: "detached" });
    expect(await branch.entry("claim")).toMatchObject({ status: "current", author: "agent" });

    await waiting("Refund order 81").getByRole("button", { name: "Cancel" }).click();
    await shows(page.locator(".asking")).toBe("Cancel for good?");
    expect((await branch.effect("refund")).state).toBe("held");
    await page.locator(".asking").click();
    await waiting("Refund order 81").waitFor({ state: "detached" });
    await waiting("Refund the fee too").getByRole("button", { name: "Reaffirm" }).click();
    await shows(page.locator("main")).toContain("Nothing waits for review");
    expect([(await branch.effect("refund")).state, (await branch.entry("fee")).status]).toEqual([
      "cancelled",
      "current",
    ]);
  });

  test("a rule is pinned, another is revoked, and a ref opens from the archive", async () => {
    await open(`${inspector.url}&view=rules`);
    const row = (text) => page.locator("tr", { hasText: text });
    await row(VENDOR).getByRole("button", { name: "Pin" }).click();
    await shows(row(VENDOR)).toContain("the project");
    await row("250 ms").getByRole("button", { name: "Revoke" }).click();
    await page.locator(".asking").click();
    await row("250 ms").waitFor({ state: "detached" });
    expect(await rulesInForce(ledger, { branch: branch.id })).toMatchObject([{ text: VENDOR, scope: "project" }]);
    await row(VENDOR).getByRole("button", { name: "[1]" }).click();
    await shows(page.locator("dialog pre")).toContain("Fix the double charge.");
  });

  test.each(["served", "as a report"])("HTML and script in a transcript stay text, %s", async (how) => {
    if (how !== "served") await heldover(["ui", "bad0bad0", "--out", reportPath], { cwd });
    // With the policy off, only the page's own handling of text stands between the markup and the DOM.
    await open(how === "served" ? inspector.url : pathToFileURL(reportPath).href, { bypassCSP: true });
    if (how === "served") await follow("bad0bad0");
    await follow("Compaction 1");
    await shows(column("The host's summary")).toContain(`# ${MARKUP}`);
    await shows(column("Heldover's handoff")).toContain("onerror=");
    await page.locator(".items .cite").first().click();
    await shows(page.locator("dialog pre")).toContain(MARKUP);
    if (how === "served") {
      await page.getByRole("button", { name: "Next event" }).click();
      await shows(page.locator("dialog h2")).toContain(`call of ${MARKUP}`);
      await page.getByRole("button", { name: "Next event" }).click();
      await shows(page.locator("dialog pre")).toBe(`${MARKUP} [masked]`);
    }
    expect(await page.content()).not.toContain(SECRET);
    expect(
      await page.evaluate(() => [window.ran, document.querySelectorAll("img, #app script, a:not([href^='#'])").length]),
    ).toEqual([undefined, 0]);
  });

  test("it follows the system's theme, and the switch overrides it", async () => {
    await open(inspector.url, { colorScheme: "dark" });
    const red = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)[0]));
    expect(await red()).toBeLessThan(50);
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    expect(await red()).toBeGreaterThan(200);
  });

  test("without its token it shows nothing, and asks for one", async () => {
    await open(`${inspector.origin}/`);
    await page.getByLabel("Token").fill(inspector.token);
    expect(await page.content()).not.toContain("double charge");
    await page.keyboard.press("Enter");
    await shows(page.locator("table")).toContain("Fix the double charge.");
  });
});
