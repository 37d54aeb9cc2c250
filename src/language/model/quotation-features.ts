// What the model sees when it asks whether a sentence is the speaker's own.
import { bag, type Features, facts, pairs, reached } from "./linear.js";
import type { Parsed, Placed } from "./parse-turn.js";
import { openingOf } from "./tokens.js";
import { arrival, leadInFeatures, manner, position } from "./turn-features.js";

/** For whether the sentences of a message are someone else's. Each sentence adds its `quotationFeatures`. */
export function mannerFeatures(parsed: Parsed): Features {
  const first = parsed.sentences[0]?.tokens;
  return [
    ...arrival(parsed),
    ...manner("message manner", parsed.turn.text, 0.4),
    facts("message opening", first ? openingOf(first) : [], 0.6),
    facts("bias", [""], 2),
  ];
}

const PRESENTING = new Set(["CITES", "SOURCE", "POINTS", "LOOKS", "RULE"]);

const sameLine = ({ turn, sentences }: Parsed, i: number): boolean =>
  !turn.text.slice(sentences[0]?.span[1], sentences[i]?.span[0]).includes("\n");

export function quotationFeatures(parsed: Parsed, i: number): Features {
  const sentence = parsed.sentences[i] as Placed;
  const { text, tokens, paragraph } = sentence;
  const first = parsed.sentences[0] as Placed;
  // "Got this from security", and then a text in another hand.
  const intro =
    sentence.leadIn ?? (first.span[1] < sentence.span[0] && !sameLine(parsed, i) ? first.tokens : undefined);
  const presents = intro?.classes.filter((name) => PRESENTING.has(name)) ?? [];
  const formal = /^[A-Z].*[.!]$/.test(text);
  return [
    facts("presented", [...presents, presents.length > 1 && "twice", presents.length > 0 && formal && "formal"], 1),
    facts(
      "hand",
      [intro && formal && /^[a-z]/.test(first.text) && "changes", `${formal} ${parsed.sentences.length > 2}`],
      0.8,
    ),
    bag("word", tokens.words, 1),
    pairs("outline", tokens.outline, 0.7),
    ...manner("manner", text, 0.4),
    reached("words", tokens.words.length >> 1, 0.4),
    facts("place", position(parsed, i), 0.7),
    ...leadInFeatures(sentence, 1.5),
    ...(sentence.leadIn ? [pairs("lead-in outline", sentence.leadIn.outline, 1.5)] : []),
    bag("first sentence", paragraph > 0 ? [...first.tokens.words, ...first.tokens.classes] : [], 0.7),
  ];
}
