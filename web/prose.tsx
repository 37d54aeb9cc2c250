// Markdown that people read. Every character stays, and only its type changes: nothing here makes a link or an image.
import type { ComponentChild } from "preact";
import { markdownLines } from "../src/text/markdown-lines.js";
import { Found } from "./event-text.js";

const TABLE_ROW = /^\s*\|.*\|\s*$/;
/** Code or strong words, with the marks around them. */
const INLINE = /(`[^`\n]+`|\*\*[^*\n]+\*\*)/;

interface Props {
  readonly text: string;
  /** The words of a search, to be marked. */
  readonly q?: string | undefined;
}

/** One paragraph, with its code and strong words set off. */
export function Inline({ text, q }: Props) {
  const pieces = text.split(INLINE).map((piece, i): ComponentChild => {
    if (i % 2 === 0) return <Found text={piece} q={q} />;
    const [Tag, mark] = piece.startsWith("`") ? (["code", "`"] as const) : (["b", "**"] as const);
    return (
      <Tag key={i}>
        <span class="markup">{mark}</span>
        <Found text={piece.slice(mark.length, -mark.length)} q={q} />
        <span class="markup">{mark}</span>
      </Tag>
    );
  });
  return <>{pieces}</>;
}

/** A whole message. Code blocks and tables keep their columns. */
export function Prose({ text, q }: Props) {
  const rows = markdownLines(text).filter(({ start }) => start < text.length);
  const lines = rows.map(({ kind, start, text: row }, i): ComponentChild => {
    const line = text.slice(start, start + row.length + 1);
    if (kind === "fence" || kind === "code" || TABLE_ROW.test(line))
      return (
        <span key={i} class="line fixed">
          <Found text={line} q={q} />
        </span>
      );
    return (
      <span key={i} class={`line ${kind === "heading" ? "heading" : line.trim() ? "" : "blank"}`}>
        <Inline text={line} q={q} />
      </span>
    );
  });
  return <>{lines}</>;
}
