// Whether a reply is a yes, and how much of one.
import { affirms } from "../negation.js";
import { anyOf, FILLER, isEnglish, plain, topicWords } from "../words.js";
import { putsOff } from "./permissions.js";
import { onlyLooks } from "./read-request.js";

/** In words. */
const SHORT_REPLY = 5;

const YES = [
  anyOf(`^(?:y|(?:mhm )?yes+|ye(?:ah?)?|yep|yup|ya|aye|sure|of course|absolutely|definitely|affirmative|by all means|why not|no (?:problem|objections?)|please(?: do)?$|
    approved?|agreed|allowed|signed off|(?:ship|send) it$|confirm(?:ed)?|(?:permission )?granted|i (?:agree|confirm|approve|allow)|green light$|
    go(?: ahead| for it)(?! and (?!do (?:it|that)))|proceed|(?:let'?s )?do (?:it|that|this|so|both)|make it so|(?:allow|override) (?:it|that)|
    you (?:can|may|do)$|you(?: have|'ve got| got) (?:it|(?:my )?(?:permission|ok|go[- ]ahead|approval)(?! to))|it is$|(?:that )?works(?: for me)?$|(?:fine|ok) (?:by|with) me|
    (?:it|that)(?:'s| is|'d be| would be) (?:ok|okay|fine|allowed|great|good|perfect)|ja|oui|s[íi]m?|да|давай|dale|vas-y)|anyway$`),
  /^(?:👍|\+1|(?:好的?|可以|是的?|对|行|はい|네|응)(?:[，。、！ ]|$))/,
];
/** These agree to a question, and otherwise only say that the user has heard. */
const MILD_YES = anyOf(
  "^(?:ok(?:ay)?|k|alright|fine|(?:sounds|looks) (?:good|great|right)(?: to me)?|lgtm|go|continue|go on)(?=(?: then| th(?:at|is) (?:one|file)(?: too| as well)?)?[.!, ]*$|[,.!] )",
);
const DECLINES = anyOf(
  "(?:only|not) (?:after|once|when|until)|i(?:'ll| will) (?:tell|let) you|^(?:(?:ye\\w+,? )?no(?! problem| objection| worries| need)|n[aã]o|nein|non|нет|いいえ|不要?|아니요?)|nope|nah|stop|leave|wait|hold|skip|avoid|keep|later|not (?:yet|now)|thanks anyway|thank you anyway|instead|another way",
);
const LEAVES_IT_OPEN = anyOf(
  "whatever you (?:think|want|like|prefer)|whichever|up to you|your call|you (?:decide|choose|pick)|either(?: way| one| is fine| works)|as you see fit|i (?:guess|suppose)(?: so)?\\W*$",
);
/** What follows is something more to do, or not to do, and leaves the answer as it is. */
const MOVES_ON =
  /(?:^|[,.!] )(?:(?:and|then|also|next|after(?:wards| that))\b|(?:but|just) (?:don'?t|do not|no) (?:push|deploy|merg|publish|open)).*/;
/** "Yes, but keep the message short" says how, and leaves open neither whether nor when. */
const SAYS_HOW =
  /(?<=\w),? (?:but|just) (?:please )?(?:keep (?:it|the \w+(?: \w+)?) (?:short|brief|small|simple|minimal|clean|tidy)|be careful|mention|call it|name it|use an? (?:\w+ ){1,2}(?:message|name|title))\b[^,.;]*/;
/** "Sure, it's only a spike" gives a reason, and sets no limit. */
const SAYS_WHY =
  /(?<=^(?:y\w+|sure|ok|okay|absolutely|of course|go ahead)\b[^,.]*)[,.] (?:it'?s|it is|i'?ve|i don'?t (?:need|mind|care)|nobody|no one|no need)\b(?!.*\b(?:but|first|after|before|later|yet|not|too|just|if|once|when|until|already|myself)\b).*/;
const EMOJI_AFTER_WORD = /(?<=\w[.!]?) ?(?:👍|🙏|🙂|😊|🚀|👌|✅|🎉|:\))\S*/g;
const NARROWS = anyOf(
  "but|only(?! this)|except|just(?! this| do| that)|first|after|i (?:know|saw|heard|noticed)|tomorrow|next week|in a (?:minute|moment|bit|sec|second|while)|i(?:'ll| will| can) (?:do|handle) (?:it|that)|myself|(?<!why )not|\\w+n't|dont",
);

const NARROWS_ELSEWHERE = [
  anyOf("aber|nicht|erst|pero|no|mas|n[aã]o|mais|pas|ma|non|но|не"),
  /但|别|不|まだ|けど|でも|ないで|아직|말고/,
];

/** Another language's yes is sure only if little follows it, since "si" and "ya" open other sentences too. */
const goesOnElsewhere = (reply: string): boolean =>
  !isEnglish(reply) && (reply.split(" ").length > 3 || NARROWS_ELSEWHERE.some((pattern) => pattern.test(reply)));

const TAKES_TIME = anyOf(
  "let me|lemme|give me an?|gimme|one (?:sec|second|moment)|i(?:'ll| will) (?:take a look|look|check|read|review|think)",
);

const isWilling = (reply: string): boolean =>
  reply !== "" && affirms(reply) && !DECLINES.test(reply) && !TAKES_TIME.test(reply);

/** Whether a reply is short, and neither refuses nor asks. To an offer it may well be a yes, in words that no list has. */
export function mayAgree(sentences: readonly string[]): boolean {
  const reply = plain(sentences.join(" "));
  return reply.split(" ").length <= SHORT_REPLY && isWilling(reply);
}

const APPROVES = anyOf(
  `^(?:ok(?:ay)?|k|cool|great|nice|perfect|good|alright|awesome)|lgtm|looks? (?:good|great|fine)|approved|signed off|all (?:good|clear|set|yours)|
  (?:we're|we are|good|ready) (?:good|to go)|green|i'm done|it(?: (?:in|up|out|off|over))?\\W*$`,
);

/** These are said of any finished step, and give the word for no further one. */
const COURTESY = /\b(?:(?:nice|good|great|awesome) (?:work|job|one|catch|find)|well done|thanks|thank you)\b[,.!]* ?/g;

/** Whether a brief message is content with the work, or ends in an order about "it". Either may be the word that a hold waits for. */
export function mayApprove(sentences: readonly string[]): boolean {
  const reply = plain(sentences.join(" ")).replace(COURTESY, "");
  return reply.split(" ").length <= 2 * SHORT_REPLY && isWilling(reply) && APPROVES.test(reply);
}

/** Whether a yes only holds the agent to what it has offered: "yes, just the test, nothing else". */
export function keepsToOffer(sentences: readonly string[], agent: string): boolean {
  const limit = LIMITED_YES.exec(plain(sentences.join(" ")))
    ?.slice(1)
    .find(Boolean);
  if (limit === undefined || !affirms(limit) || DECLINES.test(limit)) return false;
  const [words, offered] = [topicWords(limit), topicWords(agent)];
  return (words.length > 0 || /^th(?:at|is|ose) /.test(limit)) && words.every((word) => offered.includes(word));
}
const LIMITED_YES =
  /^(?:yes|yeah|yep|sure|ok|okay|fine),? (?:but )?(?:(?:just|only) (?!after|if|once|when|before)([^?]+)|(th(?:at|is) (?:one|file)|\S+|[^,?]+?(?=,? (?:and )?nothing else))(?: only|,? (?:and )?nothing else|,? and that'?s (?:it|all))\W*)$|^(?:just |only )?(\S+)(?:,? (?:yes|yeah|yep)| is (?:fine|ok|okay))\W*$/;

/** How far a short reply agrees: `yes`, `mild` for a mere "ok", and `partly` for "yes, but…". */
export function assentIn(sentences: readonly string[]): "yes" | "mild" | "partly" | undefined {
  const reply = plain(sentences.slice(0, 2).join(" ").slice(0, 300).replace(EMOJI_AFTER_WORD, "")).replace(
    /(?<=^ye\w+) (?=but|and)/,
    ", ",
  );
  const text = reply
    .replace(MOVES_ON, "")
    .replace(SAYS_HOW, "")
    .replace(SAYS_WHY, "")
    .replace(/(?:,? (?:thanks|thank you))?[.!]*$/, "");
  if (/^(?:no,? )?(?:i )?(?:don'?t|do not) (?:mind(?: at all)?|see why not)\W*$/.test(text)) return "yes";
  if (LEAVES_IT_OPEN.test(text) && !DECLINES.test(text)) return "partly";
  if (text.endsWith("?") || DECLINES.test(text)) return undefined;
  // The answer may come after a word or two, or be the second sentence: "I read the diff. Yes."
  const openings = [text, text.replace(FILLER, ""), text.replace(/^(?:[^,]{1,16},|ugh+|sigh|meh|eh|um+|uh+|lol) /, "")];
  const opens = (pattern: RegExp): boolean => openings.some((opening) => pattern.test(opening));
  const endsInYes = /[,.!] (?:so )?(?:yes|yep|yeah|go ahead|go for it|do it)(?:,? please)?(?:,? (?:do )?both)?$/.test(
    text,
  );
  const assent = endsInYes || YES.some(opens) ? "yes" : opens(MILD_YES) ? "mild" : undefined;
  return assent && (NARROWS.test(text) || goesOnElsewhere(reply)) ? "partly" : assent;
}

const TRIES_AGAIN =
  /(?:^|, |\b(?:ok|okay|can|and|just|fine) )(?:run|try|retry|edit|change) (?:it|that(?: one)?(?: file| command)?)(?=[.!]*$|,| once| (?:just )?(?:this|one) (?:once|time)| anyway)/i;

/** Whether a reply is "run it" or the like, which after a stopped call is about that call. */
export const triesAgain = ([said = "", ...more]: readonly string[]): boolean =>
  more.length === 0 && affirms(said) && !putsOff(said) && TRIES_AGAIN.test(said);

/** Whether a mild yes approves, where "ok" may only say that the words were read. */
export const approves = (said: string): boolean => /lgtm|good|great|^go\b/i.test(said);

/** Whether a reply ends in "go ahead", and does not say with what. */
export const endsInGo = (sentences: readonly string[]): boolean =>
  assentIn(sentences) === "yes" && /\b(?:go ahead|go for it|proceed|do it)\W*$/i.test(sentences.at(-1) ?? "");

const REMARK = /^(?:interesting|hm+|huh|ok(?:ay)?|thanks|i see|odd|weird|strange|now)?\W*$/;

const NOT_NOW = /^(?:no|nope|not (?:yet|now)|wait|hold on|let me (?:think|ask|check|read)\b.*)\W*$/;

/** Whether all that a reply asks is to look further, to explain or to wait. */
export function onlyLooksOrWaits(sentences: readonly string[]): boolean {
  const clauses = sentences.flatMap((said) => plain(said).split(/[,;:] | (?:and|then|but) /));
  const telling = clauses.map((clause) => clause.replace(FILLER, "")).filter((clause) => !REMARK.test(clause));
  return telling.length > 0 && telling.every((clause) => onlyLooks(clause) || NOT_NOW.test(clause));
}

const REFUSES =
  /^(?:(?:hm+|um+|uh+|actually|oh),? )?(?:no(?:,? thanks)?|nope|nah|not (?:yet|now|today)|(?:please )?don'?t|rather not)(?:$|[,.!] ?)/;

/** Whether a reply opens with a plain no. */
export const refuses = ([said = ""]: readonly string[]): boolean => REFUSES.test(plain(said));
