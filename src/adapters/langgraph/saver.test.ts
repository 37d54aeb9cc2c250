import { AIMessage, HumanMessage, RemoveMessage } from "@langchain/core/messages";
import {
  Annotation,
  Command,
  END,
  interrupt,
  MemorySaver,
  MessagesAnnotation,
  START,
  StateGraph,
} from "@langchain/langgraph";
import { emptyCheckpoint, uuid6 } from "@langchain/langgraph-checkpoint";
import { deltaChannelHistoryTests, validate } from "@langchain/langgraph-checkpoint-validation";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { STORES } from "../../../test/postgres.js";
import { served } from "../../../test/server.js";
import { openLedger } from "../../ledger/open.js";
import { LedgerSaver } from "./saver.js";

const on = (thread_id) => ({ configurable: { thread_id }, recursionLimit: 500 });
const LOOP = { source: "loop", step: 0, parents: {} };
const all = async (tuples) => {
  const found = [];
  for await (const tuple of tuples) found.push(tuple);
  return found;
};

const chat = (checkpointer, step, length = 4) =>
  new StateGraph(MessagesAnnotation)
    .addNode("step", step)
    .addEdge(START, "step")
    .addConditionalEdges("step", ({ messages }) => (messages.length < length ? "step" : END))
    .compile({ checkpointer });

const say = ({ messages }) => ({
  messages: [new AIMessage({ id: `m${messages.length}`, content: `reply ${messages.length}` })],
});
const hello = () => ({ messages: [new HumanMessage({ id: "m0", content: "hello" })] });

