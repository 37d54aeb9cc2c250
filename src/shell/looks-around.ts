const LOOKS_AROUND = new RegExp(
  `^(?:${[
    "git (?:status|diff|log|show|rev-parse|ls-tree|ls-files|fetch)",
    "gh (?:pr|issue|run) (?:view|list|diff|checks)",
    "ls|pwd|echo|wc|cd|which|sort",
    "(?:head|tail) -(?:n )?\\d+$",
  ].join("|")})(?: [^<>\`$\\n]*)?$`,
);
const LONGEST = 300;

/**
 * Whether a line plainly runs nothing but listings and status commands. Many of an agent's do, and this is far cheaper
 * than parsing. It is a guess, fit for a summary: the guard parses every line.
 */
export function onlyLooksAround(line: string): boolean {
  if (line.length > LONGEST) return false;
  const parts = line.replace(/ 2>(?:&1|\/dev\/null)/g, "").split(/[;&|]+/);
  return parts.every((part) => LOOKS_AROUND.test(part.trim()));
}
