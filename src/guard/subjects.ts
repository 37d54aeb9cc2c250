import { topicWords } from "../text/words.js";
import { clausesOf } from "./clauses.js";
import { type Mentions, mentionsOf } from "./mentions.js";

/** What a rule concerns. One with no paths and no commands bears on all work. */
export interface Subjects extends Mentions {
  readonly topics: readonly string[];
}

export function subjectsOf(text: string): Subjects {
  return { ...mentionsOf(clausesOf(text)), topics: topicWords(text) };
}
