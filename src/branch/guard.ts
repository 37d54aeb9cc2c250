import { CHECKS_VERSION, type Check, type Verdict } from "../guard/check.js";
import { compileRule } from "../guard/compile.js";
import { type ExactCheck, type ExactCheckSpec, loadExactChecks } from "../guard/exact.js";
import { type GuardContext, judge } from "../guard/judge.js";
import type { Ledger } from "../ledger/ledger.js";
import { effectOf } from "../record/work/effects.js";
import { actionOf } from "../transcript/action.js";
import { parseRef } from "../transcript/ref.js";
import { readFolded } from "./folded.js";
import { type RuleInForce, type RulesQuery, rulesInForce } from "./rules.js";

/** All that the guard needs of a ledger, as plain JSON, so that a hook can cache it and judge without opening one. */
export interface GuardState {
  /** `CHECKS_VERSION`. A cache from another version must be rebuilt. */
  readonly version: number;
  readonly checks: readonly Check[];
  /** The exact checks that were added with rules, for `loadExactChecks`. */
  readonly exact: readonly ExactCheckSpec[];
  /** Effects that are done, with nothing edited since. Pass the one with a call's key to `judge` as `repeats`. */
  readonly done: readonly { readonly key: string; readonly text: string }[];
}

const MOST_COMPILED = 2000;
const compiled = new Map<string, Check[]>();
const loaded = new Map<string, ExactCheck[]>();

function checksOf({ id, text, strength }: RuleInForce): Check[] {
  const key = `${id} ${strength} ${text}`;
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  const checks = compiled.get(key) ?? compileRule({ id, text, strength });
  compiled.set(key, checks);
  return checks;
}

async function exactChecks(specs: readonly ExactCheckSpec[]): Promise<ExactCheck[]> {
  const key = JSON.stringify(specs);
  if (loaded.size >= MOST_COMPILED) loaded.clear();
  const checks = loaded.get(key) ?? (await loadExactChecks(specs));
  loaded.set(key, checks);
  return checks;
}

async function doneSinceEdit(ledger: Ledger, branch: string | undefined): Promise<GuardState["done"]> {
  if (branch === undefined) return [];
  const { fold, edited } = await readFolded(ledger, branch);
  const { sources } = fold.state();
  const order = (ref: string | undefined): [source: number, n: number] => {
    const parts = parseRef(ref ?? "");
    return [sources.findIndex(({ session }) => session === parts?.session), parts?.n ?? 0];
  };
  const [source, n] = order(edited);
  return fold
    .exact()
    .effects.filter(({ state, ref }) => state === "done" && (order(ref)[0] - source || order(ref)[1] - n) > 0)
    .map(({ key, text }) => ({ key, text }));
}

async function ruleChecks(ledger: Ledger, query: RulesQuery): Promise<Pick<GuardState, "checks" | "exact">> {
  const rules = await rulesInForce(ledger, query);
  return {
    // A rule with an exact check means what the check says, and no more.
    checks: rules.flatMap((rule) => (rule.check ? [] : checksOf(rule))),
    exact: rules.flatMap(({ check, text }) => (check ? [{ ...check, rule: text }] : [])),
  };
}

export async function guardState(ledger: Ledger, query: RulesQuery = {}): Promise<GuardState> {
  return {
    version: CHECKS_VERSION,
    ...(await ruleChecks(ledger, query)),
    done: await doneSinceEdit(ledger, query.branch),
  };
}

export interface CallQuery extends RulesQuery, Partial<Omit<GuardContext, "repeats">> {
  readonly tool: string;
  readonly input: unknown;
}

/** The guard's verdict on a call, under the rules in force on a branch. It reads no file. */
export async function judgeCall(ledger: Ledger, { tool, input, ...query }: CallQuery): Promise<Verdict> {
  const action = actionOf(tool, input);
  const { checks, exact } = await ruleChecks(ledger, query);
  const key = effectOf(tool, input, action)?.key;
  const done = key === undefined ? [] : await doneSinceEdit(ledger, query.branch);
  return judge(
    checks,
    { tool, input, action },
    {
      ...query,
      root: query.root ?? query.cwd ?? "/",
      exact: [...(query.exact ?? []), ...(await exactChecks(exact))],
      repeats: done.find((effect) => effect.key === key),
    },
  );
}
