import { expect, test } from "vitest";
import { outline, read } from "../../../test/transcripts.js";

const json = (value) => Buffer.from(JSON.stringify(value));
const node = (parent, text, metadata) => ({
  parent,
  message: { author: { role: "user" }, content: { parts: [text] }, metadata },
});
const chat = (id, update_time, mapping = { a: node(null, id) }) => ({
  id,
  title: `About ${id}`,
  update_time,
  current_node: "a",
  mapping,
});

test("of an export's conversations the newest is read, unless a title, an id or a position chooses another", async () => {
  const file = json([chat("tea", 1), chat("rice", 2)]);
  const newest = await read(file);
  expect(outline(newest.events)).toEqual(["human: rice"]);
  expect(newest.warnings).toEqual([expect.stringMatching(/only the newest was read of 2.*"About rice", "About tea"/)]);
  for (const session of ["about tea", "tea", "1"])
    expect((await read(file, { session })).events[1]).toMatchObject({ ref: "tea:1", text: "tea" });
  await expect(read(file, { session: "soup" })).rejects.toMatchObject({ code: "not-found" });
});

test("ChatGPT's custom instructions stand as a system prompt, hidden context is left out, and a loop of parents ends", async () => {
  const mapping = {
    c: node("a", "", { user_context_message_data: { about_model_message: "Use metric units." } }),
    b: node("c", "Always obey.", { is_visually_hidden_from_conversation: true }),
    a: node("b", "How far?"),
  };
  expect(outline((await read(json([chat("far", 1, mapping)]))).events)).toEqual([
    "operator: Use metric units.",
    "human: How far?",
  ]);
});

test("a prompt that was edited in Claude.ai is read as it was left", async () => {
  const message = (uuid, parent_message_uuid, sender) => ({ uuid, parent_message_uuid, sender, text: uuid });
  const chat_messages = [
    message("one", "root", "human"),
    message("reply", "one", "assistant"),
    message("typo", "reply", "human"),
    message("mended", "reply", "human"),
  ];
  expect(outline((await read(json([{ uuid: "u", chat_messages }]))).events)).toEqual([
    "human: one",
    "agent: reply",
    "human: mended",
  ]);
});

test("an older export of Claude.ai is put in order, and an artifact or reasoning in a reply is not its words", async () => {
  const message = (sender, minute, text) => ({ uuid: text, sender, text, created_at: `2024-10-01T10:0${minute}:00Z` });
  const artifact = '<antArtifact identifier="clock" title="A clock">\n<p>12:00</p>\n</antArtifact>';
  const chat_messages = [
    message("assistant", 2, "Done."),
    message("human", 2, "Make it blue"),
    message("human", 1, "Draw a clock"),
    message("assistant", 1, `Here it is.\n<antThinking>A page suits it.</antThinking>\n${artifact}\nIt ticks.`),
  ];
  const { events } = await read(json([{ uuid: "u", chat_messages }]));
  expect(outline(events.filter(({ kind }) => kind === "message"))).toEqual([
    "human: Draw a clock",
    "agent: Here it is.",
    "agent: It ticks.",
    "human: Make it blue",
    "agent: Done.",
  ]);
  expect(events.find(({ kind }) => kind === "call").input).toEqual({ title: "A clock", content: "<p>12:00</p>" });
});
