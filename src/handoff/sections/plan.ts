// A plan that the agent wrote and the user approved.
import type { Decision, WorkRecord } from "../../record/record.js";
import { LABELS } from "../../record/rounds/layout.js";
import { inQuotes } from "../../text/markdown.js";
import { markdownLines } from "../../text/markdown-lines.js";
import { abridgeToLine } from "../abridge.js";
import { FIRST, type Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";

interface Part {
  readonly heading: string;
  readonly body: string;
}

/** The text under each heading, without its code blocks. */
function partsOf(markdown: string): Part[] {
  const parts = [{ heading: "", lines: [] as string[] }];
  for (const { kind, text, heading } of markdownLines(markdown)) {
    if (heading) parts.push({ heading: heading.title.replaceAll("**", "").trim(), lines: [] });
    else parts.at(-1)?.lines.push(kind === "text" ? text : "");
  }
  return parts
    .map(({ heading, lines }) => ({ heading, body: lines.join("\n").trim() }))
    .filter(({ body }) => body !== "");
}

export function addPlan(
  page: Page,
  { resume }: WorkRecord,
  decision: Decision,
  section: "goal" | "history",
  label = "",
): void {
  const { ref, text, plan: { constraints = [], steps = [] } = {} } = decision;
  const parts = resume.planText?.ref === ref ? partsOf(resume.planText.text) : [];
  const first = parts[0] && !steps.includes(parts[0].heading) ? parts[0].body : undefined;
  const context = (limit: number): string[] => (first ? [LABELS.context + abridgeToLine(first, limit)] : []);
  const told = (limit: number): string[] =>
    steps.map((step) => {
      const [part, namesake] = parts.filter(({ heading }) => heading === step);
      const body = limit > 0 && !namesake ? part?.body : undefined;
      return LABELS.step + step + (body ? `: ${abridgeToLine(body, limit)}` : "");
    });
  // "Caching" means one thing under "Requirements" and another under "Out of scope".
  const bounds = constraints.map((constraint) => {
    const heading = parts.find(({ body }) => body.replaceAll("**", "").includes(constraint.slice(0, 40)))?.heading;
    return LABELS.constraint + (heading ? `(under ${inQuotes(heading)}) ` : "") + constraint;
  });
  const forms: (readonly [priority: number, lines: readonly string[]])[] =
    section === "goal"
      ? [
          [PRIORITY.goal, []],
          [PRIORITY.state, [...bounds.slice(0, 3), ...told(0).slice(0, 8)]],
          [PRIORITY.fuller, [...context(300), ...bounds.slice(0, 5), ...told(0)]],
          [PRIORITY.history, [...context(400), ...bounds, ...told(130)]],
          [PRIORITY.whole, [...context(480), ...bounds, ...told(260)]],
        ]
      : [
          [PRIORITY.history, []],
          [PRIORITY.whole, bounds.slice(0, 3)],
        ];
  // With each turn that has ended since, the plan is more likely to have been carried out.
  const since = resume.turns.filter((turn) => page.place(turn.ref) >= page.place(ref));
  const ended = since.filter(({ reply, reports }) => reply ?? reports);
  const aged = ended.reduce((sum, { edits }) => sum + (edits > 0 ? 7 : 2), 0);
  forms.forEach(([priority, lines], i) => {
    page.add({
      section,
      order: ref === resume.goal?.ref ? FIRST : page.place(ref),
      priority: i > 0 ? priority - Math.min(aged, 20) : priority,
      share: i > 0 ? shareOf("plan") : undefined,
      text: [label + LABELS.plan + inQuotes(text) + page.cite(ref), ...lines].join("\n"),
      covers: forms.slice(0, i + 1).map((_, form) => `plan ${ref} ${form}`),
    });
  });
}
