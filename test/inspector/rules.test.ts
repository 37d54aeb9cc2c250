import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { captureTranscript } from "../../src/branch/capture/capture.js";
import { judgeCall } from "../../src/branch/guard/judge-call.js";
import { addRule } from "../../src/branch/rules/change-rules.js";
import { rulesInForce } from "../../src/branch/rules/rules-in-force.js";
import { claudeCode } from "../../src/hosts/claude-code.js";
import { hooked } from "../hosts/hooked.js";
import { emptyWorkplace } from "../hosts/workplace.js";
import { eventually, follow, hasChromium, open, press, project, shows } from "./browser.js";
import { startInspector } from "./inspector.js";

const RULES = ["vendor", "generated", "migrations"].map((folder) => `Never edit anything under ${folder}/.`);
const [VENDOR, GENERATED, MIGRATIONS] = RULES;

const row = (page, text) => page.locator(".rule", { hasText: text });
const said = (shop, name, rules) => rules.reduce((talk, rule) => talk.user(rule).agent("Noted."), shop.session(name));

async function confirm(within, verb) {
  await press(within, verb);
  await press(within, "Confirm");
}

describe.runIf(hasChromium)("rules", () => {
  test("a rule is added, pinned, unpinned, revoked and disowned, and a double click does one thing", async () => {
    const shop = await project();
    const { branch } = await captureTranscript(shop.ledger, said(shop, "aaaaaaaa", RULES));
    const inForce = (query) =>
      eventually(async () => (await rulesInForce(shop.ledger, query)).map(({ text }) => text).sort());
    const page = await shop.open("view=rules");

    await row(page, VENDOR).getByRole("button", { name: "Pin", exact: true }).dblclick();
    await shows(row(page, VENDOR)).toContain("Unpin");
    await inForce({}).toEqual([VENDOR]);
    expect(await page.evaluate(() => document.activeElement.closest(".rule").textContent)).toContain(VENDOR);
    await confirm(row(page, VENDOR), "Unpin");
    await inForce({}).toEqual([]);

    await row(page, GENERATED).getByRole("button", { name: "Revoke" }).dblclick();
    await row(page, GENERATED).getByRole("button", { name: "Confirm" }).waitFor();
    await inForce({ branch }).toEqual(RULES.toSorted());
    await press(row(page, GENERATED), "Confirm");
    await confirm(row(page, MIGRATIONS), "Not a rule");
    await inForce({ branch }).toEqual([VENDOR]);

    await page.getByLabel("A new rule").fill("Never push to main.");
    await page.keyboard.press("Enter");
    await shows(row(page, "Never push to main.")).toMatch(/pinned[\s\S]*git push/);
    await shows(page.locator(".rule").first()).toContain("Never push to main.");
    await inForce({}).toEqual(["Never push to main."]);
    await press(row(page, VENDOR), "aaaaaaaa:1");
    await shows(page.locator("dialog pre")).toBe(VENDOR);
  });

  test("the project's view has what is lasting, suggested and waived, where each was said, and what it stopped", async () => {
    const shop = await project();
    const { ledger } = shop;
    const PUSH = "Never push to main.";
    await addRule(ledger, { text: PUSH, author: "human" });
    await addRule(ledger, { text: MIGRATIONS, kept: { day: "2026-03-02" } });
    const call = { tool: "Bash", input: { command: "git push origin main" } };
    const { text: denial } = await judgeCall(ledger, call);
    await captureTranscript(
      ledger,
      said(shop, "aaaaaaaa", [VENDOR]).call(call.tool, call.input, denial, { failed: true }),
    );
    await captureTranscript(
      ledger,
      said(shop, "bbbbbbbb", ["Hello", `Sign the tags. ${VENDOR}`, "Push this to main."]),
    );
    const page = await shop.open("view=rules");
    const only = async (filter) => {
      await press(page, `${filter} 1`);
      return page.locator(".rule");
    };

    await shows(await only("Pinned")).toContain(PUSH);
    await shows(await only("Waived")).toMatch(/waived for one request Push this to main\. bbbbbbbb:5/);
    await shows(await only("Stopped a call")).toMatch(/stopped git push origin main aaaaaaaa:4/);
    await shows(await only("Lasting")).toMatch(/migrations[\s\S]*since 2026-03-02[\s\S]*asks before/);
    const suggested = await only("Suggested");
    await shows(suggested).toMatch(/vendor[\s\S]*said 2 times\s+aaaaaaaa:1\s+bbbbbbbb:3/);
    await press(suggested, "Pin");
    await shows(suggested).toContain("Unpin");
    expect(readFileSync(join(shop.cwd, ".heldover/rules.md"), "utf8")).toContain(VENDOR);
  });

  test("a rule lists the calls that the host's own prompt asked about, however long the turn went on", async () => {
    const place = emptyWorkplace();
    const agent = hooked(claudeCode, place);
    const ask = async (command, permission_mode = "default") => {
      const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `toolu_${agent.log.lines.length + 1}` };
      return (await agent.send("PreToolUse", { ...call, permission_mode })).hookSpecificOutput;
    };
    await agent.say("Fix the build. Ask me before running git push.");
    agent.log.run("git status");
    agent.save();
    expect((await ask("git push origin one")).permissionDecision).toBe("ask");
    agent.log.reject("Bash", { command: "git push origin one" }).interrupt();
    agent.save();
    await agent.say("Go over the tests again.");
    const { permissionDecisionReason: denial } = await ask("git push origin two", "dontAsk");
    agent.log.call("Bash", { command: "git push origin two" }, denial, { failed: true });
    expect((await ask("git push origin three")).permissionDecision).toBe("ask");
    const { lines } = agent.log.run("git push origin three");
    for (let i = 0; i < 250; i++) agent.log.read(`src/${i}.ts`);
    for (const line of lines.slice(-502)) line.timestamp = new Date().toISOString();
    await agent.stop();

    const inspector = await startInspector([], { cwd: place.project, home: place.home });
    onTestFinished(() => inspector.stop());
    const page = await open(`${inspector.url}&view=rules`);
    await eventually(() => row(page, "Ask me before").locator(".doings li").allInnerTexts()).toEqual([
      expect.stringMatching(/^asked, and allowed git push origin three/),
      expect.stringMatching(/^asked, and refused git push origin one/),
      expect.stringMatching(/^stopped git push origin two/),
    ]);
    expect(await place.faults()).toEqual([]);
  });

  test("a rule that two transcripts repeat is suggested, though the ledger has neither, and can be pinned", async () => {
    const shop = await project();
    shop.save(said(shop, "aaaaaaaa", [VENDOR]));
    shop.save(said(shop, "bbbbbbbb", ["Hello", `Sign the tags. ${VENDOR}`]));
    const page = await shop.open("view=rules");
    await shows(row(page, VENDOR)).toMatch(/not kept\s+suggested/);
    await press(row(page, VENDOR), "Pin");
    await shows(row(page, VENDOR)).toContain("Unpin");
    expect(await rulesInForce(shop.ledger)).toMatchObject([{ text: VENDOR, scope: "project" }]);
  });

  test("words that are no rule stay in the handoff's quotes, and revoked ones do not", async () => {
    const shop = await project();
    await captureTranscript(shop.ledger, said(shop, "aaaaaaaa", [`Port the exporter. ${VENDOR} ${GENERATED}`]));
    const page = await shop.open("view=rules&session=aaaaaaaa");
    await confirm(row(page, VENDOR), "Not a rule");
    await confirm(row(page, GENERATED), "Revoke");
    await shows(page.locator(".titled")).toContain("0 rules in force");
    await follow(page, "aaaaaaaa");
    await follow(page, "Handoff");
    await shows(page.locator(".document")).toContain(VENDOR);
    await shows(page.locator(".document")).not.toContain(GENERATED);
  });

  test("a session shows its own rules and no other's, and as many as its heading says", async () => {
    const shop = await project();
    await captureTranscript(shop.ledger, said(shop, "aaaaaaaa", ["Keep the old endpoint working for now."]));
    shop.save(said(shop, "bbbbbbbb", [GENERATED]).compact("Nothing.").user(MIGRATIONS));
    const page = await shop.open("view=session&session=bbbbbbbb");
    await shows(page.locator("h1")).toMatch(/ 1 of your rules/);
    await follow(page, "2 rules in force");
    await shows(page.locator("main")).toMatch(/2 rules in force[\s\S]*in no ledger/);
    expect(await page.locator(".rule > div > .text").allInnerTexts()).toEqual([GENERATED, MIGRATIONS]);
    expect(await page.locator(".rule .action").count()).toBe(0);
  });
});
