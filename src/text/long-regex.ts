/** A regular expression too long for one line. Line breaks in `source`, with the indentation after them, only lay it out. */
export function longRegex(source: string, flags?: string): RegExp {
  return new RegExp(source.replace(/\n\s*/g, ""), flags);
}
