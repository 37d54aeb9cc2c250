// Runs the tool of an effect that this process has leased, and tells the ledger what is known of how it ended.
import { hasCode } from "../../error.js";
import type { Report } from "../../ledger/calls.js";
import { LEASE_MS, underLease } from "../../ledger/effects/dispatch.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Claim, Effect } from "../../ledger/results.js";
import { printed } from "../../transcript/json.js";
import type { EffectOptions } from "../settings.js";
import { failureText, isInterrupt, looksFailed } from "./failure.js";
import { outcomeUnknown } from "./refusals.js";
import { RunsElsewhere } from "./runs-elsewhere.js";

type Ending = { readonly result: unknown } | { readonly error: unknown };

export const isRecoverable = ({ idempotent, lookup }: EffectOptions): boolean => Boolean(idempotent || lookup);

/** The effect is done by now, so a result that JSON cannot hold must not make it look failed. */
function done(result: unknown): Report {
  try {
    return { outcome: "done", result: JSON.parse(JSON.stringify(result) ?? "null") };
  } catch {
    return { outcome: "done", result: printed(result) };
  }
}

async function saysItDidNotAct(options: EffectOptions, ending: Ending): Promise<boolean> {
  const failure = "error" in ending ? ending.error : ending.result;
  if (hasCode(failure, "did-not-act")) return true;
  try {
    return (await options.didNotAct?.(ending)) === true;
  } catch {
    // The application's callback threw. It may expect only an error, as `({ error }) => error.status === 400` does, or
    // only a result.
    return false;
  }
}

/** `unsure` also stands for a look-up that fails, or whose answer could be read either way. */
async function lookUp({ lookup }: EffectOptions, { id, payload }: Effect) {
  try {
    const result = lookup ? await lookup(payload, { key: id }) : null;
    if (result === undefined) return "absent";
    return result === null || looksFailed(result) ? "unsure" : { result };
  } catch (error) {
    if (error instanceof RunsElsewhere) throw error;
    return "unsure";
  }
}

export interface Ran {
  readonly effect: Effect;
  /** What the tool's caller gets. It throws what they should catch. */
  answer(): unknown;
}

export async function runClaimed(
  ledger: Ledger,
  claim: Claim,
  options: EffectOptions,
  execute: (effect: { readonly key: string }) => unknown,
): Promise<Ran> {
  const { idempotent, settleMs = LEASE_MS } = options;
  const recoverable = isRecoverable(options);
  let ending: Ending | undefined;

  /** A request that is still on its way would not be found, so "it did not happen" is believed only after a while. */
  const unknown = (error: string, waitMs = idempotent ? 0 : settleMs): Report => ({
    outcome: "unknown",
    error,
    retryInMs: recoverable ? waitMs : undefined,
  });

  async function attempt(): Promise<Report> {
    const earlier = claim.uncertain ? await lookUp(options, claim.effect) : "absent";
    if (typeof earlier === "object") return done(earlier.result);
    if (earlier === "unsure" && !idempotent) return unknown("Its `lookup` gave no clear answer.", 0);
    try {
      ending = { result: await execute({ key: claim.effect.id }) };
    } catch (error) {
      if (error instanceof RunsElsewhere) throw error;
      ending = { error };
    }
    const failure = "error" in ending ? ending.error : ending.result;
    const didNotAct = isInterrupt(failure) || (await saysItDidNotAct(options, ending));
    if (!didNotAct && "result" in ending && !looksFailed(failure)) return done(failure);
    const error = failureText(failure).slice(0, 100_000);
    // That this try did nothing does not show that an earlier one did nothing.
    if (didNotAct && earlier === "absent")
      return { outcome: "failed", error, retryInMs: isInterrupt(failure) ? 0 : undefined };
    const found = await lookUp(options, claim.effect);
    if (typeof found !== "object") return unknown(error);
    ending = found;
    return done(found.result);
  }

  const effect = await underLease(ledger, claim, LEASE_MS, attempt).catch((error) => {
    throw error instanceof RunsElsewhere ? Object.assign(error, { claim }) : error;
  });
  return {
    effect,
    answer() {
      if (!ending && effect.outcome === "done") return effect.result;
      if (ending && "result" in ending && !(ending.result instanceof Error)) return ending.result;
      const cause = ending && ("error" in ending ? ending.error : ending.result);
      if (isInterrupt(cause) || effect.outcome === "failed") throw cause;
      throw outcomeUnknown(effect, recoverable && effect.state !== "needs-review", { cause });
    },
  };
}
