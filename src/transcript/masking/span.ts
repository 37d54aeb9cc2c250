export const MASKED = "[masked]";

/**
 * Takes the start and the end of a credential. Spans may come in any order, and overlap. A guess is masked where it stands,
 * but not looked for elsewhere, so that a wrong one does not spread.
 */
export type Found = (start: number, end: number, isGuess?: boolean) => void;

/** Calls `each` for every match of a global pattern. `matchAll` would copy the pattern first, which costs more. */
export function forEachMatch(text: string, pattern: RegExp, each: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) each(match);
}

export function matchAt(text: string, sticky: RegExp, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}
