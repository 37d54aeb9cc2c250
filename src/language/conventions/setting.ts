import { anyOf, topicWords } from "../words.js";

/** One value for one thing: "method names start with" `x_`, or "the limit on line length is" 100. */
export interface Setting {
  /** What is set. It is the same for any two wordings of the same thing. */
  readonly thing: string;
  readonly value: string;
  /** Words that narrow it: "private", "in the tests". Settings with different scopes stand side by side. */
  readonly scope: string;
  /** The value is named in order to be turned down: "instead of x_", "we used to", "stop using". */
  readonly refused: boolean;
  /** The thing can have several values at once, as a function can have several decorators, and this is one more. */
  readonly adds?: boolean;
}

/** Words that dress a convention up, and do not say what it applies to. */
const GENERAL = new Set(
  topicWords(`code coding codebase project repo repository program python team company work working write writing written name
  naming named convention guideline rule standard style practice policy preference prefer preferred change update switch switched
  move moved new current previous old earlier future forward onward upcoming henceforth today week consistency consistent
  consistently clarity readability maintainability uniformity simplicity general addition order line mind place point time
  example instance remember ensure important forget start begin end front prefix suffix string letter character word case format
  add include put apply follow adopt stick keep stay stop drop avoid skip omit leave longer anymore require required expect ask
  asked decide decided agreed back plan correction sorry thought second raise raised lower lowered increase reduce bump set
  create define develop implement everywhere across throughout moment script sake interest spirit meantime past rest
  purpose beginning long run easier easy better top bottom required signature definition body`),
);

/** The words of `text` that could narrow a setting, in a fixed order. */
export function scopeOf(text: string): string {
  const words = topicWords(text).filter((word) => !GENERAL.has(word));
  return words.sort().join(" ");
}

/** What follows these is the reason for a convention. */
export const REASON = anyOf(`because|since|so that|so|as it|as this|which|in order to|otherwise|
  to (?:make|keep|help|maintain|ensure|improve|avoid|align|match|be|stay|enhance|distinguish|indicate)`);

/** A value that stands after one of these, in its clause, is turned down. */
export const REFUSES =
  anyOf(`instead of|rather than|as opposed to|(?:in|the) place of|not(?! forget| only)|never|no longer|no more|
  don'?t(?! forget)|stop|avoid|drop|dropping|(?<!(?:i|not|n't|dont|never) )forget(?! to)|replac(?:e|es|ing)|previous(?:ly)?|earlier|used to|until now|so far|
  abandon\\w*|giv(?:e|ing) up|do away with|leav(?:e|ing) behind|swapped|trad(?:e|ing)|retir\\w+|ditch\\w*|scrap\\w*|swap(?:ping)?|supersed(?:es|ing)|goodbye|(?:have|'ve) been \\w+ing|
  last time|the old|(?:were|was|had)(?! (?:hoping|thinking|wondering|going|decided|agreed|an?|to)\\b)|asked you|told you|
  from(?= (?:the (?:\\w+ )?)?$| \\w+ing )|of using`);
/** After one of these a value is wanted again: "drop the old prefix and use". */
const TURNS = anyOf(
  `now|but|henceforth|going forward|in favou?r of|back to|and (?:use|go|going|switch\\w*|start|end|lead)`,
);
/** A value that these follow is turned down. */
const HAS_GONE =
  anyOf(`^(?: (?:prefix|suffix|ending|decorator|module))? (?:off(?= )|(?:is|are|has been|was|were)(?: now)? (?:out|gone|dead|over|history|retired|withdrawn|dropped|deprecated|obsolete|no longer|no more|being|replaced|done|finished|binned|scrapped|superseded|discontinued)|
  has (?:gone|fallen|had)|got|kept|clash\\w*|sound\\w*|goes(?= away|\\W*$| (?:in the bin|out))|can go|has to go|becomes|gives way|any ?more)`);

/** Whether a value is named in order to be turned down, going by the words of its clause on either side of it. */
export function isRefused(before: string, after: string): boolean {
  const [, ...refusals] = before.toLowerCase().replace(/\W+$/, " ").split(REFUSES);
  const since = refusals.at(-1);
  return (since !== undefined && !TURNS.test(since)) || HAS_GONE.test(after.toLowerCase());
}

const IN_ADDITION = anyOf(
  "also|too|as well|in addition|additional(?:ly)?|alongside|on top of (?:the|what)|besides|another|separately|both",
);
const TAKES_PLACE =
  anyOf(`instead|in (?:its|their) place|takes? (?:the place|over)|chang(?:e|es|ed|ing)|switch\\w*|swap\\w*|replac\\w+|supersed\\w+|make it|
  the (?:\\w+ )?(?:word|string|decorator|module|import)(?! ['"\`@‘“])[^.]{0,60} (?:is|becomes)`);

/** Whether a new value of a thing that can have several is said to take the place of the others. */
export const takesPlace = (text: string): boolean => TAKES_PLACE.test(text.toLowerCase()) && !isAdded(text);
export const isAdded = (text: string): boolean => IN_ADDITION.test(text.toLowerCase());

/** Of two values for one thing in one text, the earlier is the old one: "They started with x_. Now start them with y_." */
export const withLastValues = (settings: readonly Setting[]): Setting[] =>
  settings.map((old, at) => {
    const isNewer = ({ thing, scope, value, refused, adds }: Setting): boolean =>
      !refused && !adds && thing === old.thing && scope === old.scope && value !== old.value;
    return settings.slice(at + 1).some(isNewer) ? { ...old, refused: true } : old;
  });
