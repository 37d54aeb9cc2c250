// The one reading of a person's message. docs/language.md says how the model was trained and how good it is.
import { statesConventionAt } from "./conventions/stated.js";
import { statesLastingRule } from "./grammar/lasting-part.js";
import type { Lifetime } from "./lifetime.js";
import { type Model, shippedModel } from "./model/classifiers.js";
import { logOdds, probability } from "./model/linear.js";
import {
  mannerFeatures,
  messageFeatures,
  type Parsed,
  type Placed,
  parseTurn,
  quotationFeatures,
  sentenceFeatures,
  sequelFeatures,
} from "./model/turn-features.js";
import { statementFeatures } from "./model/wording-features.js";
import type { Stretch } from "./pasted-lines.js";
import { withoutPresented } from "./presented.js";
import { lifetimeOf } from "./read-statement.js";
import type { Reply } from "./replies.js";
import type { Sentence } from "./sentences.js";
import type { Sequel, Turn } from "./turn.js";

export interface ReadSentence extends Sentence {
  /** From 0 to 1: how surely it is a rule or a decision, which still binds once its request is done. */
  readonly keep: number;
  /** Which of the two it is, if it is either. */
  readonly kind: "rule" | "decision";
  /** Set on a rule that the reading is sure of. */
  readonly holds?: Lifetime;
}

/** Log-odds, which `taskOf` turns into probabilities. */
export interface TaskOdds {
  readonly opens: number;
  readonly goal: number;
}

/** From 0 to 1: how surely a message opens a task, and how surely it says what its task is. */
export interface Task {
  readonly opens: number;
  readonly goal: number;
}

export interface TurnReading {
  /** The message, divided into prose and what a machine wrote: logs, code, a shell session. */
  readonly stretches: readonly Stretch[];
  /** The speaker's own sentences. */
  readonly sentences: readonly ReadSentence[];
  /** Prose that is someone else's: a pasted review, a quotation, a command's template. */
  readonly quoted: readonly Sentence[];
  readonly reply: Reply;
  readonly task: TaskOdds;
}

/** From this probability up, a sentence is asserted to be a rule or a decision. Below it, it is only quoted. */
export const SURE = 0.6;
/** It takes this much for a rule to reach later sessions. */
const SURE_TO_LAST = 0.8;
/** How sure a rule is that the grammar knows for one, whatever the model says. */
const BY_GRAMMAR = 0.9;
/** From this probability up, a sentence is someone else's. */
const QUOTED = 0.5;
/** A heading, or a sentence longer than this, is never asserted. */
const LONGEST_RULE = 500;

function readSentence(parsed: Parsed, i: number, model: Model): ReadSentence {
  const { text, span } = parsed.sentences[i] as Placed;
  if (text.length > LONGEST_RULE || text.startsWith("#")) return { text, span, keep: 0, kind: "decision" };
  const features = sentenceFeatures(parsed, i);
  const [rule, decision] = [Math.exp(logOdds(model.rule, features)), Math.exp(logOdds(model.decision, features))];
  const keep = Math.round((100 * (rule + decision)) / (1 + rule + decision)) / 100;
  if (statesConventionAt(parsed.sentences, i) || statesLastingRule(text))
    return { text, span, keep: Math.max(keep, BY_GRAMMAR), kind: "rule", holds: "lasting" };
  const kind = rule > decision ? "rule" : "decision";
  if (kind === "decision" || keep < SURE) return { text, span, keep, kind };
  const holds = lifetimeOf(statementFeatures(text), model);
  return { text, span, keep, kind, holds: holds === "lasting" && keep < SURE_TO_LAST ? "work" : holds };
}

/**
 * Reads a person's message in its turn. It needs nothing that comes later, so a rule is known before the agent acts.
 *
 * @example
 * readTurn({ text: "Fix the export. Don't commit yet." }).sentences[1]; // { kind: "rule", holds: "hold", … }
 */
export function readTurn(turn: Turn, model = shippedModel()): TurnReading {
  const parsed = parseTurn(turn);
  const manner = logOdds(model.quoted, mannerFeatures(parsed));
  const unpresented = new Set(withoutPresented(turn.text, parsed.sentences));
  const sentences: ReadSentence[] = [];
  const quoted: Sentence[] = [];
  for (const [i, sentence] of parsed.sentences.entries()) {
    const isOwn =
      unpresented.has(sentence) && probability(manner + logOdds(model.quoted, quotationFeatures(parsed, i))) < QUOTED;
    if (!isOwn) quoted.push({ text: sentence.text, span: sentence.span });
    else sentences.push(readSentence(parsed, i, model));
  }
  const features = messageFeatures(parsed);
  const task = { opens: logOdds(model.opens, features), goal: logOdds(model.goal, features) };
  return { stretches: parsed.stretches, sentences, quoted, reply: parsed.reply, task };
}

/** Weighs a message with what the agent did next, where that is known. */
export function taskOf(odds: TaskOdds, sequel?: Sequel, model = shippedModel()): Task {
  const features = sequelFeatures(sequel);
  return {
    opens: probability(odds.opens + logOdds(model.opens, features)),
    goal: probability(odds.goal + logOdds(model.goal, features)),
  };
}
