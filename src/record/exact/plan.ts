import { BINDING, FRAME, isConstraint, NUMBERED, TITLE_LABEL } from "../../language/plan-wording.js";
import { sentencesOf } from "../../language/sentences.js";
import { clip, oneLine } from "../../text/cut.js";
import { markdownLines } from "../../text/markdown-lines.js";

export interface Plan {
  readonly title: string;
  readonly constraints: readonly string[];
  readonly steps: readonly string[];
}

const LIMITS = { constraints: 8, steps: 14, line: 220, lines: 3000 };

const tidy = (line: string): string => clip(oneLine(line.replaceAll("**", "")), LIMITS.line);

/** The title, constraints and steps of a plan in Markdown. */
export function readPlan(markdown: string): Plan {
  const headings: string[] = [];
  const items: string[] = [];
  const constraints: string[] = [];
  for (const { text: line, kind, heading } of markdownLines(markdown).slice(0, LIMITS.lines)) {
    if (heading) headings.push(tidy(heading.title));
    if (kind !== "text" || /^\s*(?:\||$)/.test(line)) continue;
    if (/^(?:\d+\.|- \[ \]) /.test(line)) items.push(tidy(line.replace(/^- \[ \] /, "")));
    const binding = headings.length > 1 && BINDING.test(headings.at(-1) ?? "");
    for (const { text } of sentencesOf(line.slice(0, 2000))) {
      if (text.length > LIMITS.line || text.endsWith(":")) continue;
      if (binding || isConstraint(text)) constraints.push(tidy(text));
    }
  }
  const [first = "", ...rest] = headings;
  const titled = first !== "" && !FRAME.test(first);
  const opening = sentencesOf(markdown.slice(0, 2000).replace(/^#.*/gm, ""))[0]?.text ?? first;
  const numbered = rest.filter((heading) => NUMBERED.test(heading));
  const named = rest.filter((heading) => !FRAME.test(heading) && !BINDING.test(heading));
  const steps = [numbered, named, items].find((list) => list.length > 1) ?? items;
  return {
    title: titled ? first.replace(TITLE_LABEL, "") : tidy(opening),
    constraints: constraints.slice(0, LIMITS.constraints),
    steps: steps.slice(0, LIMITS.steps),
  };
}
