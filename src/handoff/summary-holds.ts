// Whether a host's summary says a thing already, so that what goes beside it need not.
import { coverage, plain, topicWords } from "../language/words.js";

/** One statement in a summary may run over so many lines. */
const WINDOW = 3;
const OTHER_SCRIPT = /[\u0400-\u1dff\u2e80-\ud7ff]/;
/** With less than this share of its words in another script, a summary only quotes some. */
const QUOTED_SHARE = 0.3;

export interface SummaryHolds {
  /** Whether it has these very words. */
  quotes(text: string): boolean;
  /** From 0 to 1: the most of what `text` is about that any one place in it has. */
  shareOf(text: string): number;
}

const bare = (text: string): string =>
  plain(text)
    .replace(/[`"“”]/g, "")
    .replace(/[.!]+$/, "");

export function summaryHolds(summary: string): SummaryHolds {
  const whole = bare(summary);
  const lines = summary
    .split("\n")
    .map(topicWords)
    .filter((words) => words.length > 0);
  const places = lines.map((_, i) => new Set(lines.slice(i, i + WINDOW).flat()));
  const all = lines.flat();
  const translates = all.filter((word) => OTHER_SCRIPT.test(word)).length < QUOTED_SHARE * all.length;
  const quotes = (text: string): boolean => whole !== "" && whole.includes(bare(text));
  return {
    quotes,
    shareOf(text) {
      // A summary in English tells what was said in another script, but only the names in it can be compared.
      const words = topicWords(text).filter((word) => !translates || !OTHER_SCRIPT.test(word));
      return quotes(text) || (words.length === 0 && OTHER_SCRIPT.test(text))
        ? 1
        : places.reduce((most, place) => Math.max(most, coverage(words, place)), 0);
    },
  };
}
