// What goes beside a host's summary. Some hosts ask for it before their summary can be read, so it has two parts:
// what cannot wait or what summaries tend to lack, and what this one is then found to lack.
import { announcedStep } from "../../language/agent/announced-step.js";
import { withoutPreamble } from "../../language/agent/preamble.js";
import { proseOf } from "../../language/agent/prose.js";
import { topicWords } from "../../language/words.js";
import { ranked } from "../../record/bounded.js";
import type { Decision, Effect, Quote, WorkRecord } from "../../record/record.js";
import { MOSTLY_RULES } from "../../record/rounds/layout.js";
import { reportsAmong } from "../../record/work/journal.js";
import { baseName } from "../../shell/paths.js";
import { someOf, splitCode } from "../../text/markdown.js";
import { parseRef } from "../../transcript/ref.js";
import { abridge } from "../abridge.js";
import type { Page } from "../page.js";
import { PRIORITY } from "../priority.js";
import { lengthOf, TERSE } from "../quoting.js";
import { mainReport } from "../reports.js";
import { type SummaryHolds, summaryHolds } from "../summary-holds.js";
import { addLikelyRules } from "./likely-rules.js";
import { addDecisions } from "./rules.js";

/** A summary that has this share of a sentence's words in one place has the sentence. */
const HAS = 0.5;
/** A sentence of the user's that the summary lacks is quoted from this chance of being a rule: in this task, or before. */
const MAY_MATTER = { now: 0.25, earlier: 0.55 };
const SURE_DECISION = 0.85;
/** A request that has had fewer calls than this may have come too late for the summary. */
const BARELY_BEGUN = 6;
/** The summary has to lack so many characters of the agent's report for them to be worth giving. */
const LEAST_LOST = 150;
const LOST_ROOM = 900;
const MOST_LOST = 4;
/** A line with fewer topic words than this is a title or a connective. */
const STATES = 5;
const LATE = { turns: 2, choices: 8, files: 5 };

/** The last outside action, if it is recent. */
const lastEffect = ({ resume: { turns, effects } }: WorkRecord): Effect | undefined =>
  turns.slice(-LATE.turns).some(({ acts }) => acts > 0) ? effects.findLast(({ state }) => state === "done") : undefined;

const isFresh = ({ resume: { request, turns } }: WorkRecord): boolean =>
  request?.status === "open" && (turns.at(-1)?.calls ?? 0) < BARELY_BEGUN;

/**
 * Whether a decision is given at once, before the summary can be read: one that is sure and stands alone, or one that a
 * person put in the ledger.
 */
const cannotWait = ({ strength, text, ...made }: Decision): boolean =>
  !made.goAhead &&
  !made.plan &&
  (strength === undefined ||
    (strength >= SURE_DECISION && text.length >= TERSE && !made.answers && !text.includes("\n")));

/** What the agent needs before it acts again, less what the summary is known to have. Rules always stay: in a summary they are only claims. */
export function besideSummary(record: WorkRecord): WorkRecord {
  const { exact, resume } = record;
  const summary = summaryHolds(resume.summary?.text ?? "");
  const asked = resume.request?.passages ?? [];
  const ruled = lengthOf(exact.rules.flatMap(({ ref, text }) => (ref === resume.request?.ref ? text : [])));
  const isNews = isFresh(record) && ruled < MOSTLY_RULES * lengthOf(asked) && !asked.every(summary.quotes);
  const last = lastEffect(record);
  const [lately, place] = [resume.turns.at(-LATE.choices)?.ref, (ref: string): number => parseRef(ref)?.n ?? 0];
  const isOld = (ref: string): boolean => lately !== undefined && place(ref) < place(lately);
  return {
    ...record,
    exact: {
      ...exact,
      // The request is quoted whole, and needs only what it answered.
      decisions: exact.decisions.flatMap((made) =>
        cannotWait(made) && summary.shareOf(made.text) < HAS
          ? made
          : made.ref === resume.request?.ref
            ? { ...made, goAhead: true }
            : [],
      ),
    },
    // In work on files, an odd result from long ago was a slip on the way.
    observations: record.observations.filter(({ ref }) => resume.changes.length === 0 || !isOld(ref)),
    resume: {
      ...resume,
      request: isNews ? resume.request : undefined,
      effects: resume.effects.filter(
        (effect) => effect.state !== "done" || (effect === last && !summary.quotes(nameOf(effect))),
      ),
      commands: resume.commands.filter(({ text }) => !summary.quotes(text)),
    },
  };
}

