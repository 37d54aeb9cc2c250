// What a "yes" is a yes to.
import { longRegex } from "../../text/long-regex.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, FILLER, plain } from "../words.js";
import { isPath } from "./read-path.js";

/** What the agent's last words put to the user. */
export interface Offer {
  /** Each from its verb on. None when the question only points back: "May I go ahead?" */
  readonly phrases: readonly string[];
  /** It gives a choice, so a plain yes does not say which. */
  readonly isChoice: boolean;
  /** It is a way round something that the agent was stopped from doing. */
  readonly isAlternative: boolean;
}

const OFFERS = longRegex(
  String.raw`\b(?:(?:want|like|allow|permit|authori[sz]e) (?:me|us) to|(?:should|shall|can|may|do) (?:i|we)|(?:ok|okay|alright|fine|mind) (?:if i|for me to|to|with me)|
  (?:ready|good|want|like)(?: for me)? to|(?:permission|approval|ok|go-ahead|confirmation) (?:to|before(?: i)?)|
  confirm (?:that )?i (?:can|should|may)|(?:word|know|want|like|confirm|agree),? (?:and )?i(?:'ll| will| can))(?: |(?=\?))(.*)`,
  "i",
);
const PROPOSES = longRegex(
  String.raw`\b(?:i(?: can| could| will|'ll|'d| would)(?: like to| need to| have to)?|i (?:need|want|have|plan|propose|intend|am about|'m about) to|
  (?:step|fix|option|way)(?: is| would be) to|(?:needs?|requires?|means)(?= \w+ing)) (?!not\b|never\b)(.+)`,
  "i",
);
const POINTS_BACK = longRegex(
  `^(?:go ahead|proceed|continue|go on|carry on|(?:do|run|try|retry|allow) (?:it|that|this|so)|run (?:this|that|the) command|
  make (?:an exception|(?:this|that|the) (?:change|edit))|override (?:it|that|the rule)|)(?: (?:anyway|now|with (?:it|that|this)|this once))*$`,
  "i",
);
/** "Push it?" */
const TERSE_OFFER = /^((?:commit|push|merge|deploy|ship|publish|apply|delete|install|open|run|force)\b[^?]{0,60})\?$/i;
const ALTERNATIVE = anyOf(
  "instead|alternatively|rather|otherwise|another way|a different|work ?around|meanwhile|in the meantime",
);
const LAST_SENTENCES = 5;

const phraseIn = (sentence: string, pattern: RegExp): string | undefined =>
  pattern
    .exec(sentence.replaceAll("**", "").replaceAll("’", "'"))?.[1]
    ?.replace(/[?.!:\s]+$/, "")
    .replace(/^go ahead and /i, "");

/** In "May I change that file?", the file is the one that the agent has just named. */
function withFileNamed(phrase: string | undefined, sentences: readonly string[]): string | undefined {
  const paths = new Set(sentences.flatMap((sentence) => sentence.replace(/\.$/, "").split(/[\s,`()]+/)).filter(isPath));
  const [path] = paths;
  return path && paths.size === 1
    ? phrase?.replace(/\b(?:that|this|the) file\b|(?<=^(?:edit|change|modify|update|patch) )it\b/i, () => path)
    : phrase;
}

export function offerIn(agentText: string): Offer {
  const sentences = sentencesOf(agentText)
    .slice(-LAST_SENTENCES)
    .map(({ text }) => text);
  const at = sentences.findLastIndex((sentence) => OFFERS.test(sentence) && !/^or\b/i.test(sentence));
  const offered = phraseIn(sentences[at] ?? "", OFFERS) ?? "";
  const terse = at < 0 && TERSE_OFFER.exec(sentences.at(-1) ?? "")?.[1];
  if (terse) return { phrases: [terse], isChoice: terse.includes(" or "), isAlternative: ALTERNATIVE.test(terse) };
  const asks = at >= 0 || sentences.some((sentence) => sentence.endsWith("?"));
  const from = POINTS_BACK.test(offered)
    ? sentences.findLastIndex((sentence, i) => (at < 0 || i <= at) && PROPOSES.test(sentence))
    : at;
  const phrase =
    from === at && !POINTS_BACK.test(offered) ? offered : asks ? phraseIn(sentences[from] ?? "", PROPOSES) : undefined;
  const rest = plain(sentences.slice(Math.max(0, from)).join(" "));
  return {
    phrases: withFileNamed(phrase, sentences)?.split(/,? or (?:should i |shall i |do you want me to )?/i) ?? [],
    isChoice: /,? or (?!not\b)/.test(` ${phrase ?? ""}`) || /\? or /.test(rest),
    isAlternative: ALTERNATIVE.test(rest),
  };
}

const YES = [
  anyOf(`^(?:y|yes+|yeah?|yep|yup|ya|sure|of course|absolutely|please(?: do)?$|approved?|allowed|confirm(?:ed)?|granted|i (?:agree|confirm|approve|allow)|
    go(?: ahead| for it)(?! and (?!do (?:it|that)))|proceed|(?:let'?s )?do (?:it|that|this|so|both)|(?:allow|override) (?:it|that)|
    you (?:can|may)$|you have (?:my )?permission|(?:it|that)(?:'s| is) (?:ok|okay|fine|allowed)|ja|oui|s[íi]m?|да|давай|dale|vas-y)|anyway$`),
  /^(?:👍|(?:好的?|可以|是的?|对|行|はい|네|응)(?:[，。、！ ]|$))/,
];
/** These agree to a question, and otherwise only say that the user has heard. */
const MILD_YES = anyOf(
  "^(?:ok(?:ay)?|k|alright|fine|(?:sounds|looks) (?:good|great|right)|lgtm|go|continue|go on)(?=[.!, ]*$|[,.!] )",
);
const DECLINES = anyOf(
  "^no|stop|leave|wait|hold|skip|avoid|keep|later|not (?:yet|now)|thanks anyway|thank you anyway|instead|another way",
);
const LEAVES_IT_OPEN = anyOf(
  "whatever you (?:think|want|like|prefer)|whichever|up to you|your call|you (?:decide|choose|pick)|either(?: way| one| is fine| works)|as you see fit",
);
const MOVES_ON = /^(?:and|then|also|next|after(?:wards| that))\b/i;
const NARROWS = anyOf("but|only|except|just(?! this| do)|first|after|not|\\w+n't|dont");

/** How far a short reply agrees: `yes`, `mild` for a mere "ok", and `partly` for "yes, but…". */
export function assentIn([first = "", second = ""]: readonly string[]): "yes" | "mild" | "partly" | undefined {
  const reply = MOVES_ON.test(second) ? first : `${first} ${second}`;
  const text = plain(reply.slice(0, 300)).replace(/[.!]+$/, "");
  if (LEAVES_IT_OPEN.test(text) && !DECLINES.test(text)) return "partly";
  if (text.endsWith("?") || DECLINES.test(text)) return undefined;
  const opens = (pattern: RegExp): boolean =>
    pattern.test(text) || pattern.test(text.replace(FILLER, "")) || pattern.test(text.replace(/^[^,]{1,16}, /, ""));
  const assent = YES.some(opens) ? "yes" : opens(MILD_YES) ? "mild" : undefined;
  return assent && NARROWS.test(text) ? "partly" : assent;
}
