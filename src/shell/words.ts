import type { Word, WordPart } from "unbash";

/** Variables that the line itself sets. A loop's variable has all its values at once. */
export type Variables = Map<string, readonly string[]>;

/** Expansion multiplies, so it stops at this many values of this length. */
const MAX_VALUES = 32;
const MAX_LENGTH = 4096;

/** What a word expands to, as far as the line tells. Globs and unknown variables stay as they are written. */
export function expand(word: Word, variables: Variables): readonly string[] {
  if (!/[${]/.test(word.text) || word.text.length > MAX_LENGTH || !word.parts) return [word.value];
  const values = expandParts(word.parts, variables);
  if (values.some((value) => value.length > MAX_LENGTH)) return [word.value];
  const splits = /^\$\{?\w+\}?$/.test(word.text);
  return splits ? values.flatMap((value) => value.split(/\s+/)).slice(0, MAX_VALUES) : values;
}

function expandParts(parts: readonly WordPart[], variables: Variables): readonly string[] {
  let values: readonly string[] = [""];
  for (const part of parts) {
    const tails = expandPart(part, variables);
    values = values
      .flatMap((head) => tails.map((tail) => (head.length > MAX_LENGTH ? head : head + tail)))
      .slice(0, MAX_VALUES);
  }
  return values;
}

function expandPart(part: WordPart, variables: Variables): readonly string[] {
  switch (part.type) {
    case "DoubleQuoted":
      return expandParts(part.parts, variables);
    case "SimpleExpansion":
    case "ParameterExpansion":
      return variables.get(part.text.replace(/^\$\{?|\}$/g, "")) ?? [part.text];
    case "CommandExpansion":
      return part.text === "$(pwd)" ? (variables.get("PWD") ?? [part.text]) : [part.text];
    case "BraceExpansion":
      return /^\{[^{}]*\}$/.test(part.text) ? part.text.slice(1, -1).split(",", MAX_VALUES) : [part.text];
    default:
      return ["value" in part ? part.value : part.text];
  }
}