/** What identifies an effect: its link, commit or id, or else its command. */
const nameOf = ({ text }: Effect): string => splitCode(text).spans.at(-1) ?? text;

/** The agent's latest report from before the compaction. An older one may have been overtaken. */
function lastReport(page: Page, { resume }: WorkRecord, before: number): Quote | undefined {
  const [previous, turn] = [-2, -1].map((i) => resume.turns.filter(({ ref }) => page.place(ref) < before).at(i));
  if (turn?.reports) return mainReport({ ...turn, reply: turn.reply ?? resume.lastMessage });
  const said = reportsAmong(resume.steps.filter(({ kind, ref }) => kind === "message" && page.place(ref) < before));
  return said.at(-1) ?? (previous && turn?.edits === 0 ? mainReport(previous) : undefined);
}

/** The statements in a report that the summary lacks. */
function addLostStatements(page: Page, { ref, text }: Quote, lacks: (text: string) => boolean): void {
  const lost = abridge(page.local(proseOf(withoutPreamble(text))), Infinity).filter(
    (line) => topicWords(line).length >= STATES && !/[:?]$/.test(line) && !announcedStep(line) && lacks(line),
  );
  if (lengthOf(lost) < LEAST_LOST) return;
  const label = `Claims in the agent's last report that the summary lacks${page.cite(ref)}:`;
  const shown = page.excerpt(label, abridge(lost.map((line) => line.trim()).join("\n"), LOST_ROOM));
  page.add({ section: "stopped", priority: PRIORITY.state, text: shown, covers: [`reply ${ref}`] });
}

function addUnnamedFiles(page: Page, { resume }: WorkRecord, summary: SummaryHolds, before: number): void {
  const unnamed = resume.changes.filter(
    ({ ref, path }) =>
      page.place(ref) < before &&
      !path.startsWith("/") &&
      !resume.checkout?.uncommitted.includes(path) &&
      resume.files.some((file) => file.path === path) &&
      !summary.quotes(baseName(path).replace(/(?<=\w{4})\.\w+$/, "")),
  );
  if (unnamed.length === 0) return;
  const text = page.bullet({
    text: `Also edited: ${someOf(
      unnamed.map(({ path }) => path),
      LATE.files,
    )}`,
  });
  page.add({ section: "files", priority: PRIORITY.fuller, text, covers: ["unnamed files"] });
}

/** What only a comparison with the summary shows to be missing. It comes from before the compaction: the agent has the rest. */
export function addOmissions(page: Page, record: WorkRecord): void {
  const { exact, resume } = record;
  if (!resume.summary) return;
  const before = page.place(resume.summary.ref);
  const summary = summaryHolds(resume.summary.text);
  const lacks = (text: string): boolean => summary.shareOf(text) < HAS;
  const began = page.place(resume.goal?.ref ?? resume.request?.ref ?? "");
  const isLost = (ref: string, text: string, score: number): boolean =>
    page.place(ref) < before &&
    !(isFresh(record) && ref === resume.request?.ref) &&
    score >= (page.place(ref) >= began ? MAY_MATTER.now : MAY_MATTER.earlier) &&
    topicWords(text).length > 0 &&
    lacks(text);
  // What was chosen long ago has mostly been carried out, and would read as pending.
  const lately = page.place((resume.turns.at(-LATE.choices) ?? resume.turns[0])?.ref ?? "");
  const decisions = exact.decisions.filter(
    (made) =>
      !cannotWait(made) &&
      page.place(made.ref) >= lately &&
      isLost(made.ref, made.text, made.strength ?? 0) &&
      lacks(`${made.text} ${made.answers ?? ""}`),
  );
  addDecisions(page, { ...record, exact: { ...exact, decisions } });
  const lost = exact.said.flatMap(({ ref, keeps = [] }) => keeps.filter(({ text, score }) => isLost(ref, text, score)));
  const likeliest = ranked(lost, ({ score }) => score).slice(0, MOST_LOST);
  addLikelyRules(page, record, (keep) => likeliest.includes(keep));
  const report = lastReport(page, record, before);
  if (report && page.place(report.ref) < before) addLostStatements(page, report, lacks);
  addUnnamedFiles(page, record, summary, before);
}
