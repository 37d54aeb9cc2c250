import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../test/cli.js";
import { put, standing } from "../../../test/ledger.js";
import { served } from "../../../test/server.js";
import { openLedger } from "../open.js";
import { connect } from "./client.js";

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** A client whose requests all arrive, through a proxy under a path, but which loses the next `lose.count` answers. */
async function unlucky() {
  const { url: target, member } = await served();
  const { token, ledger: direct } = await member("operator:app");
  const lose = { count: 0 };
  const { url } = await listen((incoming, outgoing) => {
    const { method, headers } = incoming;
    const forward = request(target + incoming.url.replace("/team", ""), { method, headers }, (answer) => {
      if (lose.count === 0) return answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      answer.resume();
      return lose.count-- % 2 ? outgoing.destroy() : outgoing.writeHead(502).end("<h1>Bad gateway</h1>");
    });
    incoming.pipe(forward);
  });
  const ledger = await openLedger(`${url}/team/`, { token });
  onTestFinished(() => ledger.close());
  return { ledger, direct, lose };
}

test("a proposal whose answer is lost is sent again, and commits once", async () => {
  const { ledger, direct, lose } = await unlucky();
  lose.count = 3;
  expect(await ledger.branch("main").commit([put("a")])).toMatchObject({ head: { seq: 1 } });
  expect(lose.count).toBe(0);
  expect(await direct.log({ branch: "main" })).toHaveLength(1);
});

test("a claim whose answer is lost does not take a second effect", async () => {
  const { ledger, direct, lose } = await unlucky();
  for (const id of ["one", "two"]) await direct.branch("main").schedule("mail", {}, { id });
  lose.count = 1;
  await expect(ledger.claim({ types: ["mail"] })).rejects.toMatchObject({ code: "ledger-unavailable" });
  expect(await standing(direct.branch("main"))).toEqual({ one: "running", two: "pending" });
});

test("events that do not fit one request are archived in several, in order", async () => {
  const { ledger } = await (await served({ limits: { bodyBytes: 1000 } })).member("human:dev-1");
  const said = (n, text) => ({ kind: "message", author: "human", ref: `s:${n}`, text });
  const events = [1, 2, 3, 4, 5].map((n) => said(n, "word ".repeat(100)));
  expect(await ledger.archive.append({ branch: "main", events })).toEqual({ added: 5 });
  expect((await ledger.archive.read({ branch: "main" })).events.map(({ event }) => event)).toEqual(events);
  const huge = ledger.archive.append({ branch: "main", events: [said(6, "word ".repeat(8_000_000))] });
  await expect(huge).rejects.toMatchObject({ code: "too-large" });
});

test("a refresh finds changed files under the client's root, and reads no others", async () => {
  const { url, member } = await served();
  const [root, elsewhere] = [scratch(), scratch()];
  const ledger = await connect(url, { token: (await member("human:dev-1")).token, root });
  onTestFinished(() => ledger.close());
  const files = { same: join(root, "a"), changed: join(root, "b"), gone: join(root, "c"), other: join(elsewhere, "d") };
  for (const [id, path] of Object.entries(files)) {
    writeFileSync(path, "before");
    await ledger.branch("main").fact(`about ${id}`, { id, files: [path] });
  }
  for (const path of [files.changed, files.other]) writeFileSync(path, "after");
  rmSync(files.gone);
  await ledger.branch("main").refresh();
  const expected = { same: "current", changed: "suspect", gone: "suspect", other: "current" };
  expect(await standing(ledger.branch("main"))).toEqual(expected);
});

test("what keeps a client from connecting is named, without its token", async () => {
  const { url, server } = await listen((_, outgoing) => outgoing.writeHead(302, { location: "/login" }).end());
  const why = (where, options) => connect(where, options).catch(({ code, message }) => `${code}: ${message}`);
  const token = "a-secret";
  expect(await why(url)).toMatch(/^unauthenticated: .*HELDOVER_TOKEN/);
  expect(await why(url, { token })).toMatch(/^not-a-ledger: .*302/);
  expect(await why(url, { token, policy: () => {} })).toMatch(/^bad-option: .*--config/);
  expect(await why(url.replace("//", `//me:${token}@`))).toMatch(/^unknown-ledger: (?!.*secret)/);
  server.close().closeAllConnections();
  expect(await why(url, { token, retryMs: 0 })).toMatch(/^ledger-unavailable: (?!.*secret).*cannot be reached/);
});