describe.each(STORES)("on $name", (store) => {
  let where: string;
  let ledger: Awaited<ReturnType<typeof openLedger>>;
  beforeAll(async () => {
    where = await store.create();
    ledger = await openLedger(where);
  });
  afterAll(() => ledger.close());

  const opened = new Map();
  const initializer = {
    checkpointerName: "LedgerSaver",
    async createCheckpointer() {
      const own = await openLedger(where, { project: uuid6(0) });
      const saver = new LedgerSaver(own);
      opened.set(saver, own);
      return saver;
    },
    destroyCheckpointer: (saver) => opened.get(saver).close(),
  };
  validate(initializer);
  deltaChannelHistoryTests(initializer);

  async function save(saver, config, channel_values) {
    const checkpoint = { ...emptyCheckpoint(), id: uuid6(0), channel_values };
    const stored = await saver.put(config, checkpoint, LOOP, {});
    return { stored, read: (await new LedgerSaver(ledger, saver.serde).get(stored)).channel_values };
  }

  test.each([
    ["its text", (message) => Object.assign(message, { content: "changed" })],
    ["a field deep inside it", (message) => Object.assign(message.tool_calls[0].args.where, { city: "Oslo" })],
    ["a list inside it", (message) => message.tool_calls.pop()],
    ["a new key", (message) => Object.assign(message.additional_kwargs, { seen: true })],
    ["a date beside it", (_, note) => note.at.setUTCFullYear(2030)],
  ])("a message changed in place is saved as it now is: %s", async (name, change) => {
    const saver = new LedgerSaver(ledger);
    const tool_calls = [{ id: "c1", name: "find", args: { where: { city: "Lyon" } } }];
    const messages = [new AIMessage({ content: "first", tool_calls }), { at: new Date(0) }];
    const before = await save(saver, on(name), { messages });
    change(...messages);
    const after = await save(saver, before.stored, { messages });
    const expected = await saver.serde.loadsTyped(...(await saver.serde.dumpsTyped(messages)));
    expect(after.read.messages).toEqual(expected);
    expect(after.read.messages).not.toEqual(before.read.messages);
    expect((await saver.get(before.stored)).channel_values).toEqual(before.read);
  });

  test("a list that grows is saved whole, whichever of its items is changed, moved or dropped on the way", async () => {
    const saver = new LedgerSaver(ledger);
    const messages = [];
    const changes = [
      () => {},
      () => Object.assign(messages[3], { content: "changed" }),
      () => Object.assign(messages[70].additional_kwargs, { seen: true }),
      () => delete messages[70].additional_kwargs.seen,
      () => messages.splice(5, 2, messages[6], messages[5]),
      () => messages.splice(-50),
      () => saver.deleteThread("grows"),
    ];
    let stored = on("grows");
    for (const [step, change] of changes.flatMap((each) => [() => {}, each]).entries()) {
      await change();
      const added = Array.from({ length: step === 11 ? 0 : 40 }, (_, i) => new AIMessage(`${step}.${i}`));
      if (step > 0) await saver.putWrites(stored, [["messages", added]], "task");
      messages.push(...added);
      if (step === 2) added[1].content = "changed after its write";
      const saved = await save(saver, stored, { messages: [...messages] });
      expect(JSON.stringify(saved.read.messages)).toBe(JSON.stringify(messages));
      stored = saved.stored;
    }
  });

  test("a list survives any series of edits, and so does every earlier version", async () => {
    const edit = fc.tuple(
      fc.nat(200),
      fc.nat(40),
      fc.array(fc.record({ n: fc.nat(50) }), { maxLength: 90, size: "max" }),
    );
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
      const saver = new LedgerSaver(ledger);
      const items = [];
      const versions = [];
      for (const [at, remove, added] of edits) {
        items.splice(at, remove, ...added);
        const { stored } = await save(saver, versions.at(-1)?.stored ?? on(uuid6(0)), { items });
        versions.push({ stored, json: JSON.stringify(items) });
      }
      for (const { stored, json } of versions)
        expect((await saver.get(stored)).channel_values.items).toEqual(JSON.parse(json));
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test("a step sends what changed, however long the thread is", async () => {
    const sizes = [];
    const put = (checkpoint) => sizes.push(JSON.stringify(checkpoint).length) && ledger.checkpoints.put(checkpoint);
    await chat(new LedgerSaver({ checkpoints: { ...ledger.checkpoints, put } }), say, 200).invoke(hello(), on("long"));
    expect(sizes.length).toBeGreaterThan(200);
    expect(Math.max(...sizes)).toBeLessThan(5000);
  });

  test("bytes, NUL, half a surrogate pair and credentials come back exactly, also through a binary serializer", async () => {
    const values = {
      bytes: new Uint8Array([0, 255, 1]),
      text: `a\0b\ud800 password=hunter2hunter2 ${"é".repeat(200)}`,
    };
    const plain = new LedgerSaver(ledger);
    const flip = (bytes) => Uint8Array.from(bytes, (byte) => byte ^ 0xff);
    const flipping = {
      dumpsTyped: async (value) => plain.serde.dumpsTyped(value).then(([type, bytes]) => [`x:${type}`, flip(bytes)]),
      loadsTyped: (type, bytes) => plain.serde.loadsTyped(type.slice(2), flip(bytes)),
    };
    expect((await save(plain, on("exact"), values)).read).toEqual(values);
    expect((await save(new LedgerSaver(ledger, flipping), on("flipped"), values)).read).toEqual(values);
  });

  test("a thread that another process deleted is written whole again", async () => {
    const saver = new LedgerSaver(ledger);
    const { messages } = hello();
    const { stored } = await save(saver, on("deleted"), { messages });
    await new LedgerSaver(ledger).deleteThread("deleted");
    expect((await save(saver, stored, { messages })).read.messages[0].content).toBe("hello");
  });

  test("history, edits, forks and replays give what LangGraph's own saver gives", async () => {
    async function story(saver) {
      const graph = chat(saver, say, 70);
      await graph.invoke(hello(), on("story"));
      await graph.updateState(on("story"), { messages: [new RemoveMessage({ id: "m2" })] });
      const history = await all(graph.getStateHistory(on("story")));
      await graph.updateState(history[5].config, undefined, "__copy__");
      await graph.updateState(history.at(-1).config, undefined, "__copy__");
      await graph.invoke(null, { ...history[3].config, recursionLimit: 500 });
      const states = await all(graph.getStateHistory(on("story")));
      return states.map(({ values, next, metadata }) => [
        values.messages?.map(({ id }) => id).join(),
        next,
        metadata.source,
      ]);
    }
    expect(await story(new LedgerSaver(ledger))).toEqual(await story(new MemorySaver()));
  });

  test("an interrupted subgraph resumes under a new saver", async () => {
    const State = Annotation.Root({ answer: Annotation() });
    const inner = new StateGraph(State)
      .addNode("ask", () => ({ answer: interrupt("ok?") }))
      .addEdge(START, "ask")
      .compile();
    const outer = () =>
      new StateGraph(State)
        .addNode("inner", inner)
        .addEdge(START, "inner")
        .compile({ checkpointer: new LedgerSaver(ledger) });
    await outer().invoke({ answer: "" }, on("nested"));
    expect(await outer().invoke(new Command({ resume: "yes" }), on("nested"))).toEqual({ answer: "yes" });
  });

  test("forgetting a branch deletes its thread, and no other", async () => {
    const saver = new LedgerSaver(ledger);
    for (const thread of ["gone", "kept"]) await chat(saver, say).invoke(hello(), on(thread));
    await ledger.forget({ branch: "gone", everything: true });
    expect(await saver.get(on("gone"))).toBeUndefined();
    expect((await saver.get(on("kept"))).channel_values.messages).toHaveLength(4);
  });

  test("a reader limited to one thread lists and reads no other", async () => {
    for (const thread of ["mine", "theirs"]) await chat(new LedgerSaver(ledger), say).invoke(hello(), on(thread));
    await ledger.grant({ id: "one-thread", to: "agent:guest", rights: ["read"], scope: { branch: "mine" } });
    const guest = new LedgerSaver(ledger.as({ kind: "agent", id: "guest", limitedTo: "agent:guest" }));
    expect(new Set((await all(guest.list({}))).map(({ config }) => config.configurable.thread_id))).toEqual(
      new Set(["mine"]),
    );
    await expect(guest.get(on("theirs"))).rejects.toMatchObject({ code: "forbidden" });
    await expect(guest.deleteThread("mine")).rejects.toMatchObject({ code: "forbidden" });
  });
});

test("a graph runs and resumes on a server's ledger", async () => {
  const { ledger } = await (await served()).member("operator:app");
  await chat(new LedgerSaver(ledger), say, 20).invoke(hello(), on("remote"));
  const { messages } = await chat(new LedgerSaver(ledger), say, 22).invoke({ messages: [] }, on("remote"));
  expect(messages.map(({ id }) => id)).toEqual(Array.from({ length: 22 }, (_, i) => `m${i}`));
});
