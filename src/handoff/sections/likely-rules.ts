// The user's sentences that may be rules or decisions, though none is sure enough to be called one.
import type { Keep, Said, WorkRecord } from "../../record/record.js";
import { MAY_HOLD } from "../../record/rounds/layout.js";
import { keepName } from "../item-names.js";
import type { Draft, Page } from "../page.js";
import { DOUBTFUL_SHARE, keepPriority, PRIORITY } from "../priority.js";
import { coversOf, lengthOf, neededNotes, quoteOf, TERSE } from "../quoting.js";
import { isAsserted } from "./rules.js";

/** A message up to this long reads better whole than as one sentence. */
const SHORT = 200;
/** Neighbouring sentences that are each this likely are about one thing. */
const JOINS = 0.08;
/** What may stand between two neighbouring sentences. */
const BETWEEN = /^\s*(?:(?:[-*•+]|\d{1,3}[.)])\s+)?$/;

interface Run {
  readonly text: string;
  readonly keeps: readonly Keep[];
}

/** Each stretch of two or more likely sentences, as it stands in the message. */
function runsOf({ passages, keeps = [] }: Said): Run[] {
  const runs: Run[] = [];
  for (const passage of passages) {
    let [start, end] = [0, 0];
    let run: Keep[] = [];
    for (const keep of keeps.filter(({ score }) => score >= JOINS)) {
      const at = passage.indexOf(keep.text, end);
      if (at < 0) continue;
      const follows = run.length > 0 && BETWEEN.test(passage.slice(end, at));
      [start, end, run] = [follows ? start : at, at + keep.text.length, follows ? [...run, keep] : [keep]];
      if (run.length > 2) runs.pop();
      if (follows) runs.push({ text: passage.slice(start, end), keeps: run });
    }
  }
  return runs;
}

function addKeepsOf(page: Page, record: WorkRecord, said: Said, settled: readonly string[]): void {
  const { ref, passages, keeps = [] } = said;
  const isOpen = ({ text }: Keep): boolean => !settled.some((quote) => quote.includes(text));
  const open = keeps.filter(isOpen);
  const notes = neededNotes(page, record, said);
  const offer = (
    held: readonly Keep[],
    priority: number,
    text: string,
    covers: readonly string[],
    words?: string,
  ): void => {
    const likely = held.some(({ score }) => score >= MAY_HOLD);
    const order = page.place(ref) + (1 + keeps.indexOf(held[0] as Keep)) / 1e5;
    const unlessShown = words && page.quote([words], "").slice(2);
    const add = (priority: number, share?: Draft["share"]): void =>
      page.add({ section: "history", order, text, covers, unlessShown, priority, share });
    add(priority, likely ? undefined : DOUBTFUL_SHARE);
    if (!likely && priority > PRIORITY.whole) add(PRIORITY.floor + (priority - PRIORITY.whole) / 10);
  };
  const priorityOf = (held: readonly Keep[], text: string): number =>
    keepPriority(
      held.reduce((sum, { score }) => sum + score, 0),
      text,
    );

  for (const keep of open) {
    const covers = keep.text === passages.join() ? coversOf(said, passages) : [keepName(ref, keep.text)];
    const text = page.quote([keep.text], ref) + notes;
    offer([keep], priorityOf([keep], text), text, covers);
  }
  for (const run of runsOf(said)) {
    const text = page.quote([run.text], ref) + notes;
    const covers = [...run.keeps.map((keep) => keepName(ref, keep.text)), `run ${ref} ${run.text}`];
    // A run that includes an asserted rule only adds context to it, so it has a low priority.
    offer(
      run.keeps,
      run.keeps.every(isOpen) ? priorityOf(run.keeps, text) + 1 : PRIORITY.history - 2,
      text,
      covers,
      run.text,
    );
  }
  if (settled.length === 0 && open.length > 0 && lengthOf(passages) <= SHORT) {
    const text = quoteOf(page, said, passages) + notes;
    const covers = [...coversOf(said, passages), ...runsOf(said).map((run) => `run ${ref} ${run.text}`)];
    offer(open, Math.min(PRIORITY.names, priorityOf(open, text)), text, covers, passages[0]);
  }
}

/** `wanted` picks the sentences that are offered. */
export function addLikelyRules(
  page: Page,
  record: WorkRecord,
  wanted: (keep: Keep, ref: string) => boolean = () => true,
): void {
  const { rules, decisions, said: messages } = record.exact;
  const settled = [...rules, ...decisions.filter(isAsserted)];
  const seen = new Set<string>();
  for (const said of messages.toReversed()) {
    const words = said.passages.join();
    const repeats = seen.has(words) && neededNotes(page, record, said) === "";
    seen.add(words);
    if (!repeats)
      addKeepsOf(
        page,
        record,
        { ...said, keeps: said.keeps?.filter((keep) => wanted(keep, said.ref)) },
        settled
          .filter(({ ref, text }) => ref === said.ref || (text.length >= TERSE && words.includes(text)))
          .map(({ text }) => text),
      );
  }
}
