// A text as the tagger sees it: words and marks, each with a few features.
import { PROGRAMS } from "../grammar/wording.js";
import type { Span } from "../sentences.js";
import { isEmptyWord } from "../words.js";
import { classAt } from "./tokens.js";

export interface Piece {
  readonly span: Span;
  /** In lower case. A path, a flag, a program or another name stands as its kind. */
  readonly form: string;
  /** Its start, its end, and the class of the phrase that it is in. The last two say something of a word that is new. */
  readonly features: readonly string[];
}

/** A word may have any mark inside it, but ends in none that ends a clause. A dot by itself is a path. */
const PIECE = /(?<=\S)[.!?]+|[!?,;:()—–\n"“”]|[^\s,;:!?()—–"“”`](?:[^\s"“”`—]{0,200}[^\s,;:.!?()—–"“”`])?/g;
const STEM = 6;

function formOf(piece: string): string {
  if (/^[.!?]+$/.test(piece)) return piece.includes("?") ? "?" : (piece[0] as string);
  if (/^--?[a-z]/i.test(piece)) return "<flag>";
  if (/^\W*\d[\d.,%]*\w{0,2}$/.test(piece)) return "<number>";
  if (/\/|\.\w|^[A-Z][a-z]+file$/.test(piece) && !/^(?:w\/o?|e\.g|i\.e)$/i.test(piece)) return "<path>";
  if (/\w[_:=@]\w|[a-z][A-Z]|\d/.test(piece)) return "<name>";
  const word = piece
    .toLowerCase()
    .replace(/['’]|(?<=\w)\*+|\*+(?=\w)/g, "")
    .replace(/[“”]/, '"')
    .replace(/^[—–*•]$/, "-")
    .replace("\n", "<line>");
  return PROGRAMS.has(word) && !isEmptyWord(word) ? "<program>" : word;
}

export function piecesOf(text: string): Piece[] {
  const found = [...text.matchAll(PIECE)];
  const forms = found.map(([piece]) => formOf(piece));
  let [wordClass, left]: ReturnType<typeof classAt> = [undefined, 0];
  return found.map(({ 0: piece, index }, i) => {
    if (left-- <= 1) [wordClass, left] = classAt(forms, i);
    const form = forms[i] as string;
    const ending = form[0] === "<" ? piece.toLowerCase().slice(form === "<path>" ? -1 : -3) : form.slice(-3);
    return {
      span: [index, index + piece.length],
      form,
      features: [form.slice(0, STEM), `…${ending}`, wordClass ?? "_"],
    };
  });
}
