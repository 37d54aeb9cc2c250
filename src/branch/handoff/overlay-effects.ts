// Merges the effects that the ledger holds with those that the record saw in the events. Where they differ, the ledger
// is right.
import type { Time } from "../../kernel/state.js";
import type { Approval, Ground, Effect as LedgerEffect } from "../../ledger/results.js";
import type { Effect, Note, WorkRecord } from "../../record/record.js";
import { clip, oneLine } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import { printed } from "../../transcript/json.js";
import { mask } from "../../transcript/mask.js";
import { recordKeyOf } from "../capture/scheduled-calls.js";
import { effectId, OBSERVED } from "../entries.js";
import { answerText, doubtText, effectNews, waitingNews } from "./ledger-wording.js";

export interface LedgerEffects {
  readonly effects: readonly LedgerEffect[];
  readonly approvals: readonly Approval[];
  /** Of the entries and effects that are in doubt, by `entry:ID` or `effect:ID`. */
  readonly grounds: ReadonlyMap<string, readonly Ground[]>;
  /** The day of a time or of a ref's event, as a suffix. It is empty unless the work spans days. */
  dated(when: { readonly time?: Time | undefined; readonly ref?: string | undefined }): string;
}

const LONGEST_RESULT = 140;

/**
 * A call that has not run, of which only the answer to its approval matters. It goes in a note, not among the effects.
 */
const isAnswerOnly = ({ state, approval, call }: LedgerEffect): boolean =>
  (state === "pending" || state === "cancelled" || state === "failed") &&
  (approval !== undefined || (call !== undefined && state !== "failed"));

function stateOf({ state, outcome }: LedgerEffect): readonly [Effect["state"], remark?: string] | undefined {
  if (state === "cancelled") return undefined;
  if (state === "pending") return ["unknown", "scheduled: the ledger will deliver it"];
  if (state === "running") return ["unknown", "being delivered"];
  if (state === "compensated") return ["done", "since undone"];
  if (state === "needs-review" && outcome === "failed") return ["failed"];
  return state === "needs-review" && outcome === "unknown" ? ["unknown", "a person has to review it"] : [state];
}

function resultText({ call, outcome, result }: LedgerEffect): string {
  // A result is shown only for a tool call. The agent never saw the result of an effect that a worker delivered.
  const text = call && outcome === "done" ? oneLine(mask(printed(result))) : "";
  return text && ` → ${code(clip(text, LONGEST_RESULT))}`;
}

export function effectsOf(record: WorkRecord, ledger: LedgerEffects): Effect[] {
  const byId = new Map(record.resume.effects.map((effect) => [effectId(effect), effect]));
  const byKey = new Map(record.resume.effects.toReversed().map((effect) => [effect.key, effect]));
  // A call that goes through the ledger is also seen in the events, again each time that it is issued.
  const ledgers = new Set([
    ...ledger.effects.filter(({ type }) => type !== OBSERVED).map(recordKeyOf),
    ...ledger.approvals.map(({ type, input }) => recordKeyOf({ type, payload: input })),
  ]);
  return ledger.effects.flatMap((effect): Effect[] => {
    const [state, remark] = stateOf(effect) ?? [];
    const observed = effect.type === OBSERVED;
    const seen = observed ? byId.get(effect.id) : byKey.get(recordKeyOf(effect) ?? "");
    const troubled = state === "held" || state === "needs-review";
    // An observed effect is shown only while the record lists it. The record drops a failure once a later try succeeds.
    const matters = !observed || troubled || (seen && !ledgers.has(seen.key));
    if (!state || effect.erased || !matters || isAnswerOnly(effect)) return [];

    const ref = effect.refs?.[0] ?? seen?.ref ?? "";
    const own = `${effect.text ?? effect.type}${resultText(effect)}`;
    const remarks = [
      effect.approval && answerText(effect.approval),
      troubled ? doubtText(effect, ledger.grounds.get(`effect:${effect.id}`) ?? []) : remark,
    ].filter(Boolean);
    const text = [
      seen && seen.state === effect.outcome && !effect.call ? seen.text : own,
      ledger.dated(observed ? { ref } : { time: effect.ended ?? effect.time }),
      remarks.length > 0 ? ` (${remarks.join("; ")})` : "",
    ];
    return [{ ref, key: seen?.key ?? effect.id, text: text.join(""), state }];
  });
}

/** The calls that have not run: those that are `open`, waiting for a person or their turn, and those that are `closed`. */
export function callsNotRun({ effects, approvals }: LedgerEffects): { open: Note[]; closed: Note[] } {
  const answered = effects.filter((effect) => !effect.erased && isAnswerOnly(effect));
  const noteOf = (effect: LedgerEffect): Note => ({ text: effectNews(effect, []) });
  return {
    open: [
      ...approvals.map((approval) => ({ text: waitingNews(approval) })),
      ...answered.filter(({ state }) => state === "pending").map(noteOf),
    ],
    closed: answered.filter(({ state }) => state !== "pending").map(noteOf),
  };
}
