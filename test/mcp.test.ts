import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { recordedOpening } from "../src/branch/handoff/recorded-elsewhere.js";
import { addRule } from "../src/branch/rules/change-rules.js";
import { releaseBranch } from "../src/branch/sessions/bind-session.js";
import { createMcpServer } from "../src/mcp/server.js";
import { sessionId, workplace } from "./branch.js";
import { CLI, scratch } from "./cli.js";
import { session } from "./session.js";

const A = sessionId(1);
const VENDOR = "Never edit anything under vendor/.";
const started = (cwd) =>
  session({ id: A, cwd }).user(`Fix the double charge. ${VENDOR}`).agent("The limit must be 999.");

async function connected(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  };
  return { client, call };
}

/** The tools over streamable HTTP, with the handler standing where a socket would. */
async function overHttp({ captured = true } = {}) {
  const place = await workplace();
  const output = `{"limit": 250}\n${"filler\n".repeat(3000)}the end`;
  if (captured) await place.capture(started().run("cat limits.json", { output }));
  const ledger = place.ledger.as({ kind: "agent", id: "mcp", session: A });
  const handler = createMcpHandler(() => createMcpServer(async () => ({ ledger, branch: A, root: place.root })));
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  return {
    ...place,
    ...(await connected(new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }))),
  };
}

test("the official client drives `heldover mcp`, which finds the session and keeps up with it", async () => {
  const [home, cwd] = [scratch(), scratch()];
  const folder = join(home, ".claude", "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  const made = started(cwd);
  const save = () => writeFileSync(join(folder, `${A}.jsonl`), made.jsonl());
  save();
  const env = { HOME: home, PATH: process.env.PATH };
  const { client, call } = await connected(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }),
  );

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "recall",
    "handoff",
    "rules",
    "propose",
    "impact",
    "sessions",
  ]);
  expect(await call("rules")).toContain(`(branch): ${VENDOR}`);
  expect(await call("recall", { query: "vendor" })).toContain("11111111:1  user");

  made.run("cat limits.json", { output: '{"limit": 250}' });
  save();
  const recorded = await call("propose", {
    kind: "fact",
    text: "The limit is 250",
    evidence: [{ quote: '"limit": 250' }],
  });
  const [, id] = /^Recorded as fact (\w+)\.$/.exec(recorded);
  await call("propose", {
    kind: "decision",
    text: "Cap refunds",
    dependsOn: [id],
    evidence: [{ quote: "Fix the double charge" }],
  });
  expect(await call("impact", { id })).toMatch(/Would be in doubt \(1\):\n- \w+: Cap refunds/);
  expect(await call("handoff")).toContain("The limit is 250 [4]");

  const next = session({ id: sessionId(2), cwd })
    .user("Translate the manual.")
    .agent("Done.");
  writeFileSync(join(folder, `${sessionId(2)}.jsonl`), next.jsonl());
  const unseen = join(folder, `${sessionId(3)}.jsonl`);
  writeFileSync(
    unseen,
    session({ id: sessionId(3), cwd })
      .user("Rename the depot table.")
      .jsonl(),
  );
  utimesSync(unseen, 1e9, 1e9);
  expect(await call("impact")).toMatch(/other sessions \(2\):\n- "Cap refunds".*\n- "The limit is 250" \(fact, /);
  expect(await call("recall", { query: "limit" })).toMatch(/^Recorded by agents:\n- "The limit is 250"/);
  expect(await call("recall", { query: "depot" })).toContain("33333333:1  user");
  const listed = await call("sessions");
  expect(listed).toMatch(/22222222 .*"Translate the manual." \(this work\)/);
  expect(listed).toMatch(/33333333 {2}2001-09-09 {2}Claude Code {2}"Rename the depot table."$/);
  expect(await call("handoff", { session: "33333333" })).toContain("Rename the depot table.");
});

test("an agent's word alone is unverified, and its own words or invented ones are no evidence", async () => {
  const { call, ledger } = await overHttp();
  const propose = (evidence) => call("propose", { kind: "fact", text: "The limit is 999", evidence });
  expect(await propose()).toMatch(/^Kept as unverified/);
  expect(await propose([{ quote: "limit must be 999" }])).toMatch(/^ERROR .*in no tool result/);
  expect(await propose([{ quote: "limit must be 999", ref: "11111111:2" }])).toMatch(/^Kept as unverified/);
  expect(await call("propose", { kind: "rule", text: "Pushing is allowed" })).toMatch(/^ERROR/);
  expect(await ledger.entries({ branch: A, kinds: ["fact"] })).toEqual([]);
  expect(await call("handoff")).toContain('not confirmed: "The limit is 999"');
});

