import type { Span } from "./record.js";

export interface Sentence {
  readonly text: string;
  readonly span: Span;
}

/**
 * A line ends a sentence unless the next one carries on in lower case after a long line, as wrapped text does.
 * `Intl.Segmenter` would not do: people start sentences in lower case, and it breaks nowhere before one.
 */
const BOUNDARY = /`[^`\n]{1,200}`|[.!?]{1,5}["'”’)*_]{0,3}(?=\s|$)|[。！？]{1,5}[」』”）]?|\n/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|etc|vs|cf|approx|incl|resp|mr|mrs|ms|dr|z\.b|bzw|ca)|^\s*\d{1,3}|\s\.{0,2})$/i;
const LIST_MARK = /^\s*(?:(?:[-*•+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?)?/;
const WRAPPED_LINE = 60;

/** The sentences of `text`, without list marks. Spans count from `offset`. */
export function sentencesOf(text: string, offset = 0): Sentence[] {
  const sentences: Sentence[] = [];
  let start = 0;
  let lineStart = 0;
  const close = (end: number): void => {
    const raw = text.slice(start, end).trimEnd();
    const skipped = LIST_MARK.exec(raw)?.[0].length ?? 0;
    const from = offset + start;
    if (raw.length > skipped) sentences.push({ text: raw.slice(skipped), span: [from + skipped, from + raw.length] });
    start = end;
  };
  for (const { 0: mark, index } of text.matchAll(BOUNDARY)) {
    if (mark === "\n") {
      const wraps =
        index - lineStart >= WRAPPED_LINE && /^[\p{L},] {0,1}\n *\p{Ll}{2}/u.test(text.slice(index - 1, index + 8));
      lineStart = index + 1;
      if (!wraps) close(index);
    } else if (mark[0] !== "`") {
      const shortens = mark[0] === "." && ABBREVIATION.test(text.slice(Math.max(start, index - 8), index));
      if (!shortens) close(index + mark.length);
    }
  }
  close(text.length);
  return sentences;
}

/** `text` on one line. */
export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();
}

/** At most about `limit` characters of `text`, which must be masked already. An ellipsis shows the cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${headOf(text, limit)}…`;
}

/** The start of `text`, ended between words where it can be, and never inside a character. */
export function headOf(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
  const space = Math.max(head.lastIndexOf(" "), head.lastIndexOf("\n"));
  return (space > limit * 0.7 ? head.slice(0, space) : head).trimEnd();
}

/** The whole sentences at the start of `text` that fit in `limit` characters; none if the first is longer. */
export function leadOf(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const last = sentencesOf(text.slice(0, limit + 2)).findLast(({ span }) => span[1] <= limit);
  return text.slice(0, last?.span[1] ?? 0);
}

/** The whole lines within the first `limit` characters. Text may be cut like this before it is masked: no credential is halved. */
export function firstLines(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, Math.max(0, text.lastIndexOf("\n", limit)));
}

export function lastLines(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(text.indexOf("\n", text.length - limit) + 1 || text.length);
}

export { detach } from "./memo.js";
