import type { WorkRecord } from "../../record/record.js";
import type { Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";

/** Routine git commands, which a later one of the same kind supersedes. */
const ROUTINE = /^git (?!.*\bcommit\b)(?!.*--(?:tags|force|delete))(?:push|checkout|switch|merge|rebase|branch)\b/;

/** A change of branch needs no line, since the handoff's first lines name the branch. */
const SWITCH = /^git (?:checkout|switch) (?!.*&&)/;

/** What is already done. `room` multiplies its share of the budget. */
export function addEffects(page: Page, { resume }: WorkRecord, room = 1): void {
  const done = resume.effects.filter(({ state }) => state === "done");
  let age = 0;
  for (const [i, effect] of [...done.entries()].reverse()) {
    const verb = ROUTINE.exec(effect.key)?.[0];
    const superseded =
      SWITCH.test(effect.key) || (verb !== undefined && done.slice(i + 1).some(({ key }) => key.includes(verb)));
    const worth =
      age < 2
        ? PRIORITY.state - age
        : Math.max(effect.key.startsWith("git ") ? 0 : PRIORITY.floor, PRIORITY.claim - 3 * age);
    page.add({
      section: "effects",
      order: i,
      priority: superseded ? PRIORITY.unasked : page.isCurrent(effect.ref) ? worth : Math.min(worth, PRIORITY.history),
      share: age === 0 ? undefined : shareOf("effects", room),
      text: page.bullet(effect),
      covers: [`effect ${effect.ref} ${effect.key}`],
    });
    if (!superseded) age++;
  }
}
