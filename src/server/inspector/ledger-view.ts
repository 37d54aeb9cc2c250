import { rulesInForce } from "../../branch/rules.js";
import { branchOfSession } from "../../branch/sessions.js";
import { HeldoverError } from "../../error.js";
import { type Cause, ENTRY_STATUSES, type Grant, keyOf, PROJECT_BRANCH } from "../../kernel/state.js";
import type { Effect, Entry, Outcome } from "../../ledger/data.js";
import type { Ledger } from "../../ledger/ledger.js";
import { operationText } from "../../ledger/operation-text.js";
import { clip } from "../../text/cut.js";
import { mask } from "../../transcript/mask.js";
import { shortSession } from "../../transcript/ref.js";
import type { Action, LedgerView, Thing, Waiting } from "./views.js";

const LIMITS = { branches: 50, commits: 200, thingsInCommit: 12, graph: 300, text: 600 };
const NO_LEDGER: LedgerView = { branches: [], rules: [], history: [], graph: { things: [], more: 0 }, review: [] };

const shown = (text: string): string => clip(mask(text), LIMITS.text);

const entryThing = ({ id, kind, text, status, refs, dependsOn, erased }: Entry): Thing => ({
  key: `entry:${id}`,
  kind,
  text: erased ? "(erased)" : shown(text),
  status,
  ref: refs?.[0],
  dependsOn: dependsOn.map(keyOf),
});

const effectThing = ({ id, type, text, state, refs, dependsOn, erased }: Effect): Thing => ({
  key: `effect:${id}`,
  kind: "effect",
  text: erased ? "(erased)" : shown(text ?? `${type} ${id}`),
  status: state,
  ref: refs?.[0],
  dependsOn: dependsOn.map(keyOf),
});

const grantThing = ({ id, to, rights, revoked }: Grant): Thing => ({
  key: `grant:${id}`,
  kind: "grant",
  text: shown(`${to} may ${rights.join(", ")}`),
  status: revoked ? "revoked" : "current",
  dependsOn: [],
});

function graphOf(things: readonly Thing[]): LedgerView["graph"] {
  const known = new Map(things.map((thing) => [thing.key, thing]));
  const dependents = things.filter(({ dependsOn }) => dependsOn.length > 0);
  const chosen = new Map<string, Thing>();
  for (const thing of dependents.toReversed()) {
    if (chosen.size >= LIMITS.graph) break;
    chosen.set(thing.key, thing);
    // A grant that has fallen is no longer listed.
    for (const key of thing.dependsOn)
      chosen.set(key, known.get(key) ?? { key, kind: "grant", text: shown(key), status: "revoked", dependsOn: [] });
  }
  return { things: [...chosen.values()].reverse(), more: dependents.filter(({ key }) => !chosen.has(key)).length };
}

type Verdict = Extract<Action, { key: string }>["action"];

/** What a reviewer may do with an effect. Undefined when it does not wait for one. The kernel has the last word. */
function verdictsOn({ state, outcome, observed, compensation }: Effect): Verdict[] | undefined {
  if (state === "held") return ["reaffirm", "cancel"];
  if (state !== "needs-review" && state !== "unknown") return undefined;
  const undone: Verdict[] = outcome === "done" ? [] : observed ? ["cancel"] : ["reaffirm", "cancel"];
  return ["accept", ...undone, ...(compensation ? (["compensate"] as const) : [])];
}

