import { appendFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import zlib from "node:zlib";
import { expect, test } from "vitest";
import { session } from "../../test/session.js";
import { jsonl, outline, read, saved } from "../../test/transcripts.js";
import { decode } from "./decode.js";
import { MAX_RECORD_BYTES } from "./split-json.js";

const threeLines = () =>
  session()
    .user("one")
    .agent("two")
    .user("three")
    .jsonl()
    .split(/(?<=\n)/);
const bytes = (...texts) => Buffer.from(texts.join(""));

test("a damaged line and a half-written one are skipped with their numbers, and blank lines keep theirs", async () => {
  const [one, two, three] = threeLines();
  const { events, warnings } = await read(bytes(one, two.slice(0, 60), "\n\n", three, two.slice(0, 90)));
  expect(events.slice(1).map((event) => `${event.ref.split(":")[1]} ${event.text}`)).toEqual(["1 one", "4 three"]);
  expect(warnings).toEqual(["line 2 is not valid JSON, and was skipped", "line 5 is half-written, and was skipped"]);
});

test.each([
  ["its start", (line) => line.slice(40)],
  ["its end", (line) => `${line.slice(0, 40)}\n`],
])("a first line that lost %s costs only that line", async (_what, cut) => {
  const [one, two, three] = threeLines();
  const { events, warnings } = await read(bytes(cut(one), two, three));
  expect(outline(events)).toEqual(["agent: two", "human: three"]);
  expect(warnings).toEqual(["line 1 is not valid JSON, and was skipped"]);
});

test("records that were joined on one line are all read, even after a line that is not parsed", async () => {
  const [one, two, three] = threeLines();
  const progress = JSON.stringify({ type: "progress", data: "x".repeat(600) });
  const { events } = await read(bytes(one, "x".repeat(300_000), "\n", progress, two.trim(), "\ufeff", three));
  expect(outline(events)).toEqual(["human: one", "agent: two", "human: three"]);
});

test("warnings are capped, and unknown record types are counted", async () => {
  const text = session().user("one").line({ type: "hologram" }).line({ type: "hologram" }).jsonl();
  const { warnings } = await read(bytes(text, "{oops\n".repeat(25)));
  expect(warnings.slice(10)).toEqual([
    "15 more warnings are not shown",
    'skipped records of unknown types: "hologram" ×2',
  ]);
});

test("invalid UTF-8 costs only its own bytes, and is warned of", async () => {
  const damaged = Buffer.from(session().user("née X fine").jsonl());
  damaged[damaged.indexOf("X")] = 0xff;
  const { events, warnings } = await read(damaged);
  expect(outline(events)).toEqual(["human: née \ufffd fine"]);
  expect(warnings).toEqual([expect.stringContaining("Save it as UTF-8")]);
});

test("a line that a command printed before its JSON is passed over", async () => {
  const document = JSON.stringify({ messages: [{ role: "user", content: "one" }] }, null, 2);
  expect(outline((await read(bytes("Exporting session: ses_1\n", document))).events)).toEqual(["human: one"]);
});

test("what Python writes for a number that is not finite does not cost the record", async () => {
  const { events } = await read(bytes('[{"cost":NaN,"role":"user","content":"a \\"NaN\\" bug","low":-Infinity}]'));
  expect(outline(events)).toEqual(['human: a "NaN" bug']);
});

test("an array that was cut short gives the messages that are whole", async () => {
  const { events, warnings } = await read(bytes('[{"role":"user","content":"one"},{"role":"assis'));
  expect(outline(events)).toEqual(["human: one"]);
  expect(warnings).toEqual(["record 2 is half-written, and was skipped"]);
});

test.each([
  ["empty", "", /is empty/],
  ["empty", "\ufeff \r\n", /is empty/],
  ["binary", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 1, 2, 3]), /binary file/],
  ["binary", Buffer.from('{"role":"user"}', "utf16le"), /UTF-16 with no byte order mark/],
  ["binary", "PK\u0003\u0004rest", /archive/],
  ["unknown-format", "Dear team,\nhello", /starts with "Dear team, hello".*\nFormats: claude-code, /],
  ["unknown-format", '{"name":"shop"}', /--from/],
  ["no-conversation", "[]", /empty list/],
  [
    "no-conversation",
    '{"type":"summary","summary":"A title","leafUuid":"u1"}',
    /Claude Code format, but has no message/,
  ],
  ["damaged", '{"messages":[{"role":"user","cont', /first record is half-written/],
  ["damaged", Buffer.concat([zlib.gzipSync("x").subarray(0, 10), Buffer.alloc(40, 0xff)]), /damaged gzip/],
  ["damaged", `{"a":${"[".repeat(2_000_000)}`, /nests deeper than 200 levels/],
])("a source that cannot be read is refused as %s (%#)", async (code, content, message) => {
  await expect(read(Buffer.from(content))).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("a missing file, a directory and an unknown format are named", async () => {
  const [path] = saved({ "a.jsonl": session().user("one").jsonl() });
  await expect(read(`${path}x`)).rejects.toThrow(`${path}x does not exist`);
  await expect(read(dirname(path))).rejects.toThrow("is a directory");
  await expect(read(path, { from: "telex" })).rejects.toThrow('no format "telex"');
});

test("zstd is read where Node can, and otherwise refused with the way out", async () => {
  const text = session().user("one").jsonl();
  if (zlib.zstdCompressSync) expect(outline((await read(zlib.zstdCompressSync(text))).events)).toEqual(["human: one"]);
  else await expect(read(Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]))).rejects.toThrow("zstd -dc");
});

