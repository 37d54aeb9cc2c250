// The words of a rule that a later message may take up. They are found without parsing the rule, which is slow.
import { anyOf, plain, topicWords } from "../words.js";
import { GENERAL_WORDS } from "./wording.js";

/** The words that tell one rule from another. */
export const particular = (words: readonly string[]): string[] => words.filter((word) => !GENERAL_WORDS.has(word));

const ASKING = anyOf("ask\\w*|check(?:ing)? (?:with|in)|confirm\\w*|approv\\w+|permission|go[- ]ahead|my ok");
/** Whether a rule says in so many words that a yes will do. "I'll push it myself" does not. */
export const wantsAsking = (rule: string): boolean => ASKING.test(plain(rule));

/** The stems of the verbs that it forbids, or wants to be asked about. */
export const forbiddenVerbs = (rule: string): string[] =>
  topicWords(rule.match(/(?<=(?:never|not|n'?t|before you) )\w+/gi)?.join(" ") ?? "");

/** The topic words of what the user will do first: "checked staging" in "until I've checked staging". */
export const awaitedIn = (rule: string): string[] =>
  topicWords(/\b(?:until|till) (?:i|we)\b([^,;.]+)/i.exec(rule)?.[1] ?? "");
