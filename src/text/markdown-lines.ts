// Tells code from headings from text, line by line. `marked` parses instruction files, but it gives no offsets, and it
// is too slow to load in a hook.

export interface MarkdownLine {
  /** The whole line, without its line feed. */
  readonly text: string;
  /** Its offset in the document. */
  readonly start: number;
  /** A `fence` opens or closes a block of `code`. A block that is never closed runs to the end. */
  readonly kind: "fence" | "code" | "heading" | "text";
  /** With a heading: how many `#` it has, and the words after them. */
  readonly heading?: { readonly depth: number; readonly title: string };
}

const FENCE = /^\s*(`{3,}|~{3,}(?!~))[^`]*$/;
const HEADING = /^(#{1,6}) (.+)/;

export function markdownLines(markdown: string): MarkdownLine[] {
  let openFence: string | undefined;
  let next = 0;
  return markdown.split("\n").map((text): MarkdownLine => {
    const start = next;
    next += text.length + 1;
    const fence = FENCE.exec(text)?.[1];
    if (fence && (!openFence || fence.startsWith(openFence))) {
      openFence = openFence ? undefined : fence;
      return { text, start, kind: "fence" };
    }
    if (openFence) return { text, start, kind: "code" };
    const [, hashes, title = ""] = HEADING.exec(text) ?? [];
    return hashes
      ? { text, start, kind: "heading", heading: { depth: hashes.length, title } }
      : { text, start, kind: "text" };
  });
}
