import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { served } from "../../test/server.js";
import { createHandoff } from "../handoff/create-handoff.js";
import { ANSWERS } from "./response-schemas.js";

const RULE = "Never run `git push --force`.";
const MESSAGES = [
  { role: "user", content: `Fix the refund bug. ${RULE}` },
  { role: "assistant", content: "The retry in chargeWithBackoff charges twice." },
];

/** Every answer is held to the shape that the OpenAPI document gives it. */
async function team(options = {}) {
  const server = await served(options);
  const member = await server.member("human:dev-1");
  async function call(route, ...request) {
    const { status, json } = await member.ask(route, ...request);
    expect([status, json.error]).toEqual([200, undefined]);
    expect(ANSWERS[route.split("?")[0]].parse(json)).toEqual(json);
    return json;
  }
  return { ...server, ...member, call };
}

test("messages become rules, a handoff, a verdict and search hits, all in workers or beside them", async () => {
  const { call } = await team({ workers: 2 });
  const captured = await call("events", { session: "chat-1", messages: MESSAGES });
  expect(captured).toMatchObject({ branch: "chat-1", newRules: [{ text: RULE, author: "human" }] });
  expect(await call("events", { session: "chat-1", messages: MESSAGES })).toMatchObject({ added: 0, newRules: [] });
  const later = [{ role: "user", content: "Also cover partial refunds." }];
  expect(await call("events", { session: "chat-1", messages: later, first: 3 })).toMatchObject({ added: 1 });

  const { text } = await call("handoff", { branch: "chat-1", budget: 500 });
  expect(text).toContain(RULE);
  expect(text).toContain("partial refunds");
  expect(await call("rules", { branch: "chat-1" })).toMatchObject([{ text: RULE }]);
  const verdict = (command) => call("guard", { branch: "chat-1", tool: "Bash", input: { command } });
  expect(await verdict("git push --force")).toMatchObject({ kind: "deny" });
  expect(await verdict("git status")).toEqual({ kind: "allow" });
  const { hits } = await call("recall", { query: "chargeWithBackoff" });
  expect(await call("recall", { query: hits[0].ref })).toMatchObject({ kind: "event", text: MESSAGES[1].content });
});

test("a transcript gives the library's handoff, as messages, as text or as the body itself", async () => {
  const { call, ledger } = await team();
  const transcript = JSON.stringify(MESSAGES);
  const { text } = await createHandoff(Buffer.from(transcript), { budget: 300, for: "2024" });
  const headers = { "content-type": "application/octet-stream" };
  const utf16 = Buffer.from(`\ufeff${transcript}`, "utf16le");
  expect(await call("handoff", { transcript, budget: 300, for: "2024" })).toMatchObject({ text });
  expect(await call("handoff?budget=300&for=2024", utf16, { headers })).toMatchObject({ text });
  expect((await call("handoff", { messages: MESSAGES })).text).toContain(RULE);
  expect(await call("audit", { messages: MESSAGES, summary: "Fix the refund bug." })).toMatchObject({ passed: false });
  expect(await call("audit", { messages: MESSAGES, summary: MESSAGES[0].content })).toMatchObject({ passed: true });
  expect(await ledger.archive.sessions()).toEqual([]);
  expect(await call("events?branch=work", transcript, { headers })).toMatchObject({ branch: "work" });
});

test("a call needs no action, and an event that the fold could not read is not stored", async () => {
  const { call, ask, ledger } = await team();
  const called = { kind: "call", author: "agent", ref: "s:1", id: "c", tool: "Bash", input: { command: "ls" } };
  await call("events", { branch: "main", events: [called] });
  expect((await ledger.archive.get({ ref: "s:1" })).event.action).toEqual({ kind: "shell", command: "ls" });
  for (const route of ["events", "archive/append"]) {
    const { json } = await ask(route, { branch: "main", events: [{ kind: "message", author: "human", ref: "s:2" }] });
    expect(json.error).toEqual({ code: "malformed", message: expect.stringContaining("events[0].text") });
  }
  expect(await ledger.archive.get({ ref: "s:2" })).toBeNull();
  expect((await ask("handoff", {})).json.error.message).toContain("branch, messages, transcript");
  expect(await ask("handoff", { branch: "nowhere" })).toMatchObject({ status: 404, code: "no-such-branch" });
});

test.each(["legacy", "auto"])(
  "MCP's own client (%s) uses the tools as an agent, with a person's token",
  async (mode) => {
    const { call, url, token, ledger } = await team({ workers: 1 });
    await call("events", { session: "chat-1", messages: MESSAGES });
    await call("events", { session: "chat-2", messages: [{ role: "user", content: "Tidy the docs." }] });
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp?branch=chat-1", url), { requestInit }));
    onTestFinished(() => client.close());
    const use = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
    expect(await use("rules")).toContain(RULE);
    expect(await use("handoff", { session: "chat-2" })).toContain("Tidy the docs.");
    expect(await use("propose", { kind: "fact", text: "The tests pass" })).toContain("unverified");
    expect(await ledger.branch("chat-1").waiting()).toMatchObject([{ receipt: { by: "agent:dev-1" } }]);
  },
);

test("the inspector shows archived sessions, and drops what is erased", async () => {
  const { call, ask, ledger } = await team({ workers: 1 });
  await call("events", { session: "chat-1", messages: MESSAGES });
  const get = (path) => ask(path, "", { method: "GET" });
  expect((await get("/api/sessions")).json.sessions).toMatchObject([{ id: "chat-1", opening: MESSAGES[0].content }]);
  expect((await get("/api/session?session=chat-1")).status).toBe(200);
  expect((await get("/api/source?session=chat-1&ref=chat-1:2")).text).toContain("chargeWithBackoff");
  await ledger.forget({ branch: "chat-1", refs: ["chat-1:2"] });
  expect((await get("/api/source?session=chat-1&ref=chat-1:2")).text).not.toContain("chargeWithBackoff");
});

test("the OpenAPI document's references resolve, and its patterns are portable", async () => {
  const { json, text } = await (await team()).ask("/openapi.json", "", { method: "GET" });
  const refs = [...text.matchAll(/"\$ref":"#\/([^"]+)"/g)].map(([, path]) => path);
  expect(text).not.toContain("p{Cc}");
  expect(refs).toContain("components/schemas/Receipt");
  expect(refs.filter((path) => !path.split("/").reduce((at, key) => at?.[key], json))).toEqual([]);
});
