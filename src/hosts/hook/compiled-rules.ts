// Compiled rules, kept between runs: the pinned ones for the whole project, and a branch's own for its session.
import { exportCompiled, importCompiled } from "../../branch/rules/compiled-rules.js";
import type { RuleInForce } from "../../branch/rules/rules-in-force.js";
import { lastActivity, noteActivity } from "./activity.js";
import type { HookContext } from "./hook-context.js";
import { VERSION } from "./stamp.js";

export function loadCompiled({ place, store }: HookContext): void {
  for (const kept of [lastActivity(place.project, "compiled"), store.get("compiled")])
    if (kept?.version === VERSION) importCompiled(kept.rules);
}

export function keepCompiled({ place, store }: HookContext, rules: readonly RuleInForce[]): void {
  const kept = (own: boolean) => ({
    version: VERSION,
    rules: exportCompiled(rules.filter(({ scope }) => own === (scope === "branch"))),
  });
  noteActivity(place.project, "compiled", kept(false));
  store.set("compiled", kept(true));
}
