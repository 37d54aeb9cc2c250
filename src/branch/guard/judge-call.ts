import type { Agreed, Check, SinceEdit, Verdict } from "../../guard/check.js";
import { type ExactCheckSpec, loadExactChecks } from "../../guard/exact-checks.js";
import { type GuardContext, judge } from "../../guard/judge.js";
import { type Saying, states } from "../../guard/saying.js";
import { agreedIn, DOUBTFUL_REQUESTS, inScope, type Waiver, waive } from "../../guard/waivers.js";
import { isNarrowGuess } from "../../language/grammar/guessed-bans.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Effect } from "../../record/record.js";
import { effectOf } from "../../record/work/effects.js";
import { memo } from "../../text/memo.js";
import { actionOf } from "../../transcript/action.js";
import type { Ref } from "../../transcript/event.js";
import { parseRef } from "../../transcript/ref.js";
import { readFolded } from "../fold/branch-fold.js";
import { type Compiled, compiled } from "../rules/compiled-rules.js";
import { isLiftable, isUsersOwn, type RuleInForce } from "../rules/rule.js";
import { type RulesQuery, type Standing, standingOn } from "../rules/rules-in-force.js";
import { unsureChecks } from "./unsure-checks.js";

/** All that the guard needs of a ledger, as plain JSON, so that a hook can cache it and judge without opening one. */
export interface GuardState {
  readonly checks: readonly Check[];
  /** The user's words that waive a rule, or part of it, with that rule's id. The checks allow for them already. */
  readonly waivers: readonly (Waiver & { readonly rule: string })[];
  readonly agreed: readonly Agreed[];
  /** Given only where a rule of order needs it. */
  readonly sinceEdit?: SinceEdit | undefined;
  /** The exact checks that were added with rules, for `loadExactChecks`. */
  readonly exact: readonly ExactCheckSpec[];
  /** Effects that are done, with nothing edited since. Pass the one with a call's key to `judge` as `repeats`. */
  readonly done: readonly { readonly key: string; readonly text: string }[];
}

const exactChecks = memo(100, (specs) => loadExactChecks(JSON.parse(specs)));

/**
 * A rule's checks. A rule that was kept from another chat may not be meant for this one, so it asks instead of denying,
 * and what was only guessed of it is left out.
 */
export function checksOfWords(rule: RuleInForce): Compiled["checks"] {
  const { checks } = compiled(rule);
  if (rule.source) return checks.filter(({ guessed, target }) => !guessed || isNarrowGuess(rule.text, target));
  if (!rule.kept) return checks;
  return checks
    .filter(({ guessed }) => !guessed)
    .map((check) => (check.action === "deny" ? { ...check, action: "ask" } : check));
}

function checksOfRule(
  rule: RuleInForce,
  sayings: readonly Saying[],
  application: boolean,
): { checks: Check[]; waivers: Waiver[] } {
  const { id, text, temporary, scope } = rule;
  // A rule with an exact check means what the check says, and no more.
  const all = rule.check ? [] : checksOfWords(rule);
  const requestsAgo =
    (sayings.at(-1)?.request ?? 0) - (sayings.findLast((one) => states(one, text))?.request ?? -Infinity);
  // The agent has just read a rule that was said in this request, and a kept one, which opened the session.
  const isInMind = requestsAgo === 0 || rule.kept !== undefined;
  // A check with no label matches what the rule merely mentions, which is worth a reminder only for an old, lasting rule.
  const reminds = (rule.holds ?? "lasting") === "lasting" && !isInMind && requestsAgo > DOUBTFUL_REQUESTS;
  const checks = all
    .filter(({ label }) => label || reminds)
    // An application's tools come with conditions of their own, which a guess knows nothing of.
    .filter(({ target }) => !(application && target.kind === "described"))
    .map((check) => (isInMind && !application && check.action === "remind" ? { ...check, silent: true } : check))
    .map((check) => inScope({ ...check, rule: { id, text } }, sayings));
  if (!isLiftable(rule) || (application && !isUsersOwn(rule)))
    return { checks: checks.map((check) => ({ ...check, fixed: true })), waivers: [] };
  return waive({ text, temporary, pinned: scope !== "branch" }, checks, sayings);
}

export function checksOf({ rules, sayings, sinceEdit }: Standing, application = false): Omit<GuardState, "done"> {
  const each = rules.map((rule) => ({ id: rule.id, ...checksOfRule(rule, sayings, application) }));
  return {
    checks: [...each.flatMap(({ checks }) => checks), ...(application ? [] : unsureChecks(sayings))],
    waivers: each.flatMap(({ id, waivers }) => waivers.map((waiver) => ({ ...waiver, rule: id }))),
    sinceEdit: each.some(({ checks }) => checks.some(({ needs }) => needs)) ? sinceEdit : undefined,
    agreed: application ? [] : agreedIn(sayings),
    exact: rules.flatMap(({ check, text }) => (check ? [{ ...check, rule: text }] : [])),
  };
}

export async function doneSinceEdit(ledger: Ledger, branch: string | undefined): Promise<GuardState["done"]> {
  if (branch === undefined) return [];
  const { fold, edited, ran } = await readFolded(ledger, branch);
  const { sources } = fold.state();
  const positionOf = (ref = "") => {
    const parts = parseRef(ref);
    return { source: sources.findIndex(({ session }) => session === parts?.session), n: parts?.n ?? 0 };
  };
  const order = (a: Ref | undefined, b: Ref | undefined): number =>
    positionOf(a).source - positionOf(b).source || positionOf(a).n - positionOf(b).n;
  // What a git command does depends on the repository, which nearly any other command may have changed.
  const stands = ({ key, ref }: Effect): boolean =>
    order(ref, edited) > 0 && !(key.startsWith("git ") && order(ref, ran) < 0);
  return fold
    .exact()
    .effects.filter((effect) => effect.state === "done" && stands(effect))
    .map(({ key, text }) => ({ key, text }));
}

export interface CallQuery extends RulesQuery, Partial<Omit<GuardContext, "repeats">> {
  readonly tool: string;
  readonly input: unknown;
  /** The user is an application's, so their words waive only the rules that they said on this branch. */
  readonly application?: boolean | undefined;
  /** Rules that do not bind this call. */
  readonly except?: (rule: RuleInForce) => boolean;
  /** The ledger sees to it that this tool acts once, so a repeat needs no reminder. */
  readonly runsOnce?: boolean;
}

/** The guard's verdict on a call, under the rules in force on a branch. It reads no file. */
export async function judgeCall(ledger: Ledger, { tool, input, ...query }: CallQuery): Promise<Verdict> {
  const call = { tool, input, action: actionOf(tool, input) };
  const { rules, ...said } = await standingOn(ledger, query);
  const binding = rules.filter((rule) => !query.except?.(rule));
  const { checks, exact, agreed, sinceEdit } = checksOf({ rules: binding, ...said }, query.application);
  const key = query.runsOnce ? undefined : effectOf(tool, input, call.action)?.key;
  const done = key === undefined ? [] : await doneSinceEdit(ledger, query.branch);
  return judge(checks, call, {
    agreed,
    sinceEdit,
    ...query,
    root: query.root ?? query.cwd ?? "/",
    exact: [...(query.exact ?? []), ...(await exactChecks(JSON.stringify(exact)))],
    repeats: done.find((effect) => effect.key === key),
  });
}
