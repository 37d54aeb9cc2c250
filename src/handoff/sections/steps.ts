// The turn that is under way: each message of the agent's, with the calls that followed it.
import type { Step, WorkRecord } from "../../record/record.js";
import { PROSE } from "../../record/status/standing.js";
import { shortName } from "../../record/work/names.js";
import { clip, firstLines, lastLines } from "../../text/cut.js";
import { code, inQuotes, plural, someOf } from "../../text/markdown.js";
import type { Ref } from "../../transcript/event.js";
import { abridge, abridgeToLine, LINE_BREAK } from "../abridge.js";
import { LAST, type Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";
import { lengthOf } from "../quoting.js";

/** One line of the log. */
interface Stretch {
  readonly said?: Step;
  readonly calls: Step[];
}

const LABEL = "The main steps of this turn, oldest first:";
/** A longer run of calls that do more than look goes on in another line. */
const MOST_DEEDS = 4;
const NAMED_FILES = 4;
/** The newest lines are shown whatever they hold. An older one has to have changed or found something. */
const RECENT = 3;

/** A message this long says what the agent has found, and not only what it will do. */
const FINDING = 170;
/** The output of these commands is easy to get again, so it is not quoted. */
const ROUTINE = /^(?:ls|find|tree|git)\b/;
const LEAST_CONTENT = 30;
const VERBS: Partial<Record<Step["kind"], string>> = {
  delegate: "had a subagent work on",
  fetch: "fetched",
  other: "called",
  skill: "loaded the skill",
};

const LONG_PATH = /(?<![\w:/.])\/(?:[^\s/"']+\/){3,}(?=[^\s/]+\/[^\s/]+)/g;

const looks = ({ kind }: Step): boolean => kind === "read" || kind === "search";

function stretchesOf(steps: readonly Step[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const step of steps) {
    const last = stretches.at(-1);
    const deeds = last?.calls.filter((call) => !looks(call) && call.kind !== "edit").length ?? 0;
    if (step.kind === "message" || step.kind === "user") stretches.push({ said: step, calls: [] });
    else if (last && last.said?.kind !== "user" && deeds < MOST_DEEDS) last.calls.push(step);
    else stretches.push({ calls: [step] });
  }
  return stretches;
}

const filesOf = (steps: readonly Step[]): string =>
  someOf([...new Set(steps.map(({ text }) => shortName(text)))], NAMED_FILES);

/** `room`: how many characters of a report are shown. */
function deedText({ kind, text, result, detail, content = "", byUser }: Step, room: number): string {
  const verb = VERBS[kind] ?? "ran";
  const did = `${byUser ? "the user " : ""}${verb} ${code(clip(text.replace(LONG_PATH, "…/"), kind === "delegate" ? 80 : Math.max(110, room / 3)))}`;
  if (result === "failed")
    return `${did}, which failed${detail && content.length < LEAST_CONTENT ? `, and printed among its lines ${code(clip(detail, 140))}` : ""}`;
  if (result === "passed") return `${did}, which passed`;
  return detail && room > 0 ? `${did}, and it reported ${inQuotes(abridgeToLine(detail, room))}` : did;
}

function editText(run: readonly Step[]): string {
  const [{ result, text, detail }] = run as [Step];
  if (result === "unknown") return `began to edit ${text}`;
  return result
    ? `failed to edit ${text}${detail ? `, with ${code(clip(detail, 100))}` : ""}`
    : `edited ${filesOf(run)}`;
}

/** Runs of edits are told as one, and so are runs of reads and searches. */
function callsText(calls: readonly Step[], room: number, cite = (_: Ref): string => ""): string {
  const runs: Step[][] = [];
  const manner = (step: Step): string => (looks(step) ? "look" : step.kind === "edit" && !step.result ? "edit" : "");
  for (const call of calls) {
    const last = runs.at(-1);
    if (last?.[0] && manner(call) !== "" && manner(last[0]) === manner(call)) last.push(call);
    else runs.push([call]);
  }
  const tell = (run: readonly Step[]): string => {
    const [first] = run as [Step];
    if (first.kind === "edit") return editText(run);
    if (!looks(first)) return deedText(first, room);
    const reads = run.filter(({ kind }) => kind === "read");
    const search = run.findLast(({ kind }) => kind === "search");
    const times = run.length - reads.length > 1 ? ` (${plural(run.length - reads.length, "look-up")} in all)` : "";
    const searched = search && `looked up ${code(clip(search.text.replace(LONG_PATH, "…/"), 90))}${times}`;
    return [reads.length > 0 && `read ${filesOf(reads)}`, searched].filter(Boolean).join(", ");
  };
  const told = new Map(runs.map((run) => [tell(run), (run.at(-1) as Step).ref]));
  return Array.from(told, ([text, ref]) => text + cite(ref)).join("; ");
}

/** The calls of a stretch that are worth telling at its age. Looking matters only where it is what the agent did last. */
function worthTelling({ said, calls }: Stretch, age: number): Stretch {
  const lastDeed = calls.findLastIndex((call) => !looks(call));
  const lasts = ({ kind, result }: Step): boolean =>
    kind === "edit" ? !result : kind === "delegate" || kind === "skill" || result === "passed";
  const told = (call: Step, i: number): boolean =>
    age >= RECENT ? lasts(call) : !looks(call) || (age === 0 && i > lastDeed);
  return { said, calls: calls.filter(told) };
}

function lineOf(page: Page, { said, calls }: Stretch, words: number, room: number): string {
  const did = callsText(calls, room, said ? undefined : page.cite);
  const quote = said && `${inQuotes(abridgeToLine(said.text, words))}${page.cite(said.ref)}`;
  if (!did) return quote ? page.bullet({ text: quote }) : "";
  const text = quote ? `${quote} Then: ${did}` : did.replace(/^\w/, (letter) => letter.toUpperCase());
  return page.bullet({ text });
}

export function addSteps(page: Page, { resume: { steps, lastMessage, claims } }: WorkRecord): void {
  const stretches = stretchesOf(
    steps.map(({ detail, ...step }) => ({
      ...step,
      text: page.local(step.ref === lastMessage?.ref ? lastMessage.text : step.text),
      detail: detail && page.local(detail),
    })),
  );
  const share = shareOf("steps");
  // How the agent took the user's latest words.
  const firstAnswer = stretches
    .slice(stretches.findLastIndex(({ said }) => said?.kind === "user") + 1)
    .find(({ said }) => said);
  let [age, reports] = [0, 0];
  for (const whole of stretches.toReversed()) {
    const stretch = worthTelling(whole, age);
    const { said, calls } = stretch;
    const { ref } = said ?? (whole.calls[0] as Step);
    const covers: string[] = [];
    const offer = (priority: number, line: () => string): void => {
      const text = priority >= PRIORITY.floor ? line() : "";
      if (!text) return;
      covers.push(`step ${ref} ${text.length}`);
      const item = { section: "stopped", order: page.place(ref), priority, text, covers: [...covers] };
      page.add({ ...item, list: { label: LABEL }, share: priority < PRIORITY.latest ? share : undefined });
    };
    const reporting = calls.filter(({ kind }) => kind === "delegate").length;
    const offerAt = (priority: number, length: number): void =>
      offer(priority, () => lineOf(page, stretch, length, length / Math.max(1, reporting)));
    if (said?.kind === "user") {
      if (age < 2 * RECENT) offer(PRIORITY.fuller - 1.6 * age, () => page.bullet({ ref, text: "Here the user spoke" }));
      continue;
    }
    const finds =
      (said?.text.length ?? 0) >= FINDING ||
      claims.some((claim) => claim.ref === ref) ||
      (reports === 0 && calls.some(({ kind, detail }) => kind === "delegate" && detail));
    if (age === 0 || ref === lastMessage?.ref) {
      offerAt(PRIORITY.latest - Math.min(age, 8), 260);
      offerAt(PRIORITY.todo, 800);
      offerAt(PRIORITY.fuller - 2, 1600);
      offerAt(PRIORITY.history, 3000);
    } else if (finds) {
      const priority = PRIORITY.state - 1.5 * reports++;
      offerAt(priority, 320);
      offerAt(priority - 6, 800);
      offerAt(priority - 12, 1800);
    } else if (whole === firstAnswer) offerAt(PRIORITY.fuller - 4, 200);
    else if (age < RECENT || (said && calls.length > 0)) offerAt(PRIORITY.fuller + 2 - 2 * age, 200);
    else continue;
    age++;
  }
}

/** The first or the last lines that fit, each cut to a readable length. */
function linesWithin(text: string, limit: number, fromEnd: boolean): string[] {
  const lines = text
    .split(LINE_BREAK)
    .flatMap((line) => (/[\p{L}\p{N}})\]]/u.test(line) ? clip(line.trimEnd(), 200) : []));
  const shown = (fromEnd ? lastLines : firstLines)(lines.join("\n"), limit);
  return shown.split("\n");
}

