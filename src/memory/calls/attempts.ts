// Each try at one action is an effect of its own, bound to its input. The first has the key's id, and the next ones
// `ID.2`, `ID.3` and so on. A new one starts only when the last is known not to stand, so only the last matters.
import { HeldoverError } from "../../error.js";
import type { Schedule } from "../../kernel/proposal.js";
import { waitingEffect } from "../../ledger/effects/approvals.js";
import { idFromArguments } from "../../ledger/effects/run-once.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Effect, Outcome } from "../../ledger/results.js";

export type Attempt = { readonly branch: string; readonly id: string } & (
  | { readonly kind: "waiting"; readonly outcome: Outcome; readonly effect: Schedule }
  | { readonly kind: "committed"; readonly effect: Effect }
);

const AT_ONCE = 4;

const isLostInJson = (value: unknown): boolean =>
  ["function", "symbol", "bigint"].includes(typeof value) ||
  (typeof value === "number" && !Number.isFinite(value)) ||
  value instanceof Map ||
  value instanceof Set;

/** JSON writes NaN and a function as null, and a Map as {}, which would make different calls look the same. */
export function exactJson(value: unknown, refuse: (lost: unknown) => never): unknown {
  return JSON.parse(JSON.stringify(value, (_, each) => (isLostInJson(each) ? refuse(each) : each)) ?? "null");
}

/** The id of an action's first attempt on a branch. */
export function actionId(branch: string, tool: string, key: unknown): string {
  const refuse = (value: unknown): never => {
    throw new HeldoverError(
      "bad-key",
      `The key of effect ${tool} gave ${String(value)} for this input, so it was not run. A key must be JSON, and not null.`,
    );
  };
  return idFromArguments(branch, tool, exactJson(key ?? refuse(key), refuse));
}

const attemptId = (action: string, n: number): string => (n === 1 ? action : `${action}.${n}`);

function waitingAs(outcomes: readonly Outcome[], branch: string, id: string): Attempt | undefined {
  for (const outcome of outcomes) {
    const effect = waitingEffect(outcome);
    if (effect?.id === id) return { kind: "waiting", branch, id, outcome, effect };
  }
  return undefined;
}

export const committed = (effect: Effect): Attempt => ({
  kind: "committed",
  branch: effect.branch,
  id: effect.id,
  effect,
});

// Both of these read what waits first. An answer that comes between the two reads is then seen as an effect.

export async function readAttempt(ledger: Ledger, branch: string, id: string): Promise<Attempt | undefined> {
  const waiting = await ledger.outcomes({ branch, waiting: true });
  const [effect] = await ledger.effects({ branch, ids: [id] });
  return effect ? committed(effect) : waitingAs(waiting, branch, id);
}

/** An action's last attempt, and the id for the one after it. */
export async function lastAttempt(
  ledger: Ledger,
  branch: string,
  action: string,
): Promise<{ readonly last: Attempt | undefined; readonly nextId: string }> {
  const waiting = await ledger.outcomes({ branch, waiting: true });
  const effects: Effect[] = [];
  for (let size = AT_ONCE; ; size *= 2) {
    const ids = Array.from({ length: size }, (_, i) => attemptId(action, effects.length + i + 1));
    const page = await ledger.effects({ branch, ids });
    effects.push(...page);
    if (page.length < size) break;
  }
  const [newest, nextId] = [effects.at(-1), attemptId(action, effects.length + 1)];
  return { last: waitingAs(waiting, branch, nextId) ?? (newest && committed(newest)), nextId };
}
