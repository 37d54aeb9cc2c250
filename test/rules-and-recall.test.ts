import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addRule } from "../src/branch/rules/change-rules.js";
import { openLedger } from "../src/ledger/open.js";
import { heldover, scratch } from "./cli.js";
import { session } from "./session.js";

const VENDOR = "Never edit anything under vendor/.";

/** A person with a home of their own, and a project in which Claude Code has had one session. */
function person() {
  const [home, cwd] = [scratch(), scratch()];
  const made = session({ cwd })
    .user(`Fix the double charge. ${VENDOR}`)
    .run("cat refunds.log", { output: "ok\n\u001b[2Jrefund re_81xk charged twice\nok", exit: 1 });
  const folder = join(home, ".claude", "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${made.lines[0].sessionId}.jsonl`);
  writeFileSync(path, made.jsonl());
  const runIn =
    (where) =>
    (...args) =>
      heldover(args, { cwd: where, env: { HOME: home } });
  const run = runIn(cwd);
  const json = async (...args) => JSON.parse((await run(...args, "--format", "json")).stdout);
  return { home, cwd, path, run, runIn, json };
}

test("with no ledger, recall reads the transcript and creates none", async () => {
  const { home, run, runIn, path } = person();
  const shown = await runIn(scratch())("recall", "6f1c20aa:3");
  expect(shown.stdout).toBe(
    "6f1c20aa:3  result of Bash, failed (exit 1)  2026-03-02 09:00Z  (goes with 6f1c20aa:2)\nok\n\ufffd[2Jrefund re_81xk charged twice\nok\n",
  );
  expect((await run("recall", "re_81xk")).stdout).toContain("6f1c20aa:3  result");
  expect((await runIn(scratch())("recall", "[1]", "--transcript", path)).stdout).toContain(VENDOR);
  expect(await run("recall", "--force")).toMatchObject({ status: 1, stdout: "" });
  expect((await run("rules")).stdout).toContain("No rule is in force");
  expect(readdirSync(home)).toEqual([".claude"]);
});

test("a transcript is taken in without hooks; its rule is listed, guards, is pinned and is revoked", async () => {
  const { run, runIn, json } = person();
  expect((await run("archive", "add")).stdout).toMatch(/4 new events and 1 new rule/);
  const [{ id, ...rule }] = await json("rules", "list");
  expect(rule).toMatchObject({ text: VENDOR, scope: "branch", blocks: expect.stringContaining("vendor") });
  expect((await run("rules", "test", "--write", "vendor/a.js")).status).toBe(1);

  await run("rules", "pin", id.slice(0, 6), "--user");
  expect((await runIn(scratch())("rules", "list")).stdout).toContain(VENDOR);
  expect((await run("rules", "revoke", id)).stdout).toContain("in all your projects and on this branch");
  await run("archive", "add");
  expect(await json("rules", "list")).toEqual([]);
  expect(await run("rules", "revoke", id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("No rule in force"),
  });
});

test("a correction is in the branch's handoff, and a pruned ref says so", async () => {
  const { run } = person();
  await run("archive", "add");
  await run("correct", "next", "read src/retry.ts first");
  expect((await run("handoff", "--branch", "6f1c20aa")).stdout).toContain("read src/retry.ts first");
  expect((await run("archive", "prune", "--before", "2026-04-01")).stdout).toBe("Pruned 2 events.\n");
  expect(await run("recall", "6f1c20aa:3")).toMatchObject({ status: 1, stderr: expect.stringContaining("was pruned") });
  expect((await run("recall", "6f1c20aa:1")).stdout).toContain(VENDOR);
});

test("importing AGENTS.md pins its directives, follows its changes and revives nothing", async () => {
  const { cwd, run, json } = person();
  const write = (...rules) =>
    writeFileSync(
      join(cwd, "AGENTS.md"),
      `\ufeff# Shop\r\n\r\nThe API lives in src/api.\r\n\r\n${rules.map((rule) => `- ${rule}\r\n`).join("")}`,
    );
  write(VENDOR, "Always\u00a0run the tests before a commit.", "Never use lodash.");
  expect((await run("rules", "import")).stdout).toContain("AGENTS.md: 3 rules added, 1 description left out.");
  await run("rules", "revoke", (await json("rules", "list"))[0].id);
  write(VENDOR, "Never use lodash.", "Do not push to main.");
  await run("rules", "import");
  expect((await json("rules", "list")).map(({ text }) => text)).toEqual(["Never use lodash.", "Do not push to main."]);
});

test("a directive that moves to another instructions file stays in force", async () => {
  const { cwd, run, json } = person();
  writeFileSync(join(cwd, "CLAUDE.md"), `- ${VENDOR}`);
  await run("rules", "import");
  writeFileSync(join(cwd, "CLAUDE.md"), "");
  writeFileSync(join(cwd, "AGENTS.md"), `- ${VENDOR}`);
  await run("rules", "import");
  expect(await json("rules", "list")).toMatchObject([{ text: VENDOR, source: "AGENTS.md" }]);
});

test("`rules test` judges as the hook does: by a rule's exact check, and by the files that exist", async () => {
  const { cwd, run } = person();
  const ledger = await openLedger(join(cwd, "ledger.db"));
  await addRule(ledger, { text: "Never run make.", check: { command: "^make deploy" } });
  await addRule(ledger, { text: "Don't add new files to src/" });
  await ledger.close();
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/a.ts"), "");
  const calls = ["make deploy", "make", "touch src/b.ts", "echo > src/a.ts"];
  const tried = await Promise.all(
    calls.map((call) => run("rules", "test", "--ledger", "ledger.db", "--command", call)),
  );
  expect(tried.map(({ status }) => status)).toEqual([1, 0, 1, 0]);
});

test.each([[[]], [["--session", "night-run"]]])(
  "the reader of a handoff that was made from a file with %j is told how to follow its recall line",
  async (flags) => {
    const { path, runIn } = person();
    const cwd = scratch();
    writeFileSync(join(cwd, "chat.json"), JSON.stringify([{ role: "user", content: VENDOR }]));
    const run = runIn(cwd);
    const ref = /`heldover recall (\S+):N`/.exec((await run("handoff", "chat.json", ...flags)).stdout)[1].concat(":1");
    expect((await run("recall", ref)).stderr).toContain("--transcript");
    expect((await run("recall", ref, "--transcript", path)).stderr).toContain("holds no session");
    expect((await run("recall", ref, "--transcript", "chat.json", ...flags)).stdout).toContain(VENDOR);
  },
);

test("a ref is taken as a handoff prints it, and one that names nothing is not searched for", async () => {
  const { run } = person();
  await run("archive", "add");
  expect((await run("recall", "6f1c20aa:[1]")).stdout).toMatch(/^6f1c20aa:1 {2}user/);
  expect((await run("recall", "6f1c20aa:N")).stderr).toContain("N stands for a number");
  expect((await run("recall", "deadbeef:1")).stderr).toContain("found no session named deadbeef");
  expect((await run("rules", "--ledger", "mistyped.db")).stderr).toContain("there is no ledger at");
});

test("a mistake is named, and leaves no ledger behind", async () => {
  const { home, cwd, run } = person();
  const faults = await Promise.all([
    run("archive", "add", "missing.jsonl"),
    run("rules", "import"),
    run("correct", "goal", "x"),
    run("recall", "x", "--ledger", "typo.db"),
  ]);
  expect(faults.map(({ status }) => status)).toEqual([2, 2, 2, 2]);
  expect(faults.map(({ stderr }) => stderr).join("")).toMatch(
    /missing\.jsonl does not exist.*none of AGENTS\.md.*no ledger yet.*no ledger at .*typo\.db/s,
  );
  expect([readdirSync(home), existsSync(join(cwd, "typo.db"))]).toEqual([[".claude"], false]);
});

test("an instruction file that is not UTF-8 is imported with a warning", async () => {
  const { cwd, run } = person();
  writeFileSync(join(cwd, "AGENTS.md"), "- Never edit café/.\n", "latin1");
  expect((await run("rules", "import")).stderr).toContain("Save it as UTF-8");
});
