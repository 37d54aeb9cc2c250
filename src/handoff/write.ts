import { HeldoverError } from "../error.js";
import { inForce, type Source, type WorkRecord } from "../record/record.js";
import { SECTIONS } from "../record/rounds/layout.js";
import { plural } from "../text/markdown.js";
import { neutralise } from "../text/neutralise.js";
import { coverage, topicWords } from "../text/words.js";
import { formatTitle } from "../transcript/formats.js";
import { DOCUMENTS, type Document, type DocumentKind } from "./documents.js";
import { observationName } from "./evidence-items.js";
import { messageName, ruleName } from "./exact-items.js";
import { choose, type Item, type Measure, measurer, type Packed, pack } from "./pack.js";
import { createPage, type Page, sessionName } from "./page.js";
import { PRIORITY } from "./priority.js";
import type { CountTokens } from "./tokens.js";

export const DEFAULT_BUDGET = 2000;

export interface WriteOptions {
  /** The most tokens that the text may take. Default 2000. */
  readonly budget?: number;
  /** The most UTF-8 bytes that the text may take. */
  readonly maxBytes?: number;
  /** The next task, when it is known. Spare room goes to what shares its words. */
  readonly for?: string;
  /** `progress` is the state and the remaining work; `session` is what happened, in order. */
  readonly as?: DocumentKind;
  /** The application will send its system prompt again, so its rules need no quoting. */
  readonly systemResent?: boolean;
  /** How the reader looks up a ref: with the command, or with a tool named `recall`. */
  readonly recall?: "command" | "tool";
  readonly countTokens: CountTokens;
}

/** What the text does not hold. */
export interface LeftOut {
  readonly messages: number;
  readonly observations: number;
  readonly effects: number;
  readonly todos: number;
  /** The agent's claims, repeated evidence, doubts and facts. */
  readonly notes: number;
}

export interface Handoff {
  /** Markdown. */
  readonly text: string;
  readonly tokens: number;
  readonly bytes: number;
  readonly leftOut: LeftOut;
  /** How many of the user's rules did not fit. */
  readonly missingRules: number;
  /** A budget that would hold every rule, when some are missing. */
  readonly budgetForRules?: number;
}

function preamble(source: Source | undefined, recall: WriteOptions["recall"], brief: boolean): string {
  const name = sessionName(source?.session ?? "unknown");
  const from = `Source: ${formatTitle(source?.format ?? "agent")} session ${name}.`;
  if (brief) return from;
  const where = source?.cwd ? ` in ${source.cwd}${source.gitBranch ? ` (git: ${source.gitBranch})` : ""}` : "";
  const length =
    (source?.contextTokens ?? 0) >= 1000 ? `, ${Math.round((source?.contextTokens ?? 0) / 1000)}k tokens long` : "";
  const lookUp = recall === "tool" ? `The recall tool, given ${name}:N,` : `\`heldover recall ${name}:N\``;
  return `Notes on earlier work${where}${length}. Quoted lines are the user's own words.\n${from} ${lookUp} shows what is behind [N].`;
}

/** Raises what shares words with `task`, though never above the rules or the resume state. */
function forTask(items: readonly Item[], task: string): Item[] {
  const words = topicWords(task);
  return items.map((item) => {
    const bearing = Math.sqrt(coverage(words, new Set(topicWords(item.text))));
    const raised = item.priority + (PRIORITY.fact - item.priority) * Math.min(1, 1.3 * bearing);
    return raised > item.priority ? { ...item, priority: raised, share: bearing > 0.5 ? undefined : item.share } : item;
  });
}

function filesFor(record: WorkRecord, task: string): WorkRecord {
  const words = topicWords(task);
  const first = <T>(items: readonly T[], text: (item: T) => string): T[] => {
    const bearing = new Map(items.map((item) => [item, coverage(words, new Set(topicWords(text(item))))]));
    return items.toSorted((a, b) => (bearing.get(b) ?? 0) - (bearing.get(a) ?? 0));
  };
  const { files, names } = record.resume;
  return {
    ...record,
    resume: {
      ...record.resume,
      files: first(files, (file) => `${file.path} ${file.names}`),
      names: first(names, String),
    },
  };
}

function missingFrom(
  record: WorkRecord,
  document: Document,
  items: readonly Item[],
  chosen: readonly Item[],
): Pick<Handoff, "leftOut" | "missingRules"> {
  const held = new Set(chosen.flatMap(({ covers }) => covers));
  const offered = [...new Set(items.flatMap(({ covers }) => covers))];
  const lacking = (kind: string): number => offered.filter((name) => name.startsWith(kind) && !held.has(name)).length;
  const absent = (names: readonly string[]): number => new Set(names.filter((name) => !held.has(name))).size;
  const all = document.holdsRules;
  return {
    missingRules: all ? absent(record.exact.rules.filter(inForce).map(ruleName)) : 0,
    leftOut: {
      messages: lacking(messageName({ ref: "" })) + (all ? record.dropped.messages : 0),
      observations: all ? absent(record.observations.map(observationName)) + record.dropped.observations : 0,
      effects: lacking("effect "),
      todos: lacking("to-do "),
      notes: lacking("claim ") + lacking("evidence ") + lacking("doubt ") + lacking("fact "),
    },
  };
}

