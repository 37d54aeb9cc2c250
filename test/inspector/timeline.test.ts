import { appendFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { column, eventually, follow, hasChromium, isInView, press, project, shows } from "./browser.js";
import { SECRET } from "./disputes.js";

const log = (lines, odd) =>
  Array.from({ length: lines }, (_, i) =>
    i === lines - 40 ? odd : `ok ${i} the worker took a job from the queue`,
  ).join("\n");

describe.runIf(hasChromium)("reading and searching", () => {
  test("a long session is read in order, a few events at a time, and a click on the curve goes to that moment", async () => {
    const shop = await project();
    const talk = shop.session("6f1c20aa");
    for (let i = 0; i < 500; i++)
      talk.user(`Look at part ${i}`).read(`part${i}.ts`, `line ${i}`).agent(`Part ${i} is fine`);
    shop.save(talk);
    const page = await shop.open("view=session&session=6f1c20aa");
    const curve = page.locator(".curve svg");
    await curve.click({ position: { x: 690, y: 150 } });
    const chosen = page.locator('.events > [aria-current="true"]');
    await eventually(() => isInView(chosen)).toBe(true);
    const at = Number(/at=(\d+)/.exec(page.url())[1]);
    expect(Math.abs(at - 1000)).toBeLessThan(50);
    await shows(chosen.locator(".cite")).toBe(`[${at}]`);

    // Scrolling brings further events, without a gap, a jump or a page that grows.
    const events = page.locator(".events");
    const numbers = () =>
      events.evaluate((list) => [...list.children].map((row) => Number(row.dataset.ref.split(":")[1])));
    for (let turn = 0; turn < 3; turn++) {
      const last = (await numbers()).at(-1);
      await events.evaluate((list) => list.lastElementChild.scrollIntoView());
      await eventually(async () => (await numbers()).at(-1)).toBeGreaterThan(last);
      expect(await isInView(page.locator(`[data-ref$=":${last}"]`))).toBe(true);
      const now = await numbers();
      expect(now).toEqual(now.map((_, i) => now[0] + i));
      expect(now.length).toBeLessThan(200);
    }

    await follow(page, "End");
    await eventually(() => isInView(page.getByText("Part 499 is fine"))).toBe(true);
    await follow(page, "Start");
    await eventually(() => isInView(page.getByText("Look at part 0", { exact: true }))).toBe(true);
    await press(page, "User only");
    await eventually(async () => (await numbers()).slice(0, 3)).toEqual([1, 5, 9]);
  });

  test("a growing session updates, and its addresses keep their meaning", async () => {
    const shop = await project();
    const talk = shop.session("6f1c20aa").user("Port the exporter").agent("Started.");
    const path = shop.save(talk);
    const [timeline, handoff] = await Promise.all([
      shop.open("view=timeline&session=6f1c20aa&at=end"),
      shop.open("view=session&session=6f1c20aa&boundary=end"),
    ]);
    await shows(timeline.locator(".events")).toContain("Started.");
    await shows(column(handoff, "Heldover's handoff")).toContain("Port the exporter");

    const written = talk.jsonl();
    for (let i = 0; i < 100; i++) talk.agent(`Step ${i}`);
    talk.compact("Porting the exporter.").user("Now sign the release tags");
    appendFileSync(path, talk.jsonl().slice(written.length));
    await eventually(() => isInView(timeline.getByText("Now sign the release tags"))).toBe(true);
    await shows(column(handoff, "Heldover's handoff")).toContain("Now sign the release tags");
    await handoff.reload();
    await shows(handoff.locator(".tabs")).toContain("Compaction 1");
    await shows(handoff.locator(".tabs [aria-current]")).toBe("Handoff");
  });

  test("one search covers transcripts, the archive and the ledger, and a hit opens in place", async () => {
    const shop = await project();
    const failing = `${log(3000, "the Quince handler dropped a refund")}\ntoken ${SECRET}`;
    shop.save(shop.session("aaaaaaaa").user("Run the tests").run("npm test", { output: failing }).agent("Done."));
    shop.save(shop.session("bbbbbbbb").user("Set DB_PASSWORD=k9Zq4vT2xW8m").agent("I logged in with k9Zq4vT2xW8m."));
    await captureTranscript(shop.ledger, shop.session("cccccccc").user("Why is the quince handler slow?"));
    await shop.ledger.branch("ticket").fact("The quince handler is retired");

    const page = await shop.open();
    await shows(page.locator(".session-row", { hasText: "cccccccc" })).toMatch(/quince handler slow[\s\S]*archived/);
    const search = async (words) => {
      await page.getByRole("searchbox").fill(words);
      await page.keyboard.press("Enter");
    };
    await page.keyboard.press("/");
    await page.keyboard.type("handler quince\n");
    await shows(page.getByRole("status")).toBe("3 hits · 3 sessions searched");
    await shows(page.getByLabel("In the ledger")).toContain("is retired");

    await follow(page, /dropped a refund/);
    const line = page.locator(".events mark.cited");
    await shows(line).toBe("the Quince handler dropped a refund");
    expect(await isInView(line)).toBe(true);
    const focused = page.locator(":focus");
    expect(await focused.getAttribute("class")).toBe("events");
    await page.goBack();
    await shows(focused).toMatch(/^\[3\][\s\S]*dropped a refund/);
    await page.locator("a.event", { hasText: "handler slow" }).click();
    await shows(page.locator('.events > [aria-current="true"]')).toContain("Why is the quince handler slow?");

    await search("aaaaaaaa:4");
    await shows(page.locator("a.event")).toContain("Done.");
    // No part of a credential can be tested for, and nothing in a query is a pattern.
    for (const words of [SECRET.slice(0, 12), "k9Zq4v", "quinc.+ ("]) {
      await search(words);
      await shows(page.getByRole("status")).toBe("0 hits · 3 sessions searched");
      await page.goBack();
      await page.locator("a.event").waitFor();
    }
  });

  test("messages keep every character of their Markdown, and a call shows its input field by field, masked", async () => {
    const shop = await project();
    const message = "## Plan\n\nRun `make` **twice**:\n```sh\nmake **/*.o\n```\n| a | b |\n![x](http://127.0.0.1:9/x)";
    const input = { title: "Late refunds", body: 'First line\nthe "second" line', password: "k9Zq4vT2xW8m" };
    shop.save(shop.session("6f1c20aa").user("File it").agent(message).call("mcp__tracker__create_issue", input, "ok"));
    const page = await shop.open("view=timeline&session=6f1c20aa");
    const [said, call] = [page.locator(".agent.message .preview"), page.locator(".events .call")];
    await eventually(() => said.textContent()).toBe(message);
    expect(await said.locator("code, b, img, a").allTextContents()).toEqual(["`make`", "**twice**"]);
    expect(await said.locator(".fixed").count()).toBe(4);
    await shows(call.locator(".who")).toBe("create_issue");
    await call.getByRole("button").click();
    await shows(call.locator("pre")).toContain('body: First line\nthe "second" line\npassword: [masked]');
  });

  test("a ref into a long log opens at the cited line, and the rest can be had", async () => {
    const shop = await project();
    const output = log(3000, "Error: ECONNRESET from gateway-7 while settling order 81");
    shop.save(shop.session("6f1c20aa").user("Make the tests pass").run("npm test", { output, exit: 1 }));
    const page = await shop.open("view=session&session=6f1c20aa&boundary=end");
    await page
      .locator(".document > div", { hasText: "ECONNRESET", has: page.locator(".cite") })
      .first()
      .locator(".cite")
      .click();
    const line = page.locator("dialog mark.cited");
    await shows(line).toContain("ECONNRESET from gateway-7");
    expect(await isInView(line)).toBe(true);
    await press(page.locator("dialog"), "Show all");
    await eventually(() => page.locator("dialog pre").textContent()).toContain(output);
    await follow(page, "Show in timeline");
    await shows(page.locator('.events > [aria-current="true"]')).toContain("Result, failed");
  });
});