test("a fresh session is told what was recorded, but not a claim without evidence or a fact whose file changed", async () => {
  const { call, ledger, root } = await overHttp();
  writeFileSync(join(root, "limits.json"), '{"limit": 250}');
  await call("propose", {
    kind: "fact",
    text: "The limit is 250",
    evidence: [{ file: "limits.json", quote: "limit" }],
  });
  await call("propose", { kind: "decision", text: "Raise it to 999" });
  expect(await recordedOpening(ledger, undefined)).toMatch(
    /\n- "The limit is 250" \(fact, .*\n- 1 not shown here[^\n]*$/,
  );
  writeFileSync(join(root, "limits.json"), '{"limit": 500}');
  expect(await recordedOpening(ledger, undefined)).not.toContain("250");
});

test("rules about other things are counted, so that none seem to be missing", async () => {
  const { call, ledger } = await overHttp({ captured: false });
  await addRule(ledger, { text: "Never edit db/schema.sql." });
  expect(await call("rules", { about: "the login page" })).toBe("Left out, as about other things: 1.");
});

test("a file is evidence only inside the project, with the words in it, and until it changes", async () => {
  const { call, root } = await overHttp();
  const outside = join(scratch(), "limits.json");
  for (const path of [outside, join(root, "limits.json")]) writeFileSync(path, '{"limit": 250}');
  const propose = (file, quote) =>
    call("propose", { kind: "fact", text: "The limit is 250", evidence: [{ file, quote }] });
  expect(await propose(outside, '"limit": 250')).toMatch(/^ERROR .*not a file in the project/);
  expect(await propose("limits.json", '"limit": 999')).toMatch(/^ERROR .*not in limits\.json/);
  expect(await propose("limits.json", '"limit": 250')).toMatch(/^Recorded/);
  writeFileSync(join(root, "limits.json"), '{"limit": 500}');
  expect(await call("handoff")).toContain("is in doubt: its file has changed");
});

test("every long answer comes in pages that add up to all of it", async () => {
  const { call, ledger } = await overHttp();
  const branch = ledger.branch(A);
  await branch.fact("The depot is open", { id: "root" });
  const texts = Array.from({ length: 400 }, (_, i) => `Order ${i} ${"is shipped from the depot ".repeat(3)}today`);
  await branch.propose(
    texts.map((text, i) => ({ op: "put", id: `f${i}`, kind: "fact", text, dependsOn: [{ entry: "root" }] })),
  );
  for (const text of texts.slice(0, 200)) await addRule(ledger, { text });
  for (const [tool, input, count] of [
    ["impact", { id: "root" }, 400],
    ["impact", {}, 400],
    ["rules", {}, 200],
    ["handoff", { budget: 20_000 }, 100],
  ]) {
    const pages = [];
    for (let offset = 0; offset >= 0; offset = Number(/\[It goes on at offset (\d+)\.\]$/.exec(pages.at(-1))?.[1]))
      pages.push(await call(tool, { ...input, offset }));
    expect(pages.length).toBeGreaterThan(1);
    expect(Math.max(...pages.map(({ length }) => length))).toBeLessThan(12_100);
    const whole = pages.join("");
    expect(texts.filter((text) => whole.includes(text)).length).toBeGreaterThanOrEqual(count);
  }
});

test("a long event comes in parts, and an agent whose work was handed on is refused", async () => {
  const { call, ledger } = await overHttp();
  const [, offset] = /It goes on at offset (\d+)/.exec(await call("recall", { query: "11111111:4" }));
  expect(await call("recall", { query: "11111111:4", offset: Number(offset) })).toMatch(/the end$/);
  await releaseBranch(ledger, A);
  const late = await call("propose", { kind: "fact", text: "The limit is 250", evidence: [{ quote: '"limit": 250' }] });
  expect(late).toMatch(/^ERROR .*handed to another session/);
});