function leftOutText(
  { leftOut, missingRules, budgetForRules }: Omit<Handoff, "text" | "tokens" | "bytes">,
  lostRules: number,
  recall: WriteOptions["recall"],
): string {
  const counts = [
    [lostRules, "older rule"],
    [leftOut.todos, "to-do"],
    [leftOut.messages, "older message"],
    [leftOut.effects, "earlier action"],
    [leftOut.observations, "observation"],
    [leftOut.notes, "other note"],
  ] as const;
  const listed = counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun));
  const sentences = [
    missingRules > 0 &&
      `${plural(missingRules, "rule")} did not fit; a budget of ${budgetForRules} tokens would hold them all.`,
    listed.length > 0 &&
      `${listed.join(", ")}. ${recall === "tool" ? "The recall tool" : "`heldover recall`"} searches them.`,
  ].filter(Boolean);
  return sentences.length > 0 ? `## ${SECTIONS.leftOut}\n${sentences.join(" ")}` : "";
}

/** Below this budget, the lines that say how to read a handoff would take the room of what it has to say. */
const BRIEF_BELOW = 300;
const UNLIMITED = { tokens: Infinity, bytes: Infinity };
/** Covers the growth of the frame and the counts in it, between one budget and another. */
const SLACK = 60;

/** Packs a record into a budget, and renders it. */
export function writeHandoff(given: WorkRecord, options: WriteOptions): Handoff {
  const {
    budget = DEFAULT_BUDGET,
    maxBytes = Infinity,
    as = "handoff",
    systemResent = false,
    recall,
    countTokens,
  } = options;
  const record = options.for ? filesFor(given, options.for) : given;
  const document = DOCUMENTS[as];
  const measure: Measure = measurer(countTokens);
  const page: Page = createPage(record.sources, document.headings);
  document.fill(page, record, { budget, systemResent, countTokens });
  const offered = options.for ? forTask(page.items, options.for) : page.items;
  const items = offered.filter(({ priority }) => priority >= PRIORITY.floor);

  let budgetForRules: number | undefined;
  const render = (chosen: readonly Item[], brief = budget < BRIEF_BELOW || maxBytes < 4 * BRIEF_BELOW): string => {
    const body = page.body(chosen);
    const earlier = page.earlierIn(body);
    const head = [
      document.opening,
      neutralise(preamble(record.sources.at(-1), recall, brief)),
      earlier.length > 0 && `Earlier sessions: ${earlier.join(", ")}.`,
    ];
    const missing = missingFrom(record, document, offered, chosen);
    const leftOut = leftOutText(
      { ...missing, budgetForRules: budgetForRules ?? 9999 },
      document.holdsRules ? record.dropped.rules : 0,
      recall,
    );
    return `${[head.filter(Boolean).join("\n"), body, leftOut, document.closing].filter(Boolean).join("\n\n")}\n`;
  };
  const fill = (): Packed => pack(items, render, { tokens: budget, bytes: maxBytes }, measure);

  let packed = fill();
  if (missingFrom(record, document, offered, packed.chosen).missingRules > 0) {
    const lowest = Math.min(
      ...items
        .filter(({ covers }) => covers.length === 1 && covers[0]?.startsWith("rule "))
        .filter(({ section }) => section === "rules")
        .map(({ priority }) => priority),
    );
    const needed = choose(
      items.filter(({ priority }) => priority >= lowest).map((item) => ({ ...item, share: undefined })),
      UNLIMITED,
      measure,
    );
    budgetForRules = Math.ceil((measure(render(needed, false)).tokens * 1.04 + SLACK) / 50) * 50;
    packed = fill();
  }
  const { text, tokens, bytes, chosen } = packed;
  const essentials = items.filter(({ priority }) => priority >= PRIORITY.essential - 2);
  if (
    tokens > budget ||
    bytes > maxBytes ||
    essentials.some(({ section }) => !chosen.some((item) => item.section === section))
  ) {
    const least = measure(render(essentials));
    const [asked, needs, unit] =
      least.bytes + SLACK > maxBytes
        ? [maxBytes, least.bytes + 4 * SLACK, "bytes"]
        : [budget, least.tokens + SLACK, "tokens"];
    throw new HeldoverError(
      "budget-too-small",
      `${asked} ${unit} cannot hold the latest request, why work stopped and what comes next. Allow at least ${needs}.`,
    );
  }
  const missing = missingFrom(record, document, offered, chosen);
  return { text, tokens, bytes, ...missing, budgetForRules: missing.missingRules > 0 ? budgetForRules : undefined };
}
