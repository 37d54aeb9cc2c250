import type { Observation, WorkRecord } from "../../record/record.js";
import { clip } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import type { Page } from "../page.js";
import { PRIORITY, shareOf, weightPriority } from "../priority.js";

const LABEL: Record<Observation["kind"], string> = { exception: "Exception: ", error: "Error: ", result: "" };
/** Below this weight, a series is routine. */
const ROUTINE = 0.3;

export function addVerified(page: Page, record: WorkRecord): void {
  for (const note of record.resume.verified) {
    page.add({
      section: "evidence",
      priority: PRIORITY.fuller,
      text: page.bullet(note),
      covers: [`verified ${note.text}`],
    });
  }
}

/**
 * What goes beside a summary, which tends to keep the usual result and lose the odd one. A declared task's statistics
 * are always given.
 */
export function addExceptions(page: Page, record: WorkRecord): void {
  const observations = record.observations.filter(
    ({ kind }) => kind === "exception" || record.resume.changes.length === 0,
  );
  const evidence = record.evidence.filter(
    ({ subject, weight }) =>
      weight === 1 ||
      observations.some((odd) => odd.subject === subject && weightPriority(odd.weight) >= PRIORITY.history),
  );
  addEvidence(page, { ...record, evidence, observations });
}

export function addEvidence(page: Page, record: WorkRecord): void {
  for (const evidence of record.evidence) {
    // A declared task's statistics are what the caller is here for, and lose their meaning if one round drops them.
    const declared = evidence.weight === 1;
    const priority = declared
      ? PRIORITY.goal
      : evidence.weight < ROUTINE
        ? PRIORITY.unasked
        : weightPriority(evidence.weight);
    page.add({
      section: "evidence",
      priority,
      share: declared ? undefined : shareOf("evidence"),
      text: page.bullet(evidence),
      covers: [`evidence ${evidence.text}`],
    });
  }
  for (const observation of record.observations) {
    const { kind, ref, subject, text, weight } = observation;
    const from = subject ? ` from ${code(clip(subject, 70))}` : "";
    // In a task that edits files, a tool's output can be had again by running it, so only exceptions matter.
    const passing = kind !== "exception" && record.resume.changes.length > 0;
    const routine = passing || (kind === "exception" && weight < ROUTINE);
    page.add({
      section: "observations",
      order: page.place(ref),
      priority: routine ? PRIORITY.unasked : weightPriority(weight),
      share: shareOf("observations"),
      text: page.bullet({ ref, text: `${LABEL[kind]}${code(text)}${from}` }),
      covers: [`observation ${text}`],
      unlessShown: kind === "error" ? text.slice(0, 100) : observation.id,
    });
  }
}
