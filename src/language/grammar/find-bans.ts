// Which stretches of a message are bans. A ban may need its neighbours: its lead-in, the sentence that its "it" points
// at, or the exception that follows it.
import { longRegex } from "../../text/long-regex.js";
import type { Sentence, Span } from "../sentences.js";
import { headsBans, headsEditable, readLeadIn } from "./lead-ins.js";
import { type Ban, readRule } from "./read-rule.js";

/** Every form of ban has one of these. Most sentences have none, and need no parsing. */
const MAY_FORBID = longRegex(
  String.raw`n['’]t\b|_not_|never_|[^\x00-\x7f\u2000-\u206f]|\b(?:no|not|never|dont|cant|cannot|mustnt|shouldnt|nobody|nothing|none|zero|neither|avoid|skip|park|postpone|defer|immutable|unacceptable|red lines|
  refrain|stop|quit|hold(?:ing)?|waits?|until|pause|postponed|outside|reserved|spare|remain|touch|warn|heads|i'd|only|alone|untouched|unchanged|unmodified|as[- ]is|as (?:it is|they are)|off|frozen|
  forbidden|banned|prohibited|disallowed|untouchable|out of|away from|instead|rather|over|prefer|favou?r|in place|without|
  for now|later|verboten|forbid|forget about|unstaged|limited|confined|all you|is out|(?:once|when) i|short of|excluding|minus|up to|place|sit|staying|keeping|leaving|files|paths|urge|temptation|freeze|discuss\w*|thumbs|light|nod|horses|bitten|burned|job|own|mine|repeats?|handle[sd]?|department|responsibility|humans|the one|stone|else|cheating|taboo|non-?starter|deal.?breaker|frowned|question|locked|one more time|again|careful|wish|from me|enough|sick|tired|sacred|steer|leave|before|prior to|passing|green|clean|except|but|other than|apart from|stay|keep|limit|restrict|confine|myself|to me|always|exclusively|who (?:told|asked|said)|
  approv\w+|permission|my (?:job|call|decision|ok|sign|go|yes|consent|blessing)|(?:through|by|past|with|on|for) me|(?:cut|knock) (?:it|that)|up to me|un(?:committed|pushed)|fair game|asked|confirmation|i(?:'ll| will)? (?:do|handle|take)|ill|let me|manually|by hand|too (?:early|soon)|scope|nowhere|stays|after|finish|pass(?:es)?|ask(?:ing)?|must|should|stick|use|nunca|jamais|ne|non|nie|niemals|nichts?|keine?n?|statt|anstatt|vez|lugar|lieu|invece)\b`,
  "i",
);
export const mayForbid = (text: string): boolean => MAY_FORBID.test(text);

/** Not "never mind", "never seen that" or "never works". */
const NEVER =
  /(?:^|[,;:.] |\b(?:we|please|and|but|so|also|just|must|should) )never (?!mind|seen|had|been|heard|got|knew|thought|\w+ed\b|\w+[^s\W]s\b)|\b(?:is|are) off[- ]limits\b/i;
/** A longer sentence is a paste, or an account of something. */
const LONGEST_SENTENCE = 600;
const LONGEST_BAN = 2000;
const LIST = /^(?:[ \t\r]*\n(?:[ \t\r]*\n)?(?:> )?[ \t]*(?:[-*+•>❌🚫⛔]|\d{1,3}[.)]|[a-h]\)) [^\n]*)+/u;

const read = (text: string) => (text.length <= LONGEST_BAN && MAY_FORBID.test(text) ? readRule(text) : undefined);
const bansOf = (text: string) => [...(read(text)?.bans ?? []), ...(read(text)?.orders ?? [])];

