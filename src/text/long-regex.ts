import { QuickRegExp } from "./quick-regex.js";

/** A long regular expression. Line breaks in `source`, with the indentation after them, only lay it out. */
export function longRegex(source: string, flags = ""): RegExp {
  return new (/[dgy]/.test(flags) ? RegExp : QuickRegExp)(source.replace(/\n\s*/g, ""), flags);
}
