// Where the clauses of a sentence open.
import { longRegex } from "../../text/long-regex.js";
import type { Spans } from "./plain-english.js";
import { LEAD_IN } from "./wording.js";

/** A place where a clause opens. `text` is the rest of the sentence, after some of the words that lead in. */
interface Opening {
  readonly at: number;
  readonly text: string;
}

export interface Sentence {
  readonly text: string;
  readonly spans: Spans;
  readonly previous: string;
  readonly openings: readonly Opening[];
  /** What "it" or "them" would stand for. */
  readonly subject: string | undefined;
  /** The path that "there" would stand for. */
  readonly place: string | undefined;
}

/** People often run a ban on with no comma, but "they don't push" and "the tests don't run" only tell. */
const BOUNDARY = longRegex(
  String.raw`(?:^|[,;(—–]|:(?!//)|(?<=\s)\d\)|\s-\s|\s(?=(?:and|but|so|please|pls|plz|then|(?<!(?:n'?t|not|never) )just|(?:because|since|as|provided|(?:as|so) long as) you|(?<!\b(?:that|which|if|why|when) )(?:we|you) must (?:not|never)|while (?:leav|keep|stay)ing|by (?:edit|touch|chang)ing only|with zero)\b[\s'])|
  (?<!\b(?:i|we|you|they|people|who|that|which|why|still|really|also|even|usually|probably|actually|and|but|so|please|pls|plz|then|just)|s|[\W\d])\s(?=(?:don'?t|do not)\s))\s*`,
  "gi",
);
const LEAD = longRegex(`^${LEAD_IN},? `, "i");
const MOST_LEADS = 4;

/** `text` after each of the words that lead into it, the shortest first. */
export function afterLeads(text: string, most = MOST_LEADS): string[] {
  const lead = most > 0 && LEAD.exec(text);
  return [...(lead ? afterLeads(text.slice(lead[0].length), most - 1) : []), text];
}

/** "…, keeping your edits inside src/" gives an order as "keep" would. */
const withFiniteVerb = (text: string): string =>
  text.replace(
    /^(?:while |by )?(?:(keep|stay|avoid|stick|limit|restrict|ask|check|confirm|(?:touch|edit)(?=ing (?:only|nothing)))|(leav|chang(?=ing (?:only|nothing))))ing\b/i,
    (_, verb, stem) => verb ?? `${stem}e`,
  );

export const openingsOf = (sentence: string): Opening[] =>
  [...sentence.matchAll(BOUNDARY)].flatMap(({ 0: mark, index: at }) =>
    afterLeads(sentence.slice(at + mark.length)).map((text) => ({
      at,
      text: mark.startsWith(",") || /^(?:while|by) /i.test(text) ? withFiniteVerb(text) : text,
    })),
  );

/** The first clause, from `from` on, that opens with the pattern. `rest` is what follows the match. */
export function opened({ openings }: Sentence, pattern: RegExp, from = 0) {
  for (const { at, text } of openings) {
    const found = at >= from && pattern.exec(text);
    if (found) return { at, found, rest: text.slice(found[0].length) };
  }
  return undefined;
}
