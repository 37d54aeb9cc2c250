// Adds dates to a handoff whose work spans several days, so that its reader can tell how old each fact and action is.
import type { Time } from "../../kernel/state.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Note, WorkRecord } from "../../record/record.js";
import type { Ref } from "../../transcript/event.js";
import { parseRef } from "../../transcript/ref.js";
import { isPending } from "../fold/branch-fold.js";
import { dayOf } from "./ledger-wording.js";
import type { LedgerEffects } from "./overlay-effects.js";

export interface Days extends Pick<LedgerEffects, "dated"> {
  /** Says which days the work spans. */
  readonly span?: Note;
}

/** Older effects than these rarely have room in a handoff. */
const MOST_EFFECTS = 30;

/** `times` are those of the entries and effects that came from no archived event. */
export async function daysOf(
  ledger: Ledger,
  branch: string,
  record: WorkRecord,
  times: readonly Time[],
): Promise<Days> {
  const { goal, request, stopped, lastStep, effects } = record.resume;
  const timeOf = new Map<Ref | undefined, Time | undefined>();
  async function read(refs: readonly (Ref | undefined)[]): Promise<void> {
    for (const ref of new Set(refs))
      if (ref && parseRef(ref) && !isPending(ref)) timeOf.set(ref, (await ledger.archive.get({ ref, branch }))?.time);
  }
  await read([record.exact.said[0]?.ref, goal?.ref, request?.ref, lastStep?.ref, stopped.ref]);
  const days = [...timeOf.values(), ...times].flatMap((time) => (time ? dayOf(time) : [])).sort();
  if (days[0] === days.at(-1)) return { dated: () => "" };

  await read(effects.slice(-MOST_EFFECTS).map(({ ref }) => ref));
  const said = (what: string, ref: Ref | undefined): string => {
    const time = timeOf.get(ref);
    return time ? ` The ${what} is from ${dayOf(time)}.` : "";
  };
  const asked = said("goal", goal?.ref) + (request?.ref === goal?.ref ? "" : said("latest request", request?.ref));
  return {
    span: { text: `This work runs from ${days[0]} to ${days.at(-1)} (UTC).${asked}` },
    dated({ ref, time = timeOf.get(ref) }) {
      return time ? ` (${dayOf(time)})` : "";
    },
  };
}
