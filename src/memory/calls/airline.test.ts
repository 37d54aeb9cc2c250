import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../../../test/conversation.js";
import { CORPUS } from "../../../test/needs.js";

const isError = (text) => text.startsWith("Error");
const didNotAct = ({ result }) => isError(result);
const byReservation = { key: ({ reservation_id }) => reservation_id, didNotAct };

const EFFECTS = {
  book_reservation: { key: ({ user_id, flights, payment_methods }) => [user_id, flights, payment_methods], didNotAct },
  cancel_reservation: {
    ...byReservation,
    undoes: ({ reservation_id }, { tool, result }) =>
      tool === "book_reservation" && JSON.parse(result).reservation_id === reservation_id,
  },
  update_reservation_flights: byReservation,
  update_reservation_baggages: byReservation,
  update_reservation_passengers: byReservation,
  send_certificate: { key: ({ user_id }) => user_id, didNotAct },
};

test("in real airline conversations, every call runs, and just those that succeeded are done", {
  tags: "corpus",
}, async () => {
  const folder = join(CORPUS, "transcripts/openai-chat");
  const { again, ledger } = await open({ effects: EFFECTS });
  const outcomes = [];
  for (const conversation of readdirSync(folder).filter((name) => name.startsWith("tau-airline"))) {
    const document = JSON.parse(readFileSync(join(folder, conversation), "utf8"));
    const messages = document.traj ?? document;
    const memory = again({ conversation });
    const calls = new Map();
    const expected = [];
    for (const [i, { role, tool_calls, tool_call_id, content }] of messages.entries()) {
      if (role === "assistant") await memory.prepare(messages.slice(0, i));
      for (const { id, function: call } of tool_calls ?? []) calls.set(id, call);
      if (role !== "tool") continue;
      const { name: tool, arguments: json } = calls.get(tool_call_id);
      const input = JSON.parse(json);
      expect(await memory.run({ tool, input }, () => content), conversation).toBe(content);
      if (tool in EFFECTS) expected.push([tool, input, isError(content) ? "failed" : "done"]);
    }
    const effects = (await ledger.branch(conversation).effects()).filter(({ observed }) => !observed);
    expect(effects.map(({ type, payload, state }) => [type, payload, state])).toEqual(expected);
    outcomes.push(...expected.map(([, , state]) => state));
  }
  expect(new Set(outcomes)).toEqual(new Set(["done", "failed"]));
});
