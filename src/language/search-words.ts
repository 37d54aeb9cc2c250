// The English that the archive's search knows. The stems are stored in its index, so a change to `stemOf` or
// `withoutApostrophes` needs a migration that rebuilds the index.

const ENDING = /(?:ies|ied|ings|ing|ed|es|(?<!s)s|e|y)$/;
const SHORTEST_STEM = 3;

/** "don't" becomes "dont", so that a contraction is one word. */
export const withoutApostrophes = (text: string): string =>
  text.replace(/['’](?<=[a-z].)(?=(?:t|s|d|m|re|ve|ll)\b)/gi, "");

/** Only ever shortens, so that a stem is the start of its word: `retry` and `retried` give `retr`. `word` is in lower case. */
export function stemOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word;
  const stem = word.replace(ENDING, "").replace(/([^s])\1$/, "$1");
  if (stem.length >= SHORTEST_STEM) return stem;
  return word.length > SHORTEST_STEM ? word.replace(/s$/, "") : word;
}

/** These words say how a question is asked, not what it is about. They count only in a query that has nothing else. */
export const FUNCTION_WORDS = new Set(
  `a about an and are as at be by did do does for from how i in is it me my of on or that the this to was we were what
  when where which who why with you`.split(/\s+/),
);
