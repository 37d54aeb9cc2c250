/** What is between the first `<tag>` and the last `</tag>`. Hosts do not escape what they wrap, so it may hold the tag too. */
export function inside(text: string, tag: string): string | undefined {
  const open = text.indexOf(`<${tag}>`);
  const close = open < 0 ? -1 : text.lastIndexOf(`</${tag}>`);
  return close > open ? text.slice(open + tag.length + 2, close).trim() : undefined;
}

/** What is inside the first `<tag>`, for a short value that other text may follow. */
export function field(text: string, tag: string): string | undefined {
  return inside(text.slice(0, text.indexOf(`</${tag}>`) + tag.length + 3), tag);
}

/** Text without the spans of `tag` that open a line. One in mid-line is being talked about, and stays. */
export function withoutTag(text: string, tag: string): string {
  const opening = `<${tag}>`;
  let kept = "";
  let from = 0;
  for (let open = text.indexOf(opening); open >= 0; open = text.indexOf(opening, Math.max(from, open + 1))) {
    if (open > from && text[open - 1] !== "\n") continue;
    const close = text.indexOf(`</${tag}>`, open);
    if (close < 0) break;
    kept += text.slice(from, open);
    from = close + tag.length + 3;
  }
  return from === 0 ? text : (kept + text.slice(from)).trimEnd();
}
