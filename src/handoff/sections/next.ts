// The next action, the open to-dos, and what is in doubt.
import type { Effect, WorkRecord } from "../../record/record.js";
import { LABELS } from "../../record/rounds/layout.js";
import type { Page } from "../page.js";
import { PRIORITY } from "../priority.js";

export function addNext(page: Page, { resume: { next, todos, todosUpdated, steps, lastStep } }: WorkRecord): void {
  const text = `${next.text}${page.cite(next.ref)}.`;
  page.add({ section: "next", priority: PRIORITY.essential, text, covers: ["next"] });
  const ticked = todos.filter(({ status }) => status === "done").length;
  // Agents often do a to-do and never tick it off.
  const outrun =
    todosUpdated && steps.length === 0 && lastStep?.ref && page.place(lastStep.ref) > page.place(todosUpdated.ref);
  const caution = outrun
    ? "It worked on after that and ended its turn, so these may be done"
    : "It may lag behind the work";
  const list = todosUpdated && {
    label: `The agent's to-do list as last updated${page.cite(todosUpdated.ref)}${ticked > 0 ? `, with ${ticked} ticked off` : ""}. ${caution}:`,
  };
  const priority = todosUpdated?.inTask === false ? PRIORITY.whole : PRIORITY.todo;
  todos.forEach(({ text, status }, i) => {
    if (status === "done") return;
    const label = status === "active" ? LABELS.doing : LABELS.todo;
    page.add({
      section: "next",
      priority: Math.max(PRIORITY.floor, priority - 0.5 * i),
      list,
      text: label + text,
      covers: [`to-do ${i}`],
    });
  });
}

const DOUBTFUL_EFFECT: Partial<Record<Effect["state"], string>> = {
  unknown: LABELS.unknownEffect,
  held: "- Held, because something it depends on is in doubt: ",
  "needs-review": "- Done, but in need of review: ",
};

/** `sureOnly`: without what rests on the record having no result or check, which the host may have had. */
export function addUnverified(page: Page, { resume }: WorkRecord, { sureOnly = false } = {}): void {
  const offer = (priority: number, text: string): void =>
    page.add({ section: "unverified", priority, text, covers: [`doubt ${text}`] });
  // Repeating one of these can do harm outside, so they come before most rules.
  const effects = resume.effects.flatMap(({ state, text, ref }) => {
    const label = DOUBTFUL_EFFECT[state];
    return label ? [page.bullet({ ref, text: label.slice(2) + text })] : [];
  });
  for (const [i, text] of effects.reverse().entries()) offer(Math.max(PRIORITY.names, PRIORITY.request - 3 * i), text);
  for (const [i, note] of resume.unverified.filter(({ byAbsence }) => !(sureOnly && byAbsence)).entries())
    offer(Math.max(PRIORITY.names, PRIORITY.latest - 2 * i), page.bullet(note));
}
