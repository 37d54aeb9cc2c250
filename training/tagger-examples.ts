// Marked messages and real sentences become texts for the tagger to learn from.
import { mayForbid } from "../src/language/grammar/find-bans.js";
import { piecesOf } from "../src/language/model/pieces.js";
import { TAGS } from "../src/language/model/tagger.js";
import { readTurn } from "../src/language/read-turn.js";
import { adjoins, overlap } from "../src/language/sentences.js";
import type { Sequence } from "./fit-tagger.js";
import type { Conversation, LabelledTurn, Named } from "./labelled-turn.js";
import type { Marked } from "./read-marked.js";

const TAG_OF: Readonly<Record<string, (typeof TAGS)[number]>> = {
  no: "forbids",
  ask: "forbids",
  only: "confines",
  still: "freezes",
  ok: "permits",
};
const NO_BAN = [TAGS.indexOf("none"), TAGS.indexOf("permits")];
const LONGEST_REAL = 400;

function sequenceOf(text: string, marks: readonly Named[], unmarked: readonly number[], from = 0): Sequence {
  return piecesOf(text).map(({ span: [start, end], features }) => {
    const tag = TAG_OF[marks.find(({ span }) => overlap(span, [from + start, from + end]))?.label ?? ""];
    return { features, tags: tag ? [TAGS.indexOf(tag)] : unmarked };
  });
}

export const writtenSequence = ({ text, marks }: Marked): Sequence => sequenceOf(text, marks, [TAGS.indexOf("none")]);

/**
 * Each of a real message's own sentences that may forbid something, alone and with the one before, as the tagger is shown
 * them. Only their bans are marked, so what they permit is not known.
 */
function sequencesIn({ turn, bans: marks = [] }: LabelledTurn): Sequence[] {
  const { text } = turn;
  const sentences = turn.via === "plan" ? [] : readTurn(turn).sentences.map(({ span }) => span);
  return sentences.flatMap(([start, end], at) => {
    const previous = sentences[at - 1];
    const starts = previous && adjoins(text, previous, [start, end]) ? [start, previous[0]] : [start];
    return (mayForbid(text.slice(start, end)) ? starts : [])
      .filter((from) => end - from <= LONGEST_REAL)
      .map((from) => sequenceOf(text.slice(from, end), marks, NO_BAN, from));
  });
}

export const realSequences = ({ turns }: Conversation): Sequence[] => turns.flatMap(sequencesIn);
