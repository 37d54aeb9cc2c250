// What a "yes" is a yes to.
import { longRegex } from "../../text/long-regex.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, plain } from "../words.js";
import { VERB } from "./habits.js";
import { PARTICIPLES } from "./passive.js";
import { pathsNamedIn, withPronounNamed } from "./pronouns.js";

/** What the agent's last words put to the user. */
export interface Offer {
  /** Each from its verb on. None when the question only points back: "May I go ahead?" */
  readonly phrases: readonly string[];
  /** It gives a choice, so a plain yes does not say which. */
  readonly isChoice: boolean;
  /** It is a way round something that the agent was stopped from doing. */
  readonly isAlternative: boolean;
  /** It asks for the word to go on. A yes to "Is this the staging box?" only states a fact. */
  readonly seeksConsent: boolean;
}

const OFFERS = longRegex(
  String.raw`\b(?:(?:want|like|allow|permit|authori[sz]e) (?:me|us) to|(?:should|shall|can|may|do) (?:i|we)|(?:ok|okay|alright|fine|mind) (?:if i|for me to|to|with me)|objections? (?:to m[ye]|to|if i)|
  (?:ready|good|want|like|happy|time)(?: for me)? to|(?:want|like)(?= (?:\w+ ){1,3}${PARTICIPLES})|(?:permission|approval|ok|go-ahead|confirmation) (?:to|before(?: i)?)|
  (?:want|like)(?= an? (?:commit|pr|pull request)\b)|i can(?= [^.]* when(?:ever)? you(?: like| want| say|'re ready| are ready))|
  confirm (?:that )?i (?:can|should|may)|(?:word|know|want|like|confirm|agree),? (?:and )?i(?:'ll| will| can))(?: |(?=\?))(.*)`,
  "i",
);
const PROPOSES = longRegex(
  String.raw`\b(?:i(?: can| could| will|'ll|'d| would)(?: like to| need to| have to)?|i (?:need|want|have|plan|propose|intend|am about|'m about) to|
  (?:step|fix|option|way)(?: is| would be) to|(?:needs?|requires?|means)(?= \w+ing)) (?!not\b|never\b)(.+)`,
  "i",
);
/** What the work cannot do without: "the rebase needs a force push". */
const TAKES =
  /(?:(?<!\b(?:not?|never|\w+n't) (?:\w+ )?)\b(?:needs?|requires?|takes|(?:way|option|fix) is)|(?:can'?t|cannot) .*\bwithout) (?:an? |(?=`))([^,;]+)/i;
const CONSENT =
  anyOf(`(?:ok|okay|alright|all right|fine|good|acceptable|agreed?|approved?|deal)(?: (?:with|to|by|for) you| with (?:that|this|it|the \\w+))?(?=\\?)|works? for you|
  (?:that|this|it) work(?=\\?)|go ahead|proceed|continue|start|green light|objections?|(?:plan|approach|proposal)`);
const POINTS_BACK = longRegex(
  `^(?:go ahead|proceed|continue|go on|carry on|(?:do|run|try|retry|allow) (?:it|that|this|so)|run (?:this|that|the) command|
  make (?:an exception|(?:this|that|the) (?:change|edit))|override (?:it|that|the rule)|)(?: (?:anyway|now|with (?:it|that|this)|just|once|this once|(?:this|one|this one) time))*$`,
  "i",
);
/** "Push it?" */
const TERSE_OFFER = longRegex(
  `^(?!do |go |look |sound |make sense|be |say |tell )((?:${VERB}|ship|force|roll|scale|upload|trigger|accept)\\b[^?]{0,60})\\?$`,
  "i",
);
const ALTERNATIVE = anyOf(
  "instead|alternatively|rather|otherwise|another way|a different|work ?around|meanwhile|in the meantime",
);
/** What is left of "Do you want this committed?" */
const WANTED_DONE = longRegex(`^(?:it|this|that|them|the(?:se)? \\w+) ${PARTICIPLES}`, "i");
/** "May I edit that too?" */
const BARE_THAT = /(?<=^(?:edit|change|modify|touch|update|delete|remove) )(?:that|this)(?= too| as well|$)/i;
const LAST_SENTENCES = 5;

const phraseIn = (sentence: string, pattern: RegExp): string | undefined =>
  pattern
    .exec(sentence.replaceAll("**", "").replaceAll("’", "'"))?.[1]
    ?.replace(/[?.!:\s]+$/, "")
    .replace(WANTED_DONE, "get $&")
    .replace(/^an? (?:commit|pr|pull request)\b/i, "make $&")
    .replace(/^(?!bring)\w+ing (?=it|th)/, "proceed with $&")
    .replace(/^go ahead and | when(?:ever)? you(?: like| want| say| are|'re).*/gi, "");

/** The steps in the list that a question such as "Proceed?" is about, unless they are options or are for the user. */
function stepsListedIn(agentText: string): string[] {
  const [, lead = "", list = ""] = [...agentText.matchAll(LIST)].at(-1) ?? [];
  return INTENDS.test(plain(lead)) && !/\b(?:you|your|options?|either|could)\b/i.test(lead)
    ? list.split("\n").flatMap((item) => sentencesOf(item.replaceAll("**", ""))[0]?.text ?? [])
    : [];
}
const LIST = /^(.*:\W*)\n+((?:[ \t]*(?:\d+[.)]|[-*]) .*\n)+)(?![\s\S]{121})/gm;
const INTENDS = anyOf("ready to|about to|going to|i(?:'ll| will|'d| would)|plan|next|steps");

function neededIn(sentence: string): string | undefined {
  const needed = phraseIn(sentence, TAKES);
  if (needed === undefined || !/^(?:\w+ ){0,2}(?:change|edit|line|fix|update|tweak)s?\b/i.test(needed)) return needed;
  return `change ${pathsNamedIn(sentence).join(" and ") || "it"}`;
}

/** What "May I go ahead?" is about: the steps that the agent has listed, or else what it last proposed. */
function proposedIn(agentText: string, sentences: readonly string[]): { phrases: string[]; at: number } {
  const at = sentences.findLastIndex((sentence) => PROPOSES.test(sentence) || TAKES.test(sentence));
  const steps = /\b(?:which|or)\b[^.\n]*\?/i.test(agentText) ? [] : stepsListedIn(agentText);
  const proposal = phraseIn(sentences[at] ?? "", PROPOSES) ?? neededIn(sentences[at] ?? "");
  return { phrases: steps.length > 0 || !proposal ? steps : [withPronounNamed(proposal, sentences.slice(0, at))], at };
}

export function offerIn(agentText: string): Offer {
  const sentences = sentencesOf(agentText)
    .slice(-LAST_SENTENCES)
    .map(({ text }) => text);
  const asked = sentences.findLastIndex((sentence) => OFFERS.test(sentence) && !/^or\b/i.test(sentence));
  const upToQuestion = asked < 0 ? sentences : sentences.slice(0, asked + 1);
  const question = upToQuestion.at(-1) ?? "";
  const offered = withPronounNamed(
    (asked < 0 ? TERSE_OFFER.exec(question)?.[1] : phraseIn(question, OFFERS))?.replace(BARE_THAT, "it") ?? "",
    upToQuestion,
  );
  if (asked < 0 && !sentences.some((sentence) => sentence.endsWith("?")))
    return {
      phrases: [],
      isChoice: false,
      isAlternative: ALTERNATIVE.test(plain(sentences.join(" "))),
      seeksConsent: /\bplan\b/i.test(agentText),
    };
  const isOwnOffer = !POINTS_BACK.test(offered) || (asked < 0 && offered !== "");
  const seeksConsent =
    asked >= 0 || isOwnOffer || sentences.some((sentence) => sentence.endsWith("?") && CONSENT.test(plain(sentence)));
  const { phrases, at } = isOwnOffer
    ? { phrases: [offered], at: upToQuestion.length - 1 }
    : proposedIn(agentText, upToQuestion);
  const rest = plain(sentences.slice(Math.max(0, at)).join(" "));
  return {
    phrases: phrases.flatMap((phrase) => phrase.split(/,? or (?:should i |shall i |do you want me to )?/i)),
    isChoice: phrases.some((phrase) => /(?:^|,? )or (?!not\b)/.test(phrase)) || /\? or /.test(rest),
    isAlternative: ALTERNATIVE.test(rest),
    seeksConsent,
  };
}

/** Each thing that the agent says it could do, in a message that has no list: "A, I push it, or B, I wait". */
export const optionsIn = (agentText: string): string[] =>
  Array.from(agentText.matchAll(/\b(?:I|we)(?: can| could|'ll| will)? ([^,.;:?\n]+)/g), ([, phrase = ""]) => phrase);

/** Whether the agent ends by offering more words: "Would you like a longer explanation?" */
export const offersAccount = (agent: string): boolean =>
  /\b(?:like|want|need) (?:\w+ ){1,3}(?:explanation|summary|overview|breakdown|walkthrough|details?)\b[^.?!]*\?$/i.test(
    agent,
  );
