import { LONGEST_NOTE, NOTE_TOOL_NAME } from "../../branch/fold/agent-findings.js";
import { fields, str, unpacked } from "../../transcript/json.js";
import { makeRef } from "../../transcript/ref.js";
import type { History } from "../history/history.js";

/** Archives the call at once. The reply that holds it is stored only at the next step, which a crash may prevent. */
export async function keepNote(history: History, session: string, given: unknown): Promise<string> {
  const { text, source } = fields(unpacked(given));
  const input = { text: str(text).trim(), source: str(source).trim() };
  if (input.text === "") return "Nothing was kept: give `text`.";
  if (input.text.length > LONGEST_NOTE)
    return `Nothing was kept: a note has at most ${LONGEST_NOTE} characters. Split it.`;
  const action = { kind: "housekeeping" } as const;
  await history.add((n) => [
    { kind: "call", author: "agent", ref: makeRef(session, n), id: `note-${n}`, tool: NOTE_TOOL_NAME, input, action },
    { kind: "result", author: "tool", ref: makeRef(session, n, 1), call: `note-${n}`, text: "", outcome: "ok" },
  ]);
  return "Kept.";
}
