// Labelled conversations become examples for each question that the model answers.
import { QUESTIONS, type Question } from "../src/language/model/classifiers.js";
import { sentenceFeatures, settingFeatures } from "../src/language/model/keep-features.js";
import type { Features } from "../src/language/model/linear.js";
import { type ParsedTurn, type PlacedSentence, parseTurn } from "../src/language/model/parse-turn.js";
import { quotationFeatures, surroundingFeatures, surroundingsOf } from "../src/language/model/quotation-features.js";
import { messageFeatures, sameTopicFeatures, sequelFeatures } from "../src/language/model/task-features.js";
import { statementFeatures } from "../src/language/model/wording-features.js";
import type { Span } from "../src/language/sentences.js";
import type { Sequel } from "../src/language/turn.js";
import { type Example, rowOf } from "./fit.js";
import type { Conversation, LabelledTurn, Mark } from "./labelled-turn.js";

export type Examples = Record<Question, Example[]>;
type Add = (question: Question, features: Features, yes: boolean, weight?: number) => void;

/** The cost of a mistake on a real example and on a made-up one. Lower costs give smaller, more cautious weights. */
const COSTS: Record<Question, { real: number; written: number }> = {
  quoted: { real: 0.3, written: 0.8 },
  rule: { real: 0.18, written: 0.25 },
  decision: { real: 0.18, written: 0.07 },
  hold: { real: 3, written: 2 },
  lasting: { real: 1, written: 0.4 },
  opens: { real: 0.1, written: 0.15 },
  goal: { real: 0.1, written: 0.12 },
  directive: { real: 0, written: 0.7 },
};

export const WEIGHTS = {
  /** A rule or a decision, against a sentence that is neither. */
  rule: 1.15,
  decision: 1.15,
  /** Again for a made-up rule. It is there to be found, while a real one is often a matter of judgment. */
  plainRule: 1.5,
  /** A sentence that a careful reader could take either way counts as a weak yes. */
  maybe: 0.25,
  /** A rule or a decision that is taken for a paste is lost, which is worse than a paste that is taken for typing. */
  own: 2,
  /** A paste whose extent is marked. In a real message, only the whole is labelled. */
  paste: 2,
  /** Each real message is also shown without its turn, as it is when it has been carried over from a handoff. */
  alone: 0.25,
  /** And as it is when it has just arrived, before the agent has had its turn. */
  arriving: 0.4,
};

/** An opening or closing remark up to this long, beside a paste, may be the user's own. */
const REMARK = 160;

/** The label that covers half of the sentence, or half of which is in it. */
export function markOn([start, end]: Span, marks: readonly Mark[]): Mark | undefined {
  const on = marks.filter(({ span }) => {
    const overlap = Math.min(end, span[1]) - Math.max(start, span[0]);
    return 2 * overlap >= Math.min(end - start, span[1] - span[0]);
  });
  return on.find(({ kind }) => kind === "rule") ?? on.find(({ kind }) => kind !== "maybe") ?? on[0];
}

/** Whether a sentence is someone else's. Nothing, if the labels leave that open. */
function isQuoted(
  { sentences, stretches }: ParsedTurn,
  sentence: PlacedSentence,
  { marks, mostlyPasted }: LabelledTurn,
) {
  const mark = markOn(sentence.span, marks);
  if (mark) return mark.kind === "paste";
  // A real message that is mostly the user's own may still have a paste in it, which no label shows.
  if (!mostlyPasted) return mostlyPasted === false && (sentence.leadIn || sentence.inQuotes) ? undefined : false;
  const last = sentences.at(-1) as PlacedSentence;
  const paragraph = sentences.filter((other) => other.paragraph === sentence.paragraph);
  const atEdge = sentence.paragraph === 0 || sentence.paragraph === last.paragraph;
  const brief = paragraph.reduce((sum, { text }) => sum + text.length, 0) <= REMARK;
  const introduces = sentence === sentences[0] && /[:?]$/.test(sentence.text);
  return (atEdge && brief) || introduces || stretches.some(({ pasted }) => pasted) ? undefined : true;
}

function addSentences(add: Add, parsed: ParsedTurn, labelled: LabelledTurn, weight: number, sequel?: Sequel): void {
  const surrounding = surroundingFeatures(parsed);
  const [setting, next] = [settingFeatures(parsed), sequelFeatures(sequel)];
  // The sentences of one long paste say the same thing over and over.
  const share = weight / Math.sqrt(Math.max(1, parsed.sentences.length / 4));
  for (const [i, sentence] of parsed.sentences.entries()) {
    const mark = markOn(sentence.span, labelled.marks);
    const quoted = isQuoted(parsed, sentence, labelled);
    if (quoted !== undefined)
      add(
        "quoted",
        [...surroundingsOf(parsed, i).flatMap((part) => surrounding[part]), ...quotationFeatures(parsed, i)],
        quoted,
        mark && !quoted ? weight * WEIGHTS.own : share * (mark ? WEIGHTS.paste : 1),
      );
    if (mark?.kind === "paste") continue;
    const features = [...setting, ...sentenceFeatures(parsed, i)];
    const counts = mark ? weight * WEIGHTS[mark.kind] : labelled.mostlyPasted ? share : weight;
    for (const kind of ["rule", "decision"] as const) {
      if (mark && mark.kind !== kind && mark.kind !== "maybe") continue;
      add(kind, [...features, ...next], mark !== undefined, counts);
      if (sequel) add(kind, features, mark !== undefined, counts * WEIGHTS.arriving);
    }
  }
}

function addStatements(add: Add, { sentences }: ParsedTurn, { marks }: LabelledTurn, statement: boolean): void {
  for (const { text, span } of sentences) {
    const mark = markOn(span, marks);
    if (statement && mark?.kind !== "maybe") add("directive", statementFeatures(text), mark !== undefined);
    if (!mark?.holds) continue;
    add("hold", statementFeatures(text), mark.holds === "hold");
    if (mark.holds !== "hold") add("lasting", statementFeatures(text), mark.holds === "lasting");
  }
}

export function examplesOf({ name, owner, statement = false, brief, turns }: Conversation): Examples {
  const examples = Object.fromEntries(Object.keys(QUESTIONS).map((question) => [question, []])) as unknown as Examples;
  const add: Add = (question, features, yes, weight = 1) => {
    if (brief && (question === "rule" || question === "decision")) return;
    const plain = !owner && question === "rule" && yes ? WEIGHTS.plainRule : 1;
    const cost = weight * plain * COSTS[question][owner ? "real" : "written"];
    examples[question].push({ ...rowOf(features, QUESTIONS[question]), yes, cost, source: name });
  };
  for (const [i, labelled] of turns.entries()) {
    const { turn, task, sequel } = labelled;
    const parsed = parseTurn(turn);
    if (task) {
      const features = messageFeatures(parsed);
      for (const question of ["opens", "goal"] as const) {
        add(question, [...features, ...sequelFeatures(sequel), ...sameTopicFeatures(sequel)], task[question]);
        if (sequel) add(question, features, task[question], WEIGHTS.alone);
      }
    }
    if (turn.via === "plan") continue;
    addStatements(add, parsed, labelled, statement);
    if (statement) continue;
    // Messages that come in a row, as the answers to a form do, share what the agent does next.
    addSentences(add, parsed, labelled, 1, turns.slice(i).find((later) => later.sequel)?.sequel);
    if (turn.after && owner) addSentences(add, parseTurn({ text: turn.text }), labelled, WEIGHTS.alone);
  }
  return examples;
}
