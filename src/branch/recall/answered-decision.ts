// Pairs a decision with the question that it answered, so that a search which finds one shows both.
import { coverage, topicWords } from "../../language/words.js";
import type { Decision } from "../../record/record.js";
import type { Event, Ref } from "../../transcript/event.js";
import { parseRef } from "../../transcript/ref.js";

/** A decision of the user's, with the agent's words that it answered. */
export interface Answered {
  readonly ref: Ref;
  readonly text: string;
  readonly answers: string;
}

/** The share of a question's words that a message must have to be the one that asked it. */
const SAME_WORDS = 0.9;

/** For a user's message: the decision made in it. For an agent's: the decision that answered its question. */
export function answeredAt(event: Event, decisions: readonly Decision[]): Answered | undefined {
  if (event.kind !== "message") return undefined;
  const at = parseRef(event.ref);
  const words = new Set(event.author === "agent" ? topicWords(event.text) : []);
  const settles = ({ ref, answers = "" }: Decision): boolean => {
    const said = parseRef(ref);
    const follows = at && said?.session === at.session && said.n > at.n;
    return Boolean(follows) && coverage(topicWords(answers), words) >= SAME_WORDS;
  };
  const found = decisions.find((decision) => decision.answers && (decision.ref === event.ref || settles(decision)));
  return found?.answers ? { ref: found.ref, text: found.text, answers: found.answers } : undefined;
}
