// The English words that tables, logs and programs use.

/** Words that tell which line of an odd stretch to show. They never decide that something is odd. */
export const ALARM =
  /\b(?:fail(?:ed|ure|ing)?|fatal|panic|warn(?:ing)?|denied|refused|timed? ?out|cannot|not found)\b|error|exception/i;

/** The first cell of a row that sums up the rows above it. */
export const TOTAL_LABEL = /^(?:grand |sub)?(?:totals?|sum|average|mean)\W{0,2}$/i;

/** A line of a program's output that says something went wrong. */
export const SPEAKS_OF_FAILING =
  /^.{0,200}?\b(?:fail(?:ed|ure)?|error|denied|not found|no such|cannot|unable|invalid|refused|rejected|timed out)\b.*/im;