const OUTRIGHT =
  /(?:^|[,;:] |\b(?:so|but|and|please) )(?:don['’]?t|do not|hold off|only (?:ever )?run|no \w+ commands|(?:ask|check with)(?: me)? before) /i;
/** "Don't cancel the job" stops only a command that has those words, so it is kept though it may be about no command. */
const describesCommand = ({ target }: Ban, text: string): boolean =>
  target.kind === "command" &&
  OUTRIGHT.test(text) &&
  (target.pattern.does !== undefined || target.pattern.words.length > 0 || / run /i.test(text));

/** Whether the words are surely meant to stop some call. After "never" or with "off limits", even a name that the grammar does not know is. */
export const stopsCalls = (text: string): boolean =>
  (read(text)?.bans ?? []).some(
    (ban) =>
      !ban.guessed &&
      ((ban.force !== "advises" && (!ban.tentative || describesCommand(ban, text))) || NEVER.test(text)),
  ) || Boolean(read(text)?.orders.length);

/** The bans that only the tagger finds in the words. */
export const guessesIn = (text: string): Ban[] => (read(text)?.bans ?? []).filter(({ guessed }) => guessed);

/** A lead-in with its list. The items are taken from the text, since a bare path or command does not read as the speaker's prose. */
function withList(text: string, { text: said, span: [start, end] }: Sentence): Sentence | undefined {
  const list = LIST.exec(text.slice(end, start + LONGEST_BAN))?.[0].trimEnd();
  const mayBan = (): boolean => said.endsWith(":") && guessesIn(said + list).length > 0;
  return list && (readLeadIn(said) || headsEditable(said) || (MAY_FORBID.test(said) && mayBan()))
    ? { text: said + list, span: [start, end + list.length] }
    : undefined;
}

/** The row of a table that a sentence is in. Under a head such as "Don't", a row says nothing without all the table. */
function withTable(text: string, { span: [start] }: Sentence): Sentence | undefined {
  const from = text.lastIndexOf("\n", start) + 1;
  if (text[from] !== "|") return undefined;
  const [table = "", row = ""] = /^(.*\|)(?:\r?\n\|.*\|)*/.exec(text.slice(from, from + LONGEST_BAN)) ?? [];
  const said = /^.*\r?\n\|[ :|-]+\r?\n/.test(table) && headsBans(row) ? table : row;
  return { text: said, span: [from, from + said.length] };
}

/** A lead-in as short as "Don't:" may not have been taken for prose. It is the speaker's if its first item is. */
function leadInBefore(text: string, from: number, { span: [start] }: Sentence): Sentence | undefined {
  const gap = text.slice(Math.max(from, start - 120), start);
  const [found, line] = /(?<=^|\n)([^\n]{1,40})\s*\n[ \t]*(?:[-*+•]|\d+[.)]) $/.exec(gap) ?? [];
  const at = start - (found?.length ?? 0);
  return line && readLeadIn(line) ? { text: line, span: [at, at + line.length] } : undefined;
}

/** The stretches among a speaker's own `sentences` of `text` in which the grammar finds a ban, however sure or unsure. */
export function findBans(text: string, sentences: readonly Sentence[]): Sentence[] {
  const stretch = (first: number, last: number): Sentence => {
    const span: Span = [sentences[first]?.span[0] ?? 0, sentences[last]?.span[1] ?? 0];
    return { text: text.slice(...span), span };
  };
  const runsOn = (at: number): boolean => {
    const [previous, sentence] = [sentences[at - 1], sentences[at]];
    return previous && sentence ? /^[ \t]*\n?[ \t]*$/.test(text.slice(previous.span[1], sentence.span[0])) : false;
  };
  // Any neighbour adds to the words around a guess, and that alone is no reason to take it in.
  const meaning = (first: number, last: number): string =>
    JSON.stringify(bansOf(stretch(first, last).text), (_, value) =>
      value?.kind === "described" ? value.words.terms : value,
    );

  /** The sentence with the neighbours that change what it forbids. */
  function withNeighbours(at: number, free: number): Sentence {
    let [first, last] = [at, at];
    const addsTo = (other: number, from: number, to: number): boolean =>
      bansOf(sentences[other]?.text ?? "").length === 0 && meaning(from, to) !== meaning(first, last);
    const reaches = (back: number): boolean => (sentences[at - back]?.span[0] ?? -1) >= free && runsOn(at - back + 1);
    // A complaint may have its reason in between: "You force pushed. That broke CI. Stop it."
    const mayBlame = (): boolean =>
      /\byou\b/i.test(sentences[at - 2]?.text ?? "") &&
      bansOf(stretch(at - 1, at).text).every((ban) => "tentative" in ban);
    if (
      reaches(1) &&
      reaches(2) &&
      mayBlame() &&
      meaning(at - 2, at) !== meaning(at - 1, at) &&
      addsTo(at - 2, at - 2, at)
    )
      first -= 2;
    else if (reaches(1) && addsTo(at - 1, at - 1, at)) first--;
    if (bansOf(stretch(first, last).text).length > 0 && runsOn(at + 1) && addsTo(at + 1, first, at + 1)) last++;
    return stretch(first, last);
  }

  const found: Sentence[] = [];
  for (const [at, sentence] of sentences.entries()) {
    const free = found.at(-1)?.span[1] ?? 0;
    if (sentence.span[0] < free || sentence.text.length > LONGEST_SENTENCE) continue;
    const leadIn = leadInBefore(text, Math.max(free, sentences[at - 1]?.span[1] ?? 0), sentence);
    const ban =
      withTable(text, sentence) ??
      withList(text, leadIn ?? sentence) ??
      (MAY_FORBID.test(sentence.text) ? withNeighbours(at, free) : undefined);
    if (ban && bansOf(ban.text).length > 0) found.push(ban);
  }
  return found;
}
