import { inflateRawSync } from "node:zlib";
import { lazily } from "../../text/memo.js";
import { type Classifier, unpacked } from "./linear.js";
import { WEIGHTS } from "./weights.js";

/** The yes-or-no questions that the model answers, and how many weights each has. */
export const QUESTIONS = {
  /** Is this sentence someone else's? */
  quoted: 2 ** 15,
  /** Is it a rule rather than neither a rule nor a decision? Is it a decision rather than neither? */
  rule: 2 ** 17,
  decision: 2 ** 16,
  /** If it is a rule, is it a hold? And if not, is it lasting? */
  hold: 2 ** 13,
  lasting: 2 ** 14,
  /** Does this message open a task? Does it say what the task is? */
  opens: 2 ** 15,
  goal: 2 ** 15,
  /** Is this statement in a document a directive? */
  directive: 2 ** 15,
} as const;

export type Question = keyof typeof QUESTIONS;
export type Model = Readonly<Record<Question, Classifier>>;

/** The weights that `npm run train` wrote. */
export const shippedModel = lazily(
  () =>
    Object.fromEntries(
      Object.entries(WEIGHTS).map(([question, packed]) => [question, unpacked(packed, inflateRawSync)]),
    ) as Model,
);