/** Whether an output that other calls have followed may still be what the agent is working from. */
const stillTells = ({ kind, text, result, content = "" }: Step): boolean =>
  (kind === "shell" || kind === "search") && !result && content.length >= FINDING && !ROUTINE.test(text);

/** What the last calls printed or wrote, which the agent had yet to act on or to report. */
export function addContents(page: Page, { resume: { steps } }: WorkRecord): void {
  const since = steps.slice(
    steps.findLastIndex(({ kind, text }) => kind === "user" || (kind === "message" && text.length >= FINDING)) + 1,
  );
  since
    .filter((step, i) => (i === since.length - 1 ? (step.content?.length ?? 0) >= LEAST_CONTENT : stillTells(step)))
    .toReversed()
    .forEach(({ ref, kind, text, result, content = "" }, age) => {
      const wrote = `The edit to ${shortName(text)} ${result ? "was to write" : "wrote"}`;
      const label =
        kind === "edit"
          ? `${wrote}, in part`
          : `The ${result ? "end" : "start"} of what ${kind === "search" ? "the look-up " : ""}${code(clip(text.replace(LONG_PATH, "…/"), 60))} printed`;
      const covers: string[] = [];
      // A plan or a report that the agent wrote down is its account of the work.
      const isAccount = kind === "edit" && PROSE.test(text);
      for (const [i, limit] of (isAccount ? [600, 1300, 2400] : [400, 1000]).entries()) {
        const lines = isAccount
          ? abridge(content, limit)
          : linesWithin(page.local(content), limit, kind !== "edit" && !!result);
        covers.push(`content ${ref} ${lengthOf(lines)}`);
        page.add({
          section: "stopped",
          order: LAST - age,
          priority: PRIORITY.fuller + 2 - 6 * age - (isAccount ? 3 : 7) * i,
          share: shareOf("steps"),
          text: page.excerpt(`${label}${page.cite(ref)}:`, lines),
          covers: [...covers],
        });
      }
    });
}
