// What a convention applies to: a kind of thing ("private methods"), and a place ("in the mailer").
import { longRegex } from "../../text/long-regex.js";
import { anyOf } from "../words.js";
import { REASON } from "./setting.js";

const KINDS = `function|method|class|variable|attribute|argument|parameter|param|arg|constant|field|propert(?:y|ie)|module|package|
  file|folder|test|table|column|branch|interface|type(?! (?:hint|annot))|enum|component|hook|endpoint|handler|helper|commit|ticket|event|key`;
const ONE_KIND = `(?:${KINDS})(?:e?s)?(?![\\w-])`;
/** In "function argument names" the last noun is what is named. */
const KIND = longRegex(
  String.raw`(?<![\w'"\x60@-])(?:${ONE_KIND}(?:'s?)? )*?(${KINDS})(?:e?s)?(?![\w"\x60-])(?!(?:'s?)? ${ONE_KIND})`,
  "gi",
);
const SAME_KIND = new Map(
  Object.entries({ parameter: "argument", param: "argument", arg: "argument", propertie: "property" }),
);
/** The other kinds are everyday words too, and so give way to these. */
export const CODE_KIND = /^(?:function|method|class|variable|attribute|argument|constant|property|interface|enum)$/;

/** "In the mailer" and "that return a boolean" say where a convention applies. "For clarity" and "in your work" do not. */
const NARROWS =
  longRegex(String.raw`\b(?:(?:in|for|inside|within|under) (?=the |this |\S*[/.]\w|\w+/|(?:\w+ ){0,3}(?:${KINDS}|
  front-?end|back-?end|api|service|librar(?:y|ie)|legacy|production|typescript|javascript|java|go|rust|ruby|sql|css)s?\b)|
  (?:when|if|unless|except|where)\b(?! (?:you|we|it comes|writing|coding|naming|working|possible|defining|creating|declaring))|
  that(?= are| returns?| have| take| raise| call))(.*)`);
/** "For the billing project" says when the convention came up, and not where it ends. */
const OCCASION = anyOf(
  "projects?|systems?|work|initiatives?|sprints?|teams?|tasks?|phase|release|code(?:base)?|sake|future|meeting|quarter|assignments?|efforts?|process|guidelines?|standards?|department|company|office|shop|group|organi[sz]ation|firm|house|role|job",
);
const NOT_A_MODIFIER =
  anyOf(`start|begin|end|finish|open|lead|close|conclude|terminate|append|prepend|tag|mark|capitali[sz]e|document|prefix|suffix|decorate|annotate|wrap|give|regards?|concerns?|see|
  want|mean|means|say|says|\\w+ing|\\w+ly|revisited|python|single|standalone|plain|ordinary|individual|entire|whole`);

/** In "the arguments that functions take", what follows only owns them. */
const OWNED =
  /\b(?:arguments?|parameters?|methods?|attributes?|variables?) (?:that|of|to|for|on) (?:(?:an?|the|your|our|each|every|all) )*$/i;

const kindOf = (match: RegExpMatchArray): string => {
  const kind = match[1]?.toLowerCase() ?? "";
  return SAME_KIND.get(kind) ?? kind;
};

export interface Kind {
  readonly kind: string;
  /** The words before it: "private". */
  readonly modifier: string;
}

/** Each kind of thing that a clause is about. */
export function kindsIn(clause: string): Kind[] {
  const all = [...clause.matchAll(KIND)];
  const isNamed = (match: RegExpExecArray): boolean =>
    /^(?:'s?)? names?\b/i.test(clause.slice(match.index + match[0].length));
  const placing = (match: RegExpExecArray): boolean =>
    (/\b(?:in|inside|within|under|from) (?:\S+ ){0,2}$/i.test(clause.slice(0, match.index)) && !isNamed(match)) ||
    OWNED.test(clause.slice(0, match.index));
  const likeliest = [
    all.filter((match) => !placing(match) && (CODE_KIND.test(kindOf(match)) || isNamed(match))),
    all.filter((match) => CODE_KIND.test(kindOf(match))),
    all.filter((match) => !placing(match)),
  ].find((some) => some.length > 0);
  return (likeliest ?? all).map((match) => {
    const before = /([a-z-]+) $/i.exec(clause.slice(0, match.index))?.[1]?.toLowerCase() ?? "";
    const compound = match[0]
      .split(" ")
      .slice(0, -1)
      .join(" ")
      .replace(/(?:function|method|class)\S*/i, "");
    return { kind: kindOf(match), modifier: `${NOT_A_MODIFIER.test(before) ? "" : before} ${compound}` };
  });
}

/** The words of a clause that say where its convention applies to `kinds`. */
export function narrowing(clause: string, kinds: readonly Kind[]): string {
  const unnamed = clause.replace(KIND, (...match) =>
    kinds.some(({ kind }) => kind === kindOf(match)) ? "," : match[0],
  );
  const where = NARROWS.exec(unnamed.toLowerCase().split(REASON)[0] ?? "")?.[1] ?? "";
  const [place = ""] = where.split(/,| (?:we|you|i|please|should|must|and|with|is|will|going)\b/);
  // Every argument is some function's, and every method some class's.
  if (/^\W*(?:(?:the|all|any|your|each|every|a|our) )*(?:function|method|class)(?:e?s)?\W*$/.test(place)) return "";
  return OCCASION.test(place) && !/[/.]\w|legacy|test/.test(place) ? "" : place;
}
