// The user's messages, other than the goal and the latest request.
import type { Said, WorkRecord } from "../record/record.js";
import { LABELS, MAY_HOLD } from "../record/rounds/layout.js";
import { inQuotes } from "../text/markdown.js";
import type { Page } from "./page.js";
import { gistPriority, MESSAGE, PRIORITY } from "./priority.js";
import { coversOf, lengthOf, messageName, mostlyRules, noteUnder, opening, quoteOf } from "./quoting.js";

/** A message up to this long is quoted whole or not at all. */
const SHORT = 400;

/** Whether the step that a plain yes agreed to has been taken, or belongs to an earlier task. */
function isSpent(page: Page, { resume }: WorkRecord, { ref, status }: Said): boolean {
  return status === "done" || (status === "answered" && page.place(ref) < page.place(resume.goal?.ref ?? ref));
}

function basePriority(current: boolean, decided: boolean, length: number): number {
  if (decided) return current ? PRIORITY.decision : PRIORITY.longMessage;
  if (!current) return PRIORITY.spare;
  return length <= SHORT ? PRIORITY.said : PRIORITY.longMessage;
}

/** Offers a message at each size: its most lasting sentence, its opening, that with our notes, and the whole. */
function addMessage(page: Page, record: WorkRecord, said: Said, recency: number): void {
  const { ref, passages, gist, intervention } = said;
  const rules = record.exact.rules.filter((rule) => rule.ref === ref && rule.author === "human");
  const decision = record.exact.decisions.find((made) => made.ref === ref && made.answers);
  const spent = decision?.goAhead === true && isSpent(page, record, said);
  const decided = decision !== undefined && !spent;
  const lifted = rules.flatMap(({ text, liftedBy }) =>
    liftedBy ? [`\n\n${LABELS.lifted}${inQuotes(text)}${page.cite(liftedBy.ref)}`] : [],
  );
  /** Without its note, it would mislead. */
  const needsNote = decision !== undefined || lifted.length > 0;
  const [length, order, current] = [lengthOf(passages), page.place(ref), page.isCurrent(ref)];
  const aside = rules.length === 0 && !decision && (gist?.strength ?? 0) >= MAY_HOLD ? "mentioned" : "said";

  if (gist && !needsNote && !record.exact.rules.some(({ text }) => text === gist.text)) {
    const part = gist.text.length < length;
    page.add({
      section: aside,
      order,
      priority: gistPriority(gist),
      text: page.quote([gist.text], ref, part || said.abridged),
      covers: [`gist ${ref}`, ...(part ? [] : [messageName(said)])],
    });
  }
  // Of a message from an earlier session, only its rules are still wanted.
  if (!current && rules.length > 0 && !decided) return;

  const section = decided || (lifted.length === 0 && mostlyRules(record, ref, passages)) ? "rules" : aside;
  const offer = (priority: number, shown: readonly string[], under: string, more: readonly string[]): void => {
    const held = section === "rules" ? coversOf(record, ref, shown) : [messageName(said)];
    if (gist && shown.some((passage) => passage.includes(gist.text))) held.push(`gist ${ref}`);
    page.add({ section, order, priority, text: quoteOf(page, said, shown) + under, covers: [...held, ...more] });
  };
  const open = said.status === "open";
  const priority =
    basePriority(current, decided, length) +
    MESSAGE.newest * recency +
    (open ? MESSAGE.open : 0) +
    (intervention ? MESSAGE.intervenes : 0) +
    (spent && length < 20 ? MESSAGE.spentYes : 0);
  const notes = noteUnder(record, said) + lifted.join("");
  const under = notes || (open && current ? "\n\nstill open" : "");
  const noteWaits = intervention?.changed !== undefined && !needsNote;
  const lead = opening(passages, SHORT);
  if (noteWaits) offer(priority, lead, "", []);
  offer(priority + (noteWaits ? MESSAGE.note : 0), lead, under, notes ? [`notes ${ref}`] : []);
  if (lengthOf(lead) < length)
    offer(PRIORITY.spare + MESSAGE.whole * (recency - 0.5), passages, under, [`notes ${ref}`, `whole ${ref}`]);
}

export function addMessages(page: Page, record: WorkRecord): void {
  const { goal, request } = record.resume;
  const seen = new Set<string>(request ? [request.passages.join()] : []);
  for (const [age, said] of record.exact.said.toReversed().entries()) {
    const text = said.passages.join() + noteUnder(record, said);
    if (said.ref !== goal?.ref && said.ref !== request?.ref && !seen.has(text))
      addMessage(page, record, said, MESSAGE.ageing ** age);
    seen.add(text);
  }
}
