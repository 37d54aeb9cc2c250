// What the model sees of a sentence by itself.
import { formsOf } from "./forms.js";
import { bag, facts, type Group, pairs, reached } from "./linear.js";
import { LONGEST_SENTENCE, openingOf, stemsOf, type Tokens, tokensOf } from "./tokens.js";

export function wordingFeatures(text: string, tokens: Tokens): Group[] {
  const { words, outline, classes } = tokens;
  const asks = /[?？][\s"')*]*$/.test(text);
  const shape = [
    asks && "asks",
    /[:：]\**$/.test(text) && "introduces",
    /[.。]$/.test(text) && "full stop",
    /^[a-z]/.test(text) && "lower case",
    /\b(?:NOT|NEVER|ALWAYS|ONLY|MUST|NO|DON'?T)\b/.test(text) && "shouts",
    /^[#*]/.test(text) && "marked up",
  ];
  return [
    bag("word", stemsOf(tokens), 1.8),
    pairs("words", words, 1.6),
    pairs("outline", outline, 1.3),
    facts(asks ? "class in question" : "class", classes, 0.6),
    facts(asks ? "form in question" : "form", formsOf(tokens), 1),
    facts("opening", openingOf(tokens), 0.4),
    facts("shape", shape, 0.5),
    reached("words", words.length, 0.5),
    facts("bias", [""], 2),
  ];
}

export function statementFeatures(text: string): Group[] {
  const said = text.slice(0, LONGEST_SENTENCE);
  return wordingFeatures(said, tokensOf(said));
}
