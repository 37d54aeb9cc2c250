import { hasCode } from "../error.js";
import { inForce, type WorkRecord } from "../record/record.js";
import { remembered } from "../text/memo.js";
import { bearingOn } from "./for-task.js";
import { AMPLE, smallestBudget } from "./pack.js";
import { opening } from "./quoting.js";
import type { CountTokens } from "./tokens.js";
import { handoffWriter } from "./write-handoff.js";

export const KINDS = [
  "rules",
  "decisions",
  "messages",
  "files",
  "effects",
  "notes",
  "evidence",
  "observations",
] as const;
export type Kind = (typeof KINDS)[number];
export const EXACT: readonly Kind[] = ["rules", "decisions", "messages"];

export type Counts = Readonly<Record<Kind, number>>;

export interface BudgetStep {
  readonly budget: number;
  /** What the handoff takes of it. */
  readonly tokens: number;
  readonly held: Counts;
}

/** What it takes to hold the items that bear on a task, when the writer knows the task and when it does not. */
export interface WriteFirst {
  readonly task: string;
  readonly items: number;
  readonly knowing: number;
  readonly notKnowing: number;
  /** Further items that bear on the task, which no budget holds unless the task is named. */
  readonly onlyKnowing: number;
}

export interface BudgetPlan {
  /** What some budget holds. */
  readonly offered: Counts;
  /** The smallest budgets that hold the latest request and what comes next; the rules too; the exact bucket; and all. */
  readonly smallest: Readonly<Record<"handoff" | "rules" | "exact" | "everything", number>>;
  readonly steps: readonly BudgetStep[];
  /** Absent when nothing in the record bears on the task. */
  readonly writeFirst?: WriteFirst;
}

/** One item of a record. A handoff holds it when it has its words. */
interface Piece {
  readonly kind: Kind;
  readonly text: string;
  readonly words: string;
}

const ROUND_BUDGETS = [500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 32_000];
/** A long message counts as held when its start is. */
const OPENING = 200;
const BEARING = 10;

/** Quoting, wrapping and escaping change only what this leaves out. */
const wordsIn = (text: string): string => text.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]+/gu, " ").trim();

function piecesOf({ exact, resume, evidence, observations }: WorkRecord): Piece[] {
  const texts: Record<Kind, readonly { readonly text: string }[]> = {
    rules: exact.rules.filter(inForce),
    decisions: exact.decisions,
    messages: exact.said.map(({ passages }) => ({ text: opening(passages, OPENING)[0] ?? "" })),
    files: resume.files.map(({ path }) => ({ text: path })),
    effects: resume.effects,
    notes: resume.claims,
    evidence,
    observations,
  };
  return KINDS.flatMap((kind) => texts[kind].map(({ text }) => ({ kind, text, words: wordsIn(text) })));
}

function countsOf(pieces: readonly Piece[]): Counts {
  return Object.fromEntries(
    KINDS.map((kind) => [kind, pieces.filter((piece) => piece.kind === kind).length]),
  ) as Counts;
}

/** Writes the handoff at many budgets, and sees what each holds. */
export function planBudget(
  record: WorkRecord,
  options: { readonly for?: string; readonly countTokens: CountTokens },
): BudgetPlan {
  const pieces = piecesOf(record);
  const countTokens = remembered(options.countTokens);
  const wordsInLine = remembered(wordsIn);
  const wordsOf = (lines: readonly string[]): string => ` ${lines.map(wordsInLine).filter(Boolean).join(" ")} `;
  const writer = (task?: string) => {
    const write = handoffWriter(record, { for: task, countTokens });
    return remembered((budget: number) => {
      try {
        const { text, tokens, missingRules } = write({ budget });
        const lines = text.split("\n");
        const [all, quotes] = [wordsOf(lines), wordsOf(lines.filter((line) => line.startsWith(">")))];
        // A message as short as "yes" could stand anywhere, so only a quote counts for it.
        const holds = ({ kind, words }: Piece): boolean => (kind === "messages" ? quotes : all).includes(` ${words} `);
        return { tokens, missingRules, held: new Set(pieces.filter(holds)) };
      } catch (error) {
        if (hasCode(error, "budget-too-small")) return undefined;
        throw error;
      }
    });
  };
  type Write = ReturnType<typeof writer>;
  const holding = (write: Write, wanted: readonly Piece[], rules = false): number =>
    smallestBudget((budget) => {
      const written = write(budget);
      return !!written && wanted.every((piece) => written.held.has(piece)) && !(rules && written.missingRules > 0);
    });

  const blind = writer();
  const offered = [...(blind(AMPLE)?.held ?? [])];
  const smallest = {
    handoff: holding(blind, []),
    rules: holding(blind, [], true),
    exact: holding(
      blind,
      offered.filter(({ kind }) => EXACT.includes(kind)),
      true,
    ),
    everything: holding(blind, offered, true),
  };
  const between = ROUND_BUDGETS.filter((budget) => budget > smallest.handoff && budget < smallest.everything);
  const steps = [...new Set([...Object.values(smallest), ...between])]
    .sort((a, b) => a - b)
    .flatMap((budget) => {
      const written = blind(budget);
      return written
        ? [{ budget, tokens: written.tokens, held: countsOf(offered.filter((piece) => written.held.has(piece))) }]
        : [];
    });

  const task = options.for ?? record.resume.request?.passages.join(" ") ?? "";
  const informed = writer(task);
  const bearing = mostBearingOn(
    task,
    [...(informed(AMPLE)?.held ?? [])].filter((piece) => !blind(smallest.handoff)?.held.has(piece)),
  );
  const needed = bearing.filter((piece) => offered.includes(piece));
  const writeFirst = {
    task,
    items: needed.length,
    knowing: holding(informed, needed),
    notKnowing: holding(blind, needed),
    onlyKnowing: bearing.length - needed.length,
  };
  return { offered: countsOf(offered), smallest, steps, writeFirst: bearing.length > 0 ? writeFirst : undefined };
}

/** The pieces that share most words with `task`, down to half as many as the best does. */
function mostBearingOn(task: string, pieces: readonly Piece[]): Piece[] {
  const bearingOf = bearingOn(task);
  const ranked = pieces.map((piece) => ({ piece, shared: bearingOf(piece.text) })).sort((a, b) => b.shared - a.shared);
  const least = (ranked[0]?.shared ?? 0) / 2;
  return ranked.slice(0, BEARING).flatMap(({ piece, shared }) => (shared > 0 && shared >= least ? [piece] : []));
}
