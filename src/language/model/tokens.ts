import { memo } from "../../text/memo.js";
import { WORD_CLASSES } from "./word-classes.js";

/** A sentence as the model sees it. */
export interface Tokens {
  /** Words in lower case, and punctuation. Code, paths, names and numbers stand as their kind: `rm forbidden.txt` forbids nothing. */
  readonly words: readonly string[];
  /** The same, with each known word or phrase replaced by its class, and other words by `_` and their ending. */
  readonly outline: readonly string[];
  /** The distinct classes in it. */
  readonly classes: readonly string[];
}

/** Scripts that put no spaces between words, or that join particles to them. Each character is a token. */
const UNSPACED = "\\u3040-\\u30ff\\u4e00-\\u9fff\\uac00-\\ud7af";
const LETTER = "a-zA-Z\\u00c0-\\u024f\\u0370-\\u1fff";
const TOKEN = new RegExp(
  [
    "`[^`\\n]{1,200}`",
    "https?://\\S+",
    `[~@./-]{0,3}[${LETTER}\\d_]+(?:(?:['’]|[./])[${LETTER}\\d_][${LETTER}\\d_-]*)*/?`,
    `[${UNSPACED}]`,
    '[?？!！,，、;:：("“—]',
  ].join("|"),
  "g",
);
const SAME_MARK = new Map(Object.entries({ "？": "?", "！": "!", "，": ",", "、": ",", "：": ":", "“": '"' }));
/** Words that stand for themselves in an outline. Of any other, only its ending does. */
const KEPT = /^(?:[<?!,;:("—]|(?:i|we|you|they|the|a|is|are|be|to|for|in|with)$)/;
const ENDING = /(?<=..)(?:ing|(?<!e)ed|(?<![su])s)$/;
const LONGEST_PHRASE = 5;
const STEM = 5;
const FILLERS = new Set(
  ",|!|:|ok|okay|oh|ah|hmm|yes|yeah|and|also|but|so|well|then|please|pls|btw|actually|just".split("|"),
);
/** Only this much of a sentence is read. */
export const LONGEST_SENTENCE = 600;

const wordOf = memo(20_000, (token): string => {
  if (token[0] === "`") return "<code>";
  if (token.startsWith("--")) return "<flag>";
  const bare = token.replace(/^(?:-|\.{2,})/, "").replace(/^_([^_]+)_$/, "$1");
  if (/^\d[\d.]*$/.test(bare)) return bare.length === 1 ? "<digit>" : "<number>";
  if (/[./@]/.test(bare)) return bare.startsWith("http") ? "<url>" : "<path>";
  if (/_|[a-z][A-Z]|\d/.test(bare)) return "<name>";
  return SAME_MARK.get(bare) ?? bare.toLowerCase().replace(/['’]/g, "");
});

const wordsOf = (text: string): string[] => (text.match(TOKEN) ?? []).map(wordOf);

/** Phrases word by word, so that the longest one at a place is found in one walk. */
interface Phrases {
  readonly next: Map<string, Phrases>;
  wordClass: string | undefined;
}

let phrases: Phrases | undefined;

function indexPhrases(): Phrases {
  const root: Phrases = { next: new Map(), wordClass: undefined };
  const part = new RegExp(`[${UNSPACED}]|[^\\s${UNSPACED}]+`, "g");
  for (const [wordClass, list] of Object.entries(WORD_CLASSES)) {
    for (const phrase of list.split(",")) {
      let node = root;
      for (const word of phrase.match(part) ?? []) {
        const child = node.next.get(word) ?? { next: new Map(), wordClass: undefined };
        node.next.set(word, child);
        node = child;
      }
      node.wordClass ??= wordClass.toUpperCase();
    }
  }
  return root;
}

/** The class of the longest known phrase that starts at word `i`, and how many words it has. */
export function classAt(words: readonly string[], i: number): [wordClass: string | undefined, length: number] {
  phrases ??= indexPhrases();
  let node: Phrases | undefined = phrases;
  let found: string | undefined;
  let length = 1;
  for (let n = 0; node && n < LONGEST_PHRASE; n++) {
    node = node.next.get(words[i + n] ?? "");
    if (node?.wordClass) [found, length] = [node.wordClass, n + 1];
  }
  return [found, length];
}

function tokenise(text: string): Tokens {
  const words = wordsOf(text);
  const outline: string[] = [];
  const classes = new Set<string>();
  for (let i = 0; i < words.length; ) {
    const [found, length] = classAt(words, i);
    const word = words[i] as string;
    const item = found ?? (KEPT.test(word) ? word : `_${ENDING.exec(word)?.[0] ?? ""}`);
    if (found) classes.add(found);
    if (item !== "_" || outline.at(-1) !== "_") outline.push(item);
    i += length;
  }
  return { words, outline, classes: [...classes] };
}

/** One turn's reading asks about the same few texts several times. */
export const tokensOf = memo(32, tokenise);

/** The distinct words, each cut so short that most of its forms are the same. */
export const stemsOf = ({ words }: Tokens): string[] => [...new Set(words.map((word) => word.slice(0, STEM)))];

/** The first one, two and three words that say something. */
export function openingOf({ words }: Tokens): string[] {
  const start = Math.max(
    0,
    words.findIndex((word) => !FILLERS.has(word)),
  );
  const [first = "", second = "", third = ""] = words.slice(start, start + 3);
  return [first, `${first} ${second}`, `${first} ${second} ${third}`];
}
