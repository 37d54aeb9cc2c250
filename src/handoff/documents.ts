import type { WorkRecord } from "../record/record.js";
import { CLOSING, OPENING, SECTIONS } from "../record/rounds/layout.js";
import { inQuotes } from "../text/markdown.js";
import { addEvidence } from "./evidence-items.js";
import { addDecisions, addFacts, addRules } from "./exact-items.js";
import { addMessages } from "./message-items.js";
import { addOperatorRules } from "./operator-items.js";
import type { Heading, Page } from "./page.js";
import { PRIORITY } from "./priority.js";
import { coversOf, noteUnder, opening, quoteOf } from "./quoting.js";
import { addClaims, addEffects, addGoal, addReadFirst, addStoppedAndNext, addUnverified } from "./resume-items.js";
import type { CountTokens } from "./tokens.js";

export type DocumentKind = "handoff" | "progress" | "session";

interface Settings {
  readonly budget: number;
  readonly systemResent: boolean;
  readonly countTokens: CountTokens;
}

/** One way to write a record out. */
export interface Document {
  readonly opening: string;
  readonly closing?: string;
  readonly headings: Readonly<Record<string, Heading>>;
  /** Whether it sets out to hold the whole record, rules included. */
  readonly whole: boolean;
  fill(page: Page, record: WorkRecord, settings: Settings): void;
}

const titled = (titles: Record<string, string>): Record<string, Heading> =>
  Object.fromEntries(Object.entries(titles).map(([section, title]) => [section, { title }]));

const handoff: Document = {
  opening: OPENING,
  closing: CLOSING,
  headings: {
    ...titled(SECTIONS),
    said: { title: SECTIONS.said, lead: "History: requests here were dealt with, unless marked open." },
  },
  whole: true,
  fill(page, record, { budget, systemResent, countTokens }) {
    addGoal(page, record, budget);
    addStoppedAndNext(page, record);
    addUnverified(page, record);
    addReadFirst(page, record, countTokens);
    addRules(page, record);
    addMessages(page, record);
    addDecisions(page, record, budget);
    addFacts(page, record);
    if (!systemResent) addOperatorRules(page, record, budget);
    addClaims(page, record, budget);
    addEffects(page, record, budget);
    addEvidence(page, record, budget);
  },
};

/** The state of the work and what remains of it. */
const progress: Document = {
  opening: "# Progress",
  headings: titled({
    goal: "Goal",
    stopped: "Status",
    next: "Remaining",
    unverified: "Unverified",
    effects: "Done",
    files: "Files",
  }),
  whole: false,
  fill(page, record, { budget, countTokens }) {
    const { todos, verified } = record.resume;
    addGoal(page, record, budget);
    addStoppedAndNext(page, record);
    addUnverified(page, record);
    const finished = todos
      .filter(({ status }) => status === "done")
      .map(({ text }) => ({ text: `Ticked off by the agent: ${text}` }));
    for (const note of [...finished, ...verified])
      page.add({ section: "effects", priority: PRIORITY.names, text: page.bullet(note), covers: [note.text] });
    addEffects(page, record, 3 * budget);
    addReadFirst(page, record, countTokens);
  },
};

/** What happened, in order. */
const session: Document = {
  opening: "# Session",
  headings: titled({ story: "What happened", stopped: "How it ended" }),
  whole: false,
  fill(page, record) {
    const { stopped, claims } = record.resume;
    const add = (ref: string, priority: number, text: string, covers: string[] = [ref + text]): void =>
      page.add({ section: "story", order: page.place(ref), priority, text, covers });
    record.exact.said.forEach((said, i, all) => {
      const shown = opening(said.passages, 300);
      const text = quoteOf(page, said, shown) + noteUnder(record, said);
      add(said.ref, PRIORITY.names + i / all.length, text, coversOf(record, said.ref, shown));
    });
    record.timeline.forEach((note, i, all) => {
      // One edit among many says less than a commit, a test that turned or the user stepping in.
      const routine = note.text.startsWith("The agent edited");
      add(note.ref ?? "", (routine ? PRIORITY.spare : PRIORITY.said) + i / all.length, page.bullet(note));
    });
    for (const { ref, text } of claims)
      add(ref, PRIORITY.claim, page.bullet({ ref, text: `The agent said ${inQuotes(text)}` }));
    page.add({
      section: "stopped",
      priority: PRIORITY.essential,
      text: `${stopped.text}${page.cite(stopped.ref)}.`,
      covers: ["stopped"],
    });
  },
};

export const DOCUMENTS: Readonly<Record<DocumentKind, Document>> = { handoff, progress, session };
