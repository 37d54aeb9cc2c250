import type { Effect, Said, WorkRecord } from "../record/record.js";
import { LABELS } from "../record/rounds/layout.js";
import { inQuotes } from "../text/markdown.js";
import { addPlan } from "./exact-items.js";
import type { Page } from "./page.js";
import { NAME_TOKENS, PRIORITY, SHARES } from "./priority.js";
import { coversOf, messageName, mostlyRules, noteUnder, opening, quoteOf } from "./quoting.js";
import { readFirst } from "./read-first.js";
import type { CountTokens } from "./tokens.js";

const STATUS = { open: "not finished", answered: "answered", done: "done" } as const;
/** How many characters of a message are quoted at each step up in room, and the priority of that step. */
type Steps = readonly (readonly [characters: number, priority: number])[];
const GOAL_STEPS: Steps = [
  [240, PRIORITY.goal],
  [400, PRIORITY.names],
  [1000, PRIORITY.claim],
  [Infinity, PRIORITY.spare],
];
const REQUEST_STEPS: Steps = [
  [120, PRIORITY.essential],
  [400, PRIORITY.essential - 3],
  [1000, PRIORITY.wholeRequest],
  [Infinity, PRIORITY.said],
];

/** The goal and the latest request, which may be one message. */
export function addGoal(page: Page, record: WorkRecord, budget: number): void {
  const { goal, request } = record.resume;
  const offer = (said: Said, order: number, label: string, steps: Steps): void => {
    const { ref, passages } = said;
    // A rule inside a finished request would read as finished too, so it is printed again among the rules.
    const holdsRules = ref === request?.ref && request.status === "open" && mostlyRules(record, ref, passages);
    const sizes: string[] = [];
    for (const [characters, priority] of steps) {
      const shown = opening(passages, characters);
      sizes.push(`${ref} ${shown.join().length}`);
      page.add({
        section: "goal",
        order,
        priority,
        share: priority < PRIORITY.goal ? { name: "request", tokens: budget * SHARES.request } : undefined,
        text: label + quoteOf(page, said, shown) + noteUnder(record, said),
        covers: [...(holdsRules ? coversOf(record, ref, shown) : [messageName(said)]), ...sizes],
      });
    }
  };
  const plan = record.exact.decisions.find((decision) => decision.plan && decision.ref === goal?.ref);
  if (plan) addPlan(page, plan, "goal", budget);
  else if (goal && goal.ref !== request?.ref) {
    const said = record.exact.said.find(({ ref }) => ref === goal.ref && ref !== "");
    offer(
      { passages: [goal.text], status: "open", ...said, ref: goal.ref, abridged: goal.abridged },
      0,
      "",
      GOAL_STEPS,
    );
  }
  if (!request) return;
  const beforePlan = plan && page.place(request.ref) < page.place(plan.ref);
  offer(
    request,
    1,
    `${LABELS.request}, ${beforePlan ? "which led to the plan" : STATUS[request.status]}:\n`,
    REQUEST_STEPS,
  );
}

export function addStoppedAndNext(page: Page, { resume }: WorkRecord): void {
  const { stopped, lastStep, lastWord, next, todos } = resume;
  const why = `${stopped.text}${page.cite(stopped.ref)}.`;
  const more = [
    lastStep && `Last completed: ${lastStep.text}${page.cite(lastStep.ref)}.`,
    lastWord && `Since the request, the user has said only ${inQuotes(lastWord.text)}${page.cite(lastWord.ref)}.`,
  ].filter(Boolean);
  page.add({ section: "stopped", priority: PRIORITY.essential - 1, text: why, covers: ["stopped"] });
  page.add({
    section: "stopped",
    priority: PRIORITY.goal,
    text: [why, ...more].join(" "),
    covers: ["stopped", "last step"],
  });
  page.add({
    section: "next",
    priority: PRIORITY.essential - 2,
    text: `${next.text}${page.cite(next.ref)}.`,
    covers: ["next"],
  });
  todos.forEach(({ text, status }, i) => {
    const label = status === "active" ? LABELS.doing : LABELS.todo;
    if (status !== "done" && !next.text.includes(inQuotes(text)))
      page.add({ section: "next", priority: PRIORITY.todo - i / 2, text: label + text, covers: [`to-do ${i}`] });
  });
}

const DOUBTFUL_EFFECT: Partial<Record<Effect["state"], string>> = {
  unknown: LABELS.unknownEffect,
  held: "- Held, because something it depends on is in doubt: ",
  "needs-review": "- Done, but in need of review: ",
};

export function addUnverified(page: Page, { resume }: WorkRecord): void {
  const effects = resume.effects.flatMap(({ state, text, ref }) => {
    const label = DOUBTFUL_EFFECT[state];
    return label ? [page.bullet({ ref, text: label.slice(2) + text })] : [];
  });
  [...resume.unverified.map(page.bullet), ...effects.reverse()].forEach((text, i) => {
    page.add({ section: "unverified", priority: PRIORITY.doubt - 3 * i, text, covers: [`doubt ${text}`] });
  });
}

export function addEffects(page: Page, { resume }: WorkRecord, budget: number): void {
  const done = resume.effects.filter(({ state }) => state === "done");
  const share = { name: "effects", tokens: budget * SHARES.effects };
  done.forEach((effect, i) => {
    const age = done.length - 1 - i;
    const priority = age < 2 ? PRIORITY.resume - age : Math.max(PRIORITY.spare, PRIORITY.effect + 10 - 3 * age);
    const covers = [`effect ${effect.ref} ${effect.key}`];
    page.add({
      section: "effects",
      priority: page.isCurrent(effect.ref) ? priority : Math.min(priority, PRIORITY.effect),
      share: age === 0 ? undefined : share,
      text: page.bullet(effect),
      covers,
    });
  });
}

export function addReadFirst(page: Page, { resume }: WorkRecord, countTokens: CountTokens): void {
  // The files edited since the last check are a list of names too.
  const elsewhere = countTokens(
    resume.unverified.flatMap(({ text }) => /^Edited.*: (.*)/.exec(text)?.[1] ?? []).join(),
  );
  const room = NAME_TOKENS - 6 - elsewhere;
  const covers: string[] = [];
  for (const [tokens, priority] of [
    [70, PRIORITY.resume],
    [170, PRIORITY.names + 2],
    [room, PRIORITY.names - 4],
  ] as const) {
    const text = readFirst(resume, tokens, countTokens);
    covers.push(`names ${text.length}`);
    if (text) page.add({ section: "files", priority, text, covers: [...covers] });
  }
}

export function addClaims(page: Page, { resume }: WorkRecord, budget: number): void {
  const share = { name: "claims", tokens: budget * SHARES.claims };
  resume.claims.forEach(({ ref, text }, rank) => {
    if (resume.next.text.includes(text)) return;
    const priority = rank < 2 ? PRIORITY.keyClaim - rank : PRIORITY.claim + 6 - 4 * rank;
    page.add({
      section: "claims",
      order: page.place(ref),
      priority,
      share,
      text: page.bullet({ ref, text: inQuotes(text) }),
      covers: [`claim ${text}`],
    });
  });
}
