// The one reading of a person's message. docs/language.md says how the model was trained and how good it is.
import { briefsIn } from "./brief.js";
import { chatLogIn } from "./chat-log.js";
import { recallsConventionAt, statesConventionAt } from "./conventions/find-conventions.js";
import { statesLastingRule } from "./grammar/lasting-part.js";
import type { Lifetime } from "./lifetime.js";
import { type Model, shippedModel } from "./model/classifiers.js";
import { sentenceFeatures, settingFeatures } from "./model/keep-features.js";
import { type Features, logOdds, probability } from "./model/linear.js";
import { type ParsedTurn, type PlacedSentence, parseTurn } from "./model/parse-turn.js";
import { quotationFeatures, surroundingFeatures, surroundingsOf } from "./model/quotation-features.js";
import { messageFeatures, sameTopicFeatures, sequelFeatures } from "./model/task-features.js";
import { statementFeatures } from "./model/wording-features.js";
import type { Stretch } from "./pasted-lines.js";
import { ordersToFollow, withoutPresented } from "./presented.js";
import { lifetimeOf } from "./read-statement.js";
import type { Reply } from "./replies.js";
import { overlap, type Sentence, type Span } from "./sentences.js";
import type { Sequel, Turn } from "./turn.js";

export interface ReadSentence extends Sentence {
  /** From 0 to 1: how surely it is a rule or a decision, which still binds once its request is done. */
  readonly keep: number;
  /** Which of the two it is, if it is either. */
  readonly kind: "rule" | "decision";
  /** Set on a rule that the reading is sure of. */
  readonly holds?: Lifetime;
  /** What the model made of it, where what the agent does next may change that. */
  readonly odds?: KeepOdds;
}

/** The log-odds that a sentence is a rule, and that it is a decision, each against its being neither. */
interface KeepOdds {
  readonly rule: number;
  readonly decision: number;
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
  /** Where the speaker's sentences may yet be someone else's. Those can make a rule. Where they would lift one, the guard asks. */
  readonly doubted: readonly Span[];
  readonly reply: Reply;
  readonly task: TaskOdds;
}

/** From this probability up, a sentence is asserted to be a rule or a decision. Below it, it is only quoted. */
export const SURE = 0.6;
/** The model is more often wrong about a rule than about a decision. */
const SURE_OF_RULE = 0.75;
/** It takes this much for a rule to reach later sessions. */
const SURE_TO_LAST = 0.8;
/** How sure a rule is that the grammar knows for one, whatever the model says. */
const BY_GRAMMAR = 0.9;
/** From this probability up, a sentence is someone else's. It is over a half, since a ban that is dropped shows nowhere, and one that is taken up is announced. */
const QUOTED = 0.6;
const MAYBE_QUOTED = 0.3;
/** The log-odds that a message of nothing but rules says what the task is. */
const NO_GOAL = -4;
/** On held-out sessions the model is too sure of the rules in longer messages. This is added to their log-odds. */
const IN_LONG_MESSAGE = -0.25;
const SHORT_MESSAGE = 150;
/** A heading, or a sentence longer than this, is never asserted. */
const LONGEST_RULE = 500;

function keepOdds(model: Model, features: Features, base: KeepOdds = { rule: 0, decision: 0 }): KeepOdds {
  return {
    rule: base.rule + logOdds(model.rule, features),
    decision: base.decision + logOdds(model.decision, features),
  };
}

function judged({ text, span }: Sentence, odds: KeepOdds, model: Model): ReadSentence {
  const either = Math.exp(odds.rule) + Math.exp(odds.decision);
  const keep = Math.round((100 * either) / (1 + either)) / 100;
  const kind = odds.rule > odds.decision ? "rule" : "decision";
  if (kind === "decision" || keep < SURE_OF_RULE) return { text, span, keep, kind, odds };
  const holds = lifetimeOf(statementFeatures(text), model);
  return { text, span, keep, kind, holds: holds === "lasting" && keep < SURE_TO_LAST ? "work" : holds };
}

function readSentence(parsed: ParsedTurn, i: number, setting: KeepOdds, model: Model): ReadSentence {
  const { text, span } = parsed.sentences[i] as PlacedSentence;
  if (text.length > LONGEST_RULE || text.startsWith("#") || recallsConventionAt(parsed.sentences, i))
    return { text, span, keep: 0, kind: "decision" };
  if (statesConventionAt(parsed.sentences, i) || statesLastingRule(text))
    return { text, span, keep: BY_GRAMMAR, kind: "rule", holds: "lasting" };
  return judged({ text, span }, keepOdds(model, sentenceFeatures(parsed, i), setting), model);
}

