import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbours of an edit. These edits only insert, and removing takes out
// exactly what was inserted, so a file comes back byte for byte.

/** A UTF-8 byte order mark, in a file read one byte to a character. */
const MARK = /^\xef\xbb\xbf/;

export const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** The tree of a file of JSON with comments, or nothing when it holds no value. */
export function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(MARK, "   "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(
    `it is not valid JSON (line ${text.slice(0, first.offset).split("\n").length}: ${cause.toLowerCase()})`,
  );
}

/** Of two properties with one name the host sees the last. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

const endOf = (node: Node): number => node.offset + node.length;

export const inside = (text: string, container: Node): string => text.slice(container.offset + 1, endOf(container) - 1);

export const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);

const lineBefore = (text: string, offset: number): string => text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);

const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";

/** Where the blank space that ends at `offset` begins. `trimEnd` would also take the byte 0xa0, which is part of `à`. */
function beforeSpace(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && " \t\r\n".includes(text.charAt(start - 1))) start--;
  return start;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endsInComment(line: string): boolean {
  const scanner = createScanner(line);
  do scanner.scan();
  while (scanner.getPosition() < line.length);
  return line.startsWith("//", scanner.getTokenOffset());
}

/** Adds a last item to an array, or a last property to an object, in the style of the file. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const eol = lineEnding(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const inline = last !== undefined && !inside(text, container).includes("\n");
  const gap = inline ? " " : eol + (last ? indentAt(text, last.offset) : outer + step);
  const json = JSON.stringify(value, null, inline ? undefined : step).replaceAll("\n", gap);
  const item = gap + (key === undefined ? json : `${JSON.stringify(key)}: ${json}`);
  const at = beforeSpace(text, endOf(container) - 1);
  if (!last) return splice(text, at, at, inside(text, container) === "" ? item + eol + outer : item);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ",");
}

/** Takes out an array's item or a property's value, with its key, its comma and the space before it. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const own = commaAfter(text, node);
  const rest = own === undefined ? text : splice(text, own, own + 1);
  const start = beforeSpace(text, node.offset);
  const wouldJoinComment = endsInComment(lineBefore(text, start)) && !/^[ \t]*\r?\n/.test(rest.slice(endOf(node)));
  const without = splice(rest, wouldJoinComment ? node.offset : start, endOf(node));
  const earlier = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return earlier === undefined ? without : splice(without, earlier, earlier + 1);
}
