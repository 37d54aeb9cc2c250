import type { Rule, Said } from "../record/record.js";
import { MAY_HOLD } from "../record/rounds/layout.js";

/** Who gets room first. The latest request, the rules and the resume state lead; the rest is ranked by what it saves the next agent. */
export const PRIORITY = {
  /** The request's opening, why work stopped, and what comes next. */
  essential: 200,
  goal: 93,
  doubt: 92,
  todo: 88,
  /** The newest effects and the first files. */
  resume: 87,
  wholeRequest: 83,
  fact: 82,
  keyClaim: 78,
  operatorRule: 76,
  names: 75,
  decision: 68,
  /** A short message of this session: people type little, and any of it may be a rule that no cue gave away. */
  said: 64,
  effect: 64,
  planDetail: 63,
  claim: 56,
  longMessage: 48,
  /** Shown only when there is room to spare. */
  spare: 36,
  /** Below this, an item is not worth the reader's attention unless the task at hand asks for it. */
  floor: 34,
} as const;

/** From 84 for a doubtful rule to 100 for a sure one, so the resume state falls among the doubtful ones. */
export const rulePriority = ({ strength }: Rule): number => 84 + 32 * Math.max(0, strength - 0.5);

/** What moves a message up or down from its place above. */
export const MESSAGE = {
  /** For the newest. Each older one gets `ageing` times as much as the one after it. */
  newest: 10,
  ageing: 0.93,
  open: 8,
  intervenes: 5,
  /** An old "yes" says little, and the question that it needs is long. */
  spentYes: -14,
  /** The user's words come before our note on what they changed. */
  note: -8,
  /** The whole of a long message ranks within this span around `spare`, by its age. */
  whole: 8,
} as const;

/** A sentence that might be a rule. One that may still hold ranks above this session's finished requests, any other below. */
export const gistPriority = ({ strength, text }: NonNullable<Said["gist"]>): number =>
  (strength >= MAY_HOLD ? 62 + 36 * strength : 44 + 72 * strength) - text.length / 40;

/** Evidence and observations, by their weight. */
export const weightPriority = (weight: number): number => 22 + 60 * weight;

/** Lists of names never take more tokens than this, whatever the budget: past it, nobody reads them. */
export const NAME_TOKENS = 300;

/** The part of the budget that one kind of item may take, so that none crowds out the rest. */
export const SHARES = {
  request: 0.3,
  operator: 0.35,
  claims: 0.14,
  effects: 0.16,
  evidence: 0.12,
  observations: 0.3,
  plan: 0.2,
} as const;
