// The inspector in a browser, on one long session, beside the cost of only parsing and folding it.
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser, startInspector } from "../test/inspector/inspector.js";
import { session } from "../test/session.js";
import { setting } from "./measure.js";

const EVENTS = setting("EVENTS", 50_000);
const ROUNDS = setting("ROUNDS", 2);
const EVENTS_PER_CONTEXT = 1000;
const CLI = join(import.meta.dirname, "../dist/cli.js");
const home = process.env.HOME as string;

const word = (n: number) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] as string);
const prose = (seed: number, lines: number) =>
  Array.from(
    { length: lines },
    (_, i) =>
      `- The ${word(seed * 31 + i + 999)} handler calls ${word(seed * 17 + i * 7 + 999)} before it retries the charge`,
  ).join("\n");

const work = session();
for (let i = 0, compactions = 0; work.lines.length < EVENTS; i++) {
  if (i % 10 === 0)
    work.user(i % 200 === 0 ? `Never edit the ${word(i + 9999)} module by hand.` : `Fix the ${word(i + 999)} handler`);
  work.read(`src/${word(i % 300)}.ts`, prose(i % 300, 30)).edit(`src/${word(i % 300)}.ts`);
  work
    .run("npm test", { output: `${i % 400} passed in ${900 + (i % 70)} ms`, exit: i % 9 === 0 ? 1 : 0 })
    .agent(prose(i, 2));
  if (work.lines.length > (compactions + 1) * EVENTS_PER_CONTEXT) work.compact(prose(compactions++, 170));
}
const file = join(home, "long.jsonl");
writeFileSync(file, work.jsonl());

const times = new Map<string, number>();
async function time(name: string, work: () => unknown): Promise<void> {
  const start = performance.now();
  await work();
  times.set(name, Math.min(times.get(name) ?? Number.POSITIVE_INFINITY, performance.now() - start));
}
function run(...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: home,
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw new Error(String(stderr));
}

const FLOOR = "`heldover handoff` (the floor: read and fold once)";
const browser = await launchBrowser();
for (let round = 0; round < ROUNDS; round++) {
  await time(FLOOR, () => run("handoff", file));
  const inspector = await startInspector([file]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const painted = async (selector: string) => {
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  };
  const step = (name: string, act: () => Promise<unknown>, selector: string) =>
    time(`Inspector: ${name}`, () => act().then(() => painted(selector)));
  const boundary = (back: number) => () => page.locator(".tabs a").nth(-back).dispatchEvent("click");
  const handoff = '[aria-busy="false"] .document';
  await step("open the session, to its painted curve", () => page.goto(inspector.url), "polygon");
  await step("open it again", () => page.reload(), "polygon");
  await step("the first boundary, which loads the tokeniser", boundary(2), handoff);
  await step("another boundary", boundary(3), `.tabs:has(a:nth-last-child(3)[aria-current]) + .columns ${handoff}`);
  await step("move the budget slider", () => page.getByRole("slider").press("ArrowRight"), handoff);
  await step("open a ref", () => page.locator(".items .cite").first().dispatchEvent("click"), "dialog pre");
  await page.keyboard.press("Escape");
  const chosen = '[aria-busy="false"] .events > [aria-current="true"]';
  await step("click the curve, to the timeline there", () => page.mouse.click(713, 170), chosen);
  const last = `.events > [data-ref$=":${work.lines.length}"]`;
  await step(
    "go to the timeline's end",
    () => page.getByRole("link", { name: "End", exact: true }).dispatchEvent("click"),
    last,
  );
  const search = (q: string) => () => page.evaluate((q) => location.assign(`#view=search&q=${q}`), q);
  await step("the first search, which reads the session", search("by hand"), '[aria-busy="false"] a[href$="hand"]');
  await step("another search", search("retries"), '[aria-busy="false"] a[href$="retries"]');
  await page.close();
  await inspector.stop();
}
await browser.close();

const size = (statSync(file).size / 1e6).toFixed(0);
console.log(
  `${work.lines.length} events, ${size} MB, a compaction every ${EVENTS_PER_CONTEXT}; the best of ${ROUNDS}.\n`,
);
console.log("| Step | ms | Against the floor |\n|---|--:|--:|");
for (const [name, ms] of times)
  console.log(`| ${name} | ${ms.toFixed(0)} | ${(ms / (times.get(FLOOR) as number)).toFixed(2)} |`);
