import type { Effect, WorkRecord } from "../record/record.js";
import { LABELS } from "../record/rounds/layout.js";
import { inQuotes } from "../text/markdown.js";
import { addPlan, coversOf, messageName, mostlyRules, noteUnder, opening } from "./exact-items.js";
import type { Page } from "./page.js";
import { NAME_TOKENS, PRIORITY, SHARES } from "./priority.js";
import { readFirst } from "./read-first.js";
import type { CountTokens } from "./tokens.js";

const STATUS = { open: "not finished", answered: "answered", done: "done" } as const;
/** Characters of a message that are quoted at each step up in room. */
const OPENINGS = { least: 120, goal: 240, request: 400, more: 1000 };

/** The goal and the latest request, which may be one message. */
export function addGoal(page: Page, record: WorkRecord, budget: number): void {
  const { goal, request } = record.resume;
  const plan = record.exact.decisions.find((decision) => decision.plan && decision.ref === goal?.ref);
  if (plan) addPlan(page, plan, "goal", budget);

  const addQuote = (
    ref: string,
    order: number,
    frame: (quote: string) => string,
    passages: readonly string[],
    abridged: boolean,
    levels: readonly (readonly [limit: number, priority: number])[],
  ): void => {
    const shownSoFar: string[] = [];
    for (const [limit, priority] of levels) {
      const shown = opening(passages, limit);
      shownSoFar.push(`${ref} ${shown.join().length}`);
      const text = frame(page.quote(shown, ref, abridged || shown.join() !== passages.join()));
      const share = priority < PRIORITY.goal ? { name: "request", tokens: budget * SHARES.request } : undefined;
      // A rule inside a finished request would read as finished too, so it is printed again among the rules.
      page.add({
        section: "goal",
        order,
        priority,
        share,
        text,
        covers: [
          ...(ref === request?.ref && request.status === "open" && mostlyRules(record, ref, passages)
            ? coversOf(record, ref, shown)
            : [messageName({ ref })]),
          ...shownSoFar,
        ],
      });
    }
  };
  if (goal && !plan && goal.ref !== request?.ref) {
    const said = record.exact.said.find(({ ref }) => ref === goal.ref && ref !== "");
    const levels = [
      [OPENINGS.goal, PRIORITY.goal],
      [OPENINGS.request, PRIORITY.names],
      [OPENINGS.more, PRIORITY.claim],
      [Infinity, PRIORITY.spare],
    ] as const;
    addQuote(
      goal.ref,
      0,
      (quote) => quote + (said ? noteUnder(record, said) : ""),
      said?.passages ?? [goal.text],
      goal.abridged ?? false,
      levels,
    );
  }
  if (!request) return;
  const beforePlan = plan && page.place(request.ref) < page.place(plan.ref);
  const label = `${LABELS.request}, ${beforePlan ? "which led to the plan" : STATUS[request.status]}:`;
  const levels = [
    [OPENINGS.least, PRIORITY.essential],
    [OPENINGS.request, PRIORITY.essential - 3],
    [OPENINGS.more, PRIORITY.wholeRequest],
    [Infinity, PRIORITY.said],
  ] as const;
  addQuote(
    request.ref,
    1,
    (quote) => `${label}\n${quote}${noteUnder(record, request)}`,
    request.passages,
    request.abridged ?? false,
    levels,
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
