// People take words back in the message that has them: "Push it. Actually, wait, no."
import { longRegex } from "../../text/long-regex.js";

const THINKS_AGAIN = longRegex(
  String.raw`(?<=^|[,;.…–—-] ?)(?:(?:oh|ah|um+|hm+|actually|sorry|or|no|wait),? )*
  (?:(?:wait|hold on|hang on)(?:,? (?:no|actually|don'?t|not yet))?|(?<=actually,? )(?:no|don'?t|not yet)|(?:scratch|strike|cancel|forget|ignore) that|never ?mind|nvm|
  on second thoughts?|just kidding|jk)(?=\W*$|[,;.!…] | [-–—] )`,
  "i",
);

export interface SecondThoughts {
  /** The words that may have been taken back. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** A message on either side of the last place where its writer thinks again. */
export function secondThoughtsIn(sentences: readonly string[]): SecondThoughts | undefined {
  const at = sentences.findLastIndex((sentence) => THINKS_AGAIN.test(sentence));
  if (at < 0) return undefined;
  const parts = (sentences[at] as string)
    .split(THINKS_AGAIN)
    .map((part) => part.replace(/^[\s,;.!…–—-]+|[\s,;.…–—-]+$/g, ""));
  return {
    before: [...sentences.slice(0, at), ...parts.slice(0, -1)].filter(Boolean),
    after: [...parts.slice(-1), ...sentences.slice(at + 1)].filter(Boolean),
  };
}

/** Whether a message says that what was said before it no longer holds, and not which part. */
export const changesCourse = (sentences: readonly string[]): boolean =>
  /\b(?:change of plans?|new plan|(?:had|got) (?:it|that) (?:backwards|wrong)|other way a?round|scratch that)\b/i.test(
    sentences.join(" "),
  );