test("a line over the limit is skipped without being held, and so is an input that nests too deep", async () => {
  const [one, , three] = threeLines();
  const deep = session().start("probe", JSON.parse(`${"[".repeat(300)}${"]".repeat(300)}`));
  async function* source() {
    yield one;
    const block = Buffer.alloc(1 << 20, "x");
    for (let size = 0; size <= MAX_RECORD_BYTES; size += block.length) yield block;
    yield `\n${three}${deep.jsonl()}`;
  }
  const { events, warnings } = await read(source());
  expect(outline(events)).toEqual(["human: one", "human: three", "call toolu_1: probe {}"]);
  expect(warnings).toEqual([
    expect.stringContaining("line 2 is longer than 256 MB"),
    expect.stringContaining("nests deeper"),
  ]);
});

test("a cursor reads only what is new, and does not wait for a line break", async () => {
  const [one, two, three] = threeLines();
  const [path] = saved({ "a.jsonl": `\ufeff${one.repeat(3000)}${two.slice(0, 50)}` });
  const first = await read(path, { growing: true });
  appendFileSync(path, two.slice(50) + three.trim());
  const progress = [];
  const second = await read(path, { cursor: first.cursor, onProgress: (done, total) => progress.push(done / total) });
  expect(outline(second.events)).toEqual(["agent: two", "human: three"]);
  expect(progress).toEqual([1]);
  appendFileSync(path, `\n${two}`);
  expect((await read(path, { cursor: second.cursor })).events[0].ref).toMatch(/:3003$/);
});

test.each([
  ["cut short", session().user("one").jsonl()],
  ["replaced", session().user("uno").agent("dos").user("tres").agent("cuatro").jsonl()],
])("a file that was %s is read again from its start", async (_what, text) => {
  const [path] = saved({ "a.jsonl": threeLines().join("") });
  const { cursor } = await read(path);
  writeFileSync(path, text);
  const again = await read(path, { cursor });
  expect(again).toMatchObject({ restarted: true, events: (await read(path)).events });
  expect(again.warnings).toEqual([expect.stringContaining("cut short or replaced")]);
});

test("a cursor from another release starts afresh", async () => {
  const again = await read(session().user("one"), { cursor: { version: 0, place: "elsewhere" } });
  expect([again.restarted, outline(again.events)]).toEqual([true, ["human: one"]]);
});

test("an array of messages goes on from a cursor, unless it is another array", async () => {
  const messages = Array.from({ length: 40 }, (_, index) => ({ role: "user", content: `step ${index}` }));
  const { cursor } = await read(messages.slice(0, 38));
  expect(outline((await read(messages, { cursor })).events)).toEqual(["human: step 38", "human: step 39"]);
  expect((await read(messages.slice(1), { cursor })).restarted).toBe(true);
});

test("of several conversations in one file, the first is read unless another is chosen", async () => {
  const trials = jsonl(
    [0, 1].map((trial) => ({ task_id: 7, trial, traj: [{ role: "user", content: `trial ${trial}` }] })),
  );
  expect((await read(trials)).warnings).toEqual([expect.stringContaining("only the first was read of 2")]);
  for (const session of ["2", "task7-trial1"])
    expect(outline((await read(trials, { session })).events)).toEqual(["human: trial 1"]);
  await expect(read(trials, { session: "9" })).rejects.toMatchObject({ code: "not-found" });
});

test("a user's text file decodes alike however it was saved", () => {
  for (const file of [Buffer.from("“é”\r\n"), Buffer.from("\ufeff“é”\r"), Buffer.from("\ufeff“é”\r\n", "utf16le")])
    expect(decode(file)).toBe("“é”\n");
});

test("a time with a space for its T is the same time", async () => {
  const clean = threeLines().join("");
  const times = async (text) => (await read(bytes(text))).events.map((event) => event.time);
  expect((await times(clean)).at(-1)).toMatch(/\dT\d/);
  expect(await times(clean.replace(/(?<=-\d\d)T(?=\d\d:)/g, " "))).toEqual(await times(clean));
});