function reviewOf(
  branch: string,
  entries: Entry[],
  effects: Effect[],
  outcomes: Outcome[],
  things: readonly Thing[],
): Waiting[] {
  const texts = new Map(things.map(({ key, text }) => [key, `“${clip(text, 160)}”`]));
  const because = (cause: Cause | undefined, key: string): string => {
    if (!cause || cause.on === key)
      return cause && cause.what !== "unknown" ? `It is ${cause.what}.` : "Nobody knows whether it happened.";
    return `It rests on ${texts.get(cause.on) ?? shown(cause.on)}, which is ${cause.what}.`;
  };
  const waiting = (thing: Thing, cause: Cause | undefined, verdicts: readonly Verdict[]): Waiting => ({
    thing,
    reason: because(cause, thing.key),
    actions: verdicts.map((action) => ({ action, branch, key: thing.key })),
  });
  return [
    ...outcomes.map(({ receipt: { id, by, disposition, reason }, proposal }): Waiting => {
      // Whoever approves must see all that they approve, so this text is not cut.
      const text = mask((proposal?.operations ?? []).map(operationText).join("\n"));
      const status = disposition === "defer" ? "deferred" : "quarantined";
      return {
        thing: { key: `proposal:${by}:${id}`, kind: "proposal", text, status, dependsOn: [] },
        reason: shown(`Proposed by ${by}: ${reason ?? status}`),
        actions: (["approve", "dismiss"] as const).map((action) => ({ action, branch, id, by })),
      };
    }),
    ...entries
      .filter(({ status }) => status === "suspect")
      .map((entry) => waiting(entryThing(entry), entry.cause, ["reaffirm", "cancel"])),
    ...effects.flatMap((effect) => {
      const verdicts = verdictsOn(effect);
      if (!verdicts) return [];
      const undoing = effect.compensatedBy && effects.find(({ id }) => id === effect.compensatedBy)?.state;
      return undoing && undoing !== "failed" && undoing !== "cancelled"
        ? { thing: effectThing(effect), reason: `Its compensation is ${undoing}.`, actions: [] }
        : waiting(effectThing(effect), effect.cause, verdicts);
    }),
  ];
}

async function waitingOn(ledger: Ledger, branch: string): Promise<number> {
  const lists = await Promise.all([
    ledger.outcomes({ branch, waiting: true }),
    ledger.entries({ branch, statuses: ["suspect"] }),
    ledger.effects({ branch, states: ["held", "needs-review", "unknown"] }),
  ]);
  return lists.flat().length;
}

/** One branch: the one named, or the session's, or the one changed last. Reading it writes nothing. */
export async function ledgerView(
  ledger: Ledger | undefined,
  user: Ledger | undefined,
  { branch: named, session }: { readonly branch?: string; readonly session?: string },
): Promise<LedgerView> {
  if (!ledger) return NO_LEDGER;
  const states = (await ledger.branches()).sort((a, b) => b.time.localeCompare(a.time));
  const bound = session && (await branchOfSession(ledger, session));
  const wanted = states.find(({ id }) => id === (named ?? bound));
  const state = named ? wanted : (wanted ?? states.find(({ id }) => id !== PROJECT_BRANCH) ?? states[0]);
  if (!state) {
    if (named) throw new HeldoverError("not-found", `This ledger has no branch ${named}.`);
    return NO_LEDGER;
  }
  const branch = state.id;
  const [rules, log, entries, effects, grants, outcomes] = await Promise.all([
    rulesInForce(ledger, { branch, user }),
    ledger.log({ branch, after: Math.max(0, state.head.seq - LIMITS.commits) }),
    ledger.entries({ branch, statuses: ENTRY_STATUSES }),
    ledger.effects({ branch }),
    ledger.grants(),
    ledger.outcomes({ branch, waiting: true }),
  ]);
  const listed = states.filter(({ id }, i) => i < LIMITS.branches || id === branch || id === PROJECT_BRANCH);
  const things = [...grants.map(grantThing), ...entries.map(entryThing), ...effects.map(effectThing)];
  return {
    branches: await Promise.all(
      listed.map(async ({ id, time }) => ({ id, name: shortSession(id), time, waiting: await waitingOn(ledger, id) })),
    ),
    branch,
    rules: rules.map(({ id, text, scope, ref, source, temporary }) => ({ id, text, scope, ref, source, temporary })),
    history: log.toReversed().map(({ seq, hash, time, by, operations, ...commit }) => {
      const changed = [
        ...commit.entries.map(entryThing),
        ...commit.effects.map(effectThing),
        ...commit.grants.map(grantThing),
      ];
      return {
        seq,
        hash,
        time,
        by,
        operations,
        things: changed.slice(0, LIMITS.thingsInCommit),
        more: Math.max(0, changed.length - LIMITS.thingsInCommit),
      };
    }),
    graph: graphOf(things),
    review: reviewOf(branch, entries, effects, outcomes, things),
  };
}
