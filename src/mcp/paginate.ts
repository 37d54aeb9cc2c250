/** Some 3,000 tokens. No tool's answer is much longer. */
export const PAGE_CHARS = 12_000;

export interface Paged {
  /** In characters, as the page before gave it. */
  readonly offset?: number | undefined;
}

/** One page of an answer, which ends with a whole line where it can and says where the next one starts. */
export function page(answer: string, { offset = 0 }: Paged): string {
  if (offset >= answer.length) return `The answer ends before offset ${offset}.`;
  let end = offset + PAGE_CHARS;
  if (end >= answer.length) return answer.slice(offset);
  const lineEnd = answer.lastIndexOf("\n", end - 1) + 1;
  if (lineEnd > end - PAGE_CHARS / 2) end = lineEnd;
  else if (/[\udc00-\udfff]/.test(answer.charAt(end))) end++;
  return `${answer.slice(offset, end)}\n[It goes on at offset ${end}.]`;
}
