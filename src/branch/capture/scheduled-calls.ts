// A call that goes through the ledger is seen in the events too. The ledger knows how it ended; the events only suggest it.
import type { Intent } from "../../kernel/proposal.js";
import { waitingEffect } from "../../ledger/effects/approvals.js";
import type { Ledger } from "../../ledger/ledger.js";
import { effectOf } from "../../record/work/effects.js";
import { actionOf } from "../../transcript/action.js";
import { OBSERVED } from "../entries.js";

/** A call's events are archived within a step of its effect, so only the newest items are read. */
const RECENT = 32;

/** The key that the record gives the same call. */
export const recordKeyOf = ({ type, payload }: Intent): string | undefined =>
  effectOf(type, payload, actionOf(type, payload))?.key;

/** The record's keys for the calls that were lately scheduled on a branch, or that wait for approval there. */
export async function scheduledKeys(ledger: Ledger, branch: string): Promise<Set<string | undefined>> {
  const [state] = await ledger.branches({ ids: [branch] });
  const [waiting, effects] = await Promise.all([
    ledger.outcomes({ branch, waiting: true }),
    ledger.effects({ branch, after: Math.max(0, (state?.size ?? 0) - RECENT) }),
  ]);
  const calls = [...waiting.flatMap((outcome) => waitingEffect(outcome) ?? []), ...effects];
  return new Set(calls.filter(({ type }) => type !== OBSERVED).map(recordKeyOf));
}
