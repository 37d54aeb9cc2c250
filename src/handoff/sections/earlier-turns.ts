// How the work got here: the user's requests in order, each with the agent's own report on it.
import { inForce, type Said, type Turn, type WorkRecord } from "../../record/record.js";
import { REPORT_LENGTH } from "../../record/work/journal.js";
import { code } from "../../text/markdown.js";
import type { Draft, Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";
import { coversOf, lengthOf, liftedNotes, neededNotes, opening, quoteOf, TERSE } from "../quoting.js";
import { addReport, mainReport, type Report, reportsOf, type Sizes } from "../reports.js";
import { addPlan } from "./plan.js";
import { isAsserted } from "./rules.js";

/** In characters. A shorter message is a small request, or makes sense only with the reply before it. */
const SHORT = 140;
const OPENING = 240;
/** How many characters of a report are shown, and how much less wanted each length is than the first. */
const LENGTHS: Sizes = [
  [300, 0],
  [800, 6],
  [1600, 11],
  [3000, 17],
];
/** A turn of so many calls looked into something, though it changed nothing. */
const INQUIRY = 4;

const opensTask = ({ exact, resume }: WorkRecord, { ref }: Turn): boolean =>
  ref === resume.planText?.ref || exact.said.some((said) => said.ref === ref && said.opensTask);

/** How much the next agent would miss each earlier turn, by its ref. Each turn that counts ages those before it. */
function worthOfTurns(page: Page, record: WorkRecord): Map<string, number> {
  const { exact, resume } = record;
  const worth = new Map<string, number>();
  const began = resume.goal ? page.place(resume.goal.ref) : -Infinity;
  let age = 0;
  for (const turn of resume.turns.slice(0, -1).toReversed()) {
    const { ref, calls, edits, acts } = turn;
    const said = exact.said.find((message) => message.ref === ref);
    const tells = (mainReport(turn)?.text.length ?? 0) >= REPORT_LENGTH;
    const isChore = edits === 0 && acts > 0 && calls < 2 * INQUIRY && lengthOf(said?.passages ?? []) < SHORT;
    const counts = opensTask(record, turn) || (!isChore && (edits > 0 || (tells && calls >= INQUIRY)));
    // The latest request may be an answer to this turn's reply, however slight the turn was.
    const isAnswered = ref === resume.turns.at(-2)?.ref && (resume.request?.status === "open" || tells);
    const base = PRIORITY.fuller - (page.place(ref) < began && age > 0 ? 5 : 1);
    if (isAnswered || counts) worth.set(ref, Math.max(PRIORITY.floor + 1, base - 2 * age));
    else if (!isChore && tells) worth.set(ref, base - 8 - 4 * age);
    if (turn.reply) age += counts ? 1 : 0.5;
  }
  // How a session began says what all of it is about.
  const first = resume.turns[0]?.ref ?? "";
  if (worth.has(first)) worth.set(first, Math.max(worth.get(first) ?? 0, PRIORITY.history));
  return worth;
}

/** A message as history. Undefined if it is quoted elsewhere. */
function historyQuote(page: Page, record: WorkRecord, said: Said): Draft | undefined {
  const { ref, passages } = said;
  const { rules, decisions } = record.exact;
  const settled = [...rules.filter(inForce), ...decisions.filter(isAsserted)].filter((quote) => quote.ref === ref);
  const asserted = lengthOf(settled.map(({ text }) => text));
  if (page.quotesIn("goal", ref) || asserted > 0.6 * lengthOf(passages)) return undefined;
  const shown = opening(passages, OPENING);
  return {
    section: "history",
    order: page.place(ref),
    priority: liftedNotes(page, record, said) === "" ? PRIORITY.unasked : PRIORITY.whole,
    share: shareOf("history"),
    text: quoteOf(page, said, shown) + neededNotes(page, record, said),
    covers: coversOf(said, shown),
  };
}

/** A turn's report goes with the message that it answered, since neither says much alone. */
function addTurn(page: Page, { ref, command }: Turn, report: Report, asked: Draft | undefined, sizes: Sizes): void {
  const by = command
    ? `The user ran ${code(command)}${page.cite(ref)}. The agent`
    : asked
      ? "The agent"
      : `On${page.cite(ref)}, the agent`;
  addReport(page, report, { section: "history", by, sizes, share: "history", after: asked });
}

export function addEarlierTurns(page: Page, record: WorkRecord): void {
  const { exact, resume } = record;
  const worth = worthOfTurns(page, record);
  const quotes = new Map(exact.said.map((said) => [said.ref, historyQuote(page, record, said)]));
  for (const said of exact.said) {
    const quote = quotes.get(said.ref);
    const turn = resume.turns.find(({ ref }) => ref === said.ref);
    // The agent's last message stands elsewhere, and needs the request that it answered.
    const answeredLast = turn?.reply !== undefined && turn.reply.ref === resume.lastMessage?.ref;
    const standsAlone = answeredLast || (turn && opensTask(record, turn) && lengthOf(said.passages) >= TERSE);
    if (quote) page.add({ ...quote, priority: Math.max(quote.priority, standsAlone ? (worth.get(said.ref) ?? 0) : 0) });
  }
  for (const decision of exact.decisions)
    if (decision.plan && !page.has(`plan ${decision.ref} 0`)) addPlan(page, record, decision, "history");

  const previous = resume.turns.slice(0, -1).findLast(({ reply }) => reply);
  for (const turn of resume.turns) {
    const priority = worth.get(turn.ref);
    if (priority === undefined) continue;
    const main = mainReport(turn);
    // A request such as "implement that" leaves the work to be told by the reply before it.
    const leanedOn = turn === previous && lengthOf(resume.request?.passages ?? []) < SHORT;
    for (const report of reportsOf(turn)) {
      // The agent's own report has taken in those of its subagents.
      if (report.ref === resume.lastMessage?.ref || (report.task && (main?.text.length ?? 0) >= REPORT_LENGTH))
        continue;
      const isMain = report.ref === main?.ref;
      const first = isMain ? priority - 0.5 : priority - (leanedOn && report.ref === turn.reply?.ref ? 2 : 13);
      const sizes: Sizes = LENGTHS.map(([length, less]) => [length, first - (leanedOn && isMain ? less / 2 : less)]);
      if (isMain) addTurn(page, turn, report, quotes.get(turn.ref), sizes);
      else addReport(page, report, { section: "history", by: "The agent", sizes, share: "history" });
    }
  }
}
