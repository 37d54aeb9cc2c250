// Nothing is dropped in silence: what found no room is counted, and the handoff says so.
import { inForce, type WorkRecord } from "../record/record.js";
import { LEFT_OUT, SECTIONS } from "../record/rounds/layout.js";
import { plural } from "../text/markdown.js";
import type { Document } from "./documents.js";
import { messageName, ruleName } from "./item-names.js";
import type { Item } from "./pack.js";
import { PRIORITY } from "./priority.js";

/** What the text does not hold. */
export interface LeftOut {
  /** Rules that the record itself let go, here or in an earlier round. No budget brings them back. */
  readonly rules: number;
  readonly todos: number;
  readonly unverified: number;
  readonly messages: number;
  readonly effects: number;
  readonly observations: number;
  /** The agent's claims, repeated evidence and facts. */
  readonly notes: number;
}

export interface Missing {
  readonly leftOut: LeftOut;
  readonly missingRules: number;
}

/** What the user said and what was done are counted however little they are worth. */
const isCounted = ({ section, covers }: Item): boolean =>
  section === "effects" || (section === "history" && !covers[0]?.startsWith("claim "));

/** Counts what the chosen items lack. A `whole` document also counts what the record itself dropped. */
export function missingFrom(
  record: WorkRecord,
  { whole, part }: Pick<Document, "whole" | "part">,
  offered: readonly Item[],
  chosen: readonly Item[],
): Missing {
  const held = new Set(chosen.flatMap(({ covers }) => covers));
  const absent = (names: ReadonlySet<string>): string[] => [...names].filter((name) => !held.has(name));
  const shown = ({ unlessShown }: Item): boolean =>
    !!unlessShown && chosen.some(({ text }) => text.includes(unlessShown));
  // Notes and observations that were never worth the reader's attention are not missed.
  const missed = new Set<string>();
  for (const item of offered)
    if ((item.priority >= PRIORITY.floor || isCounted(item)) && !shown(item))
      for (const name of item.covers) missed.add(name);
  const unchosen = absent(missed);
  const lacking = (...kinds: string[]): number =>
    unchosen.filter((name) => kinds.some((kind) => name.startsWith(kind))).length;
  const ofWhole = (count: number): number => (whole ? count : 0);
  const { dropped } = record;
  return {
    missingRules: whole || part ? absent(new Set(record.exact.rules.filter(inForce).map(ruleName))).length : 0,
    leftOut: {
      rules: ofWhole(dropped.rules),
      todos: lacking("to-do "),
      unverified: lacking("doubt "),
      messages: lacking(messageName({ ref: "" })) + ofWhole(dropped.messages),
      effects: lacking("effect ") + ofWhole(dropped.effects),
      observations: lacking("observation ") + ofWhole(dropped.observations),
      notes: lacking("claim ", "evidence ", "fact "),
    },
  };
}

/** The closing section. `searcher` is what the reader searches with. Empty when nothing is missing. */
export function leftOutText({ leftOut, missingRules }: Missing, budgetForRules: number, searcher: string): string {
  const kinds = (Object.keys(LEFT_OUT) as (keyof LeftOut)[]).filter((kind) => leftOut[kind] > 0);
  const total = kinds.reduce((sum, kind) => sum + leftOut[kind], 0);
  const listed = kinds.map((kind) => plural(leftOut[kind], LEFT_OUT[kind])).join(", ");
  const sentences = [
    missingRules > 0 &&
      `${plural(missingRules, "rule")} did not fit; a budget of ${budgetForRules} tokens would hold them all.`,
    total > 0 && `${listed}. ${searcher} searches ${total === 1 ? "for it" : "them"}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? `## ${SECTIONS.leftOut}\n${sentences.join(" ")}` : "";
}
