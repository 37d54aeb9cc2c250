import { describe, expect, test } from "vitest";
import { put } from "../../test/ledger.js";
import { STORES } from "../../test/postgres.js";
import { served } from "../../test/server.js";
import { revokeToken } from "./tokens.js";

/** Server-sent events, each as an object of its fields. */
async function follow(url, token, query, headers = {}) {
  const response = await fetch(`${url}/v1/projects/-/stream?${query}`, {
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  async function* events() {
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks.filter((block) => block !== ":")) {
        yield Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/)));
      }
    }
  }
  const all = events();
  return { next: async () => (await all.next()).value, close: () => all.return() };
}

describe.each(STORES)("$name", ({ create }) => {
  test("a stream carries another server's commits in order, and resumes anywhere with no gap", async () => {
    const where = await create();
    const [one, two] = [await served({ where }), await served({ where })];
    const { ledger, token } = await one.member("human:dev-1");
    const commit = (id) => ledger.branch("main").commit([put(id, { text: `about\n\n${id}` })]);
    await commit("a");
    const first = await follow(two.url, token, "branch=main");
    expect(await first.next()).toMatchObject({ id: "1", event: "commit" });
    await commit("b");
    expect(JSON.parse((await first.next()).data)).toMatchObject({ seq: 2, entries: [{ text: "about\n\nb" }] });
    await first.close();
    await commit("c");
    await commit("d");
    const second = await follow(one.url, token, "branch=main&after=0", { "last-event-id": "2" });
    expect([(await second.next()).id, (await second.next()).id]).toEqual(["3", "4"]);
    await second.close();
  });
});

test("a token that is revoked while it waits gets no further commit", async () => {
  const { url, store, member } = await served();
  const [writer, reader] = [await member("operator:app"), await member("human:dev-1")];
  const stream = await follow(url, reader.token, "branch=main");
  const waiting = reader.ask("log", { branch: "main", waitMs: 20_000 });
  await expect.poll(async () => (await writer.ask("/metrics", "", { method: "GET" })).text).toMatch(/_streams 2\n/);
  await revokeToken(store, reader.id);
  await writer.ledger.branch("main").fact("Salaries went out");
  expect(await stream.next()).toMatchObject({ event: "error", data: expect.stringContaining("revoked") });
  expect(await stream.next()).toBeUndefined();
  expect((await waiting).status).toBe(401);
});

test("stopping ends streams and waits, and lets a commit that is under way finish", async () => {
  let reached = () => {};
  const verifying = new Promise((resolve) => (reached = resolve));
  const slow = () => new Promise((resolve) => reached(resolve));
  const { url, member, close } = await served({ verifiers: { slow }, limits: { shutdownMs: 600_000 } });
  const { ask, token } = await member("operator:app");
  const stream = await follow(url, token, "branch=main");
  const waiting = ask("log", { branch: "quiet", waitMs: 20_000 });
  const evidence = [{ kind: "verifier", name: "slow" }];
  const proposing = ask("propose", { id: "p", branch: "main", operations: [put("a", { evidence })] });
  const release = await verifying;
  await expect.poll(async () => (await ask("/metrics", "", { method: "GET" })).text).toMatch(/_streams 2\n/);
  const closed = close();
  expect(await stream.next()).toBeUndefined();
  expect(await waiting).toMatchObject({ status: 503, code: "shutting-down" });
  release(true);
  expect((await proposing).json.disposition).toBe("commit");
  await closed;
});

test("a reader that leaves frees its place", async () => {
  const { url, member } = await served({ limits: { streams: 1 } });
  const { ask, token, ledger } = await member("operator:app");
  await ledger.branch("main").fact("It is up");
  const stream = await follow(url, token, "branch=main");
  await stream.next();
  expect(await ask("stream?branch=main", "", { method: "GET" })).toMatchObject({ status: 503, code: "server-busy" });
  expect((await ask("log", { branch: "main" })).status).toBe(200);
  await stream.close();
  await expect.poll(async () => (await ask("/metrics", "", { method: "GET" })).text).toMatch(/_streams 0\n/);
});
