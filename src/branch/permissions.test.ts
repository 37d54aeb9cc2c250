import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { callFor, callsIn, PLACE, RULE_CASES, verdictOn } from "../../test/guard.js";
import { openLedger } from "../ledger/open.js";
import { isDenial } from "../transcript/result-text.js";
import { captureEvents } from "./capture/capture.js";
import { commit, rulePut } from "./entries.js";
import { judgeCall } from "./guard/judge-call.js";
import { addRule, revokeRule } from "./rules/change-rules.js";
import { importRules } from "./rules/import-rules.js";
import { rulesInForce } from "./rules/rules-in-force.js";

const shared = await openLedger(":memory:");
afterAll(() => shared.close());
let chats = 0;

function chat(ledger = shared) {
  const branch = `chat-${++chats}`;
  let records = 0;
  const add = (event) => captureEvents(ledger, [{ ref: `${branch}:${++records}`, ...event }], { branch });
  const verdict = (call, pending) => {
    const { tool, input } = callFor(call);
    return judgeCall(ledger, { tool, input, branch, pending, ...PLACE });
  };
  return {
    branch,
    verdict,
    user: (text) => add({ kind: "message", author: "human", text }),
    agent: (text) => add({ kind: "message", author: "agent", text }),
    plan: (text) => add({ kind: "plan", author: "agent", text }),
    rules: async () => (await rulesInForce(ledger, { branch })).map(({ text }) => text),
    async attempt(call, fails) {
      const { kind, text } = await verdict(call);
      const stopped = kind === "deny" || kind === "ask";
      const id = `call-${records}`;
      await add({ kind: "call", author: "agent", id, ...callFor(call) });
      await add({
        kind: "result",
        author: "tool",
        call: id,
        text: stopped ? text : "ok",
        outcome: stopped || fails ? "failed" : "ok",
      });
      return kind;
    },
  };
}

const blocksOf = (file) =>
  readFileSync(new URL(`./fixtures/${file}`, import.meta.url), "utf8")
    .trim()
    .split("\n\n")
    .filter((block) => !block.startsWith("#"))
    .map((block) =>
      block
        .replaceAll("⏎", "\v")
        .split("\n")
        .map((line) => line.replaceAll("\v", "\n")),
    );

const MARKS = { deny: "x", ask: "?", allow: ".", remind: "." };

test.each(blocksOf("replies.txt"))("%s, and what is said later", async (rule, call, ...lines) => {
  const wanted = lines.flatMap((line) => callsIn(line).map((reply) => `${line[0]} ${reply}`));
  async function outcome(reply, pinned) {
    const talk = chat();
    await talk.user("fix the refund bug");
    await (pinned ? addRule(shared, { text: rule, author: "human", branch: talk.branch }) : talk.user(rule));
    await talk.agent("Done.");
    const early = (await talk.verdict(call, [reply])).kind;
    await talk.user(reply);
    const { kind } = await talk.verdict(call);
    expect(kind, `the same before and after "${reply}" is captured`).toBe(early);
    return `${(await talk.rules()).includes(rule) ? MARKS[kind] : "+"} ${reply}`;
  }
  for (const pinned of [false, true]) {
    const found = [];
    for (const line of wanted) {
      const got = await outcome(line.slice(2), pinned);
      found.push(line[0] === "=" && "x?".includes(got[0]) ? line : got);
    }
    expect(found).toEqual(wanted);
  }
});

test.each(["conversations.txt", "permissions.txt"].flatMap(blocksOf))("%s", async (_, ...steps) => {
  const talk = chat();
  const played = [];
  for (const step of steps) {
    const [mark, text] = [step[0], step.slice(2)];
    if (mark === ">") await talk.user(text);
    else if (mark === "<") await talk.agent(text);
    else if (mark === "P") await talk.plan(text);
    const got = "><P".includes(mark) ? mark : MARKS[await talk.attempt(text, mark === "!")];
    played.push((mark === "=" && got !== ".") || (mark === "!" && got === ".") ? step : `${got} ${text}`);
  }
  expect(played).toEqual(steps);
});

test("a question that comes of a guess claims no rule, and is known again as a result", async () => {
  const talk = chat();
  await talk.user("Find the slow job, but don't do anything that loses the queued jobs.");
  const { question } = await talk.verdict("celery -A shop purge -f");
  expect(question).toContain("may go against what you said");
  expect(isDenial(question)).toBe(true);
});

test("a permission does not reach a ban that is added after it", async () => {
  const talk = chat();
  await talk.user("From now on you can run `terraform apply`.");
  await addRule(shared, { text: "Never run `terraform apply`.", author: "human", branch: talk.branch });
  expect((await talk.verdict("terraform apply")).kind).toBe("deny");
  await talk.user("run terraform apply");
  expect((await talk.verdict("terraform apply")).kind).toBe("allow");
});

test("every rule gives the same verdicts by chat, by import and by itself", async () => {
  const differing = [];
  const project = await openLedger(":memory:");
  for (const { rule, lines } of RULE_CASES) {
    const [said, imported] = [chat(), chat(project)];
    await said.user(rule);
    await importRules(project, [{ source: "AGENTS.md", markdown: rule }]);
    for (const call of lines.flatMap(callsIn)) {
      const verdicts = [verdictOn(rule, call), await said.verdict(call), await imported.verdict(call)];
      const marks = verdicts.map(({ kind }) => MARKS[kind]);
      if (new Set(marks).size > 1) differing.push(`${marks.join("")} ${rule} | ${call}`);
    }
  }
  await project.close();
  expect(differing).toEqual([]);
});

test.each([
  ["current", ["Don't edit dist/."]],
  ["revoked", []],
])("a %s rule whose span an earlier release drew otherwise keeps its id and its state", async (state, inForce) => {
  const branch = `upgraded-${state}`;
  const said = (n, text) => ({ kind: "message", author: "human", ref: `${branch}:${n}`, text });
  await shared.archive.append({ branch, events: [said(1, "Don't edit dist/. Unless you really have to.")] });
  const put = rulePut({ ref: `${branch}:1`, text: "Don't edit dist/.", span: [0, 17], author: "human", strength: 0.8 });
  await commit(shared, branch, [put]);
  if (state === "revoked") await revokeRule(shared, { id: put.id, branch });
  await captureEvents(shared, [said(2, "thanks")], { branch });
  expect(await rulesInForce(shared, { branch })).toMatchObject(inForce.map((text) => ({ id: put.id, text })));
});

test("an imported rule that was revoked stays so under a heading that now governs it", async () => {
  const project = await openLedger(":memory:");
  const { id } = await addRule(project, { text: "Do not modify src/.", source: "AGENTS.md" });
  await revokeRule(project, { id });
  await importRules(project, [{ source: "AGENTS.md", markdown: "## When reviewing\n- Do not modify src/.\n" }]);
  expect(await rulesInForce(project)).toEqual([]);
  await project.close();
});