/** For each sentence, the probability that it is someone else's. */
function chancesQuoted(parsed: ParsedTurn, { quoted }: Model): number[] {
  if (ordersToFollow(parsed.sentences[0]?.text ?? "")) return parsed.sentences.map(() => 0);
  const { message, first, last } = surroundingFeatures(parsed);
  const odds = { message: logOdds(quoted, message), first: logOdds(quoted, first), last: logOdds(quoted, last) };
  return parsed.sentences.map((_, i) =>
    probability(
      surroundingsOf(parsed, i).reduce((sum, part) => sum + odds[part], logOdds(quoted, quotationFeatures(parsed, i))),
    ),
  );
}

/**
 * Reads a person's message in its turn. It needs nothing that comes later, so a rule is known before the agent acts.
 *
 * @example
 * readTurn({ text: "Fix the export. Don't commit yet." }).sentences[1]; // { kind: "rule", holds: "hold", … }
 */
export function readTurn(turn: Turn, model = shippedModel()): TurnReading {
  const briefs = briefsIn(turn.text);
  const log = chatLogIn(briefs.text);
  const parsed = parseTurn({ ...turn, text: briefs.text }, briefs.spans);
  const { stretches, reply } = parsed;
  const chances = chancesQuoted(parsed, model);
  const setting = keepOdds(model, settingFeatures(parsed));
  const unpresented = new Set(withoutPresented(briefs.text, parsed.sentences));
  const isOneParagraph = !turn.text.trim().includes("\n");
  const sentences: ReadSentence[] = [];
  const quoted: Sentence[] = [];
  const doubted: Span[] = [];
  for (const [i, sentence] of parsed.sentences.entries()) {
    const { span } = sentence;
    const text = turn.text.slice(...span);
    const isIn = (spans: readonly Span[]): boolean => spans.some((other) => overlap(other, span));
    const isShown = !unpresented.has(sentence) || isIn(log.quoted);
    const anothers = isIn(briefs.spans) ? 0 : isShown ? 1 : (chances[i] as number);
    // Words that may be someone else's are less likely to bind.
    const doubt = 2 * Math.log(1 - anothers);
    const base = {
      rule: setting.rule + doubt + (turn.text.length > SHORT_MESSAGE ? IN_LONG_MESSAGE : 0),
      decision: setting.decision + doubt,
    };
    // A convention reads like a style guide, but in one typed paragraph it is the speaker's. So is a lone sentence between two of theirs.
    const isAmidOwn = [i - 1, i + 1].every((at) => (chances[at] ?? 1) < QUOTED);
    const isOwn =
      anothers < QUOTED || (!isShown && isOneParagraph && (isAmidOwn || statesConventionAt(parsed.sentences, i)));
    if (!isOwn) quoted.push({ text, span });
    else sentences.push({ ...readSentence(parsed, i, base, model), text });
    if (isOwn && (anothers >= MAYBE_QUOTED || isIn(log.doubted) || isIn(briefs.spans))) doubted.push(span);
  }
  const isAllOwn = quoted.length === 0 && stretches.every(({ pasted }) => !pasted);
  const onlyRules = isAllOwn && sentences.every(({ holds }) => holds);
  const { opens, goal } = taskOdds(parsed, model);
  return { stretches, sentences, quoted, doubted, reply, task: { opens, goal: onlyRules ? NO_GOAL : goal } };
}

function taskOdds(parsed: ParsedTurn, model: Model): TaskOdds {
  const features = messageFeatures(parsed);
  return { opens: logOdds(model.opens, features), goal: logOdds(model.goal, features) };
}

/** Reads a turn for its task alone. A plan's sentences are the agent's, so none of them is weighed as a rule. */
export const readTask = (turn: Turn, model = shippedModel()): TaskOdds => taskOdds(parseTurn(turn), model);

/**
 * Reads sentences again in the light of what the agent did next. An agent that answers "Noted" and writes to its memory has
 * heard a rule; one that only explains has heard a question. What was read as a rule already stays one.
 */
export function withSequel(sentences: readonly ReadSentence[], sequel: Sequel, model = shippedModel()): ReadSentence[] {
  const more = keepOdds(model, sequelFeatures(sequel));
  return sentences.map((sentence) => {
    const { odds } = sentence;
    if (!odds) return sentence;
    return judged(sentence, { rule: odds.rule + more.rule, decision: odds.decision + more.decision }, model);
  });
}

/** Weighs a message with what the agent did next, where that is known. */
export function taskOf(odds: TaskOdds, sequel?: Sequel, model = shippedModel()): Task {
  const features = [...sequelFeatures(sequel), ...sameTopicFeatures(sequel)];
  return {
    opens: probability(odds.opens + logOdds(model.opens, features)),
    goal: probability(odds.goal + logOdds(model.goal, features)),
  };
}
