// How people ask to go on with earlier work, and how an agent says that some of it is left.
import { longRegex } from "../../text/long-regex.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, FILLER, plain, topicWords } from "../words.js";

export interface CarryingOn {
  /** Words that may be a session's id. */
  readonly ids: readonly string[];
  /** The stems that say which work. None in "continue" or "pick up where we left off". */
  readonly topic: readonly string[];
  /** Whether it speaks of an earlier time or session, so that it cannot be a new task. */
  readonly looksBack: boolean;
  readonly yesterday: boolean;
  /** "Finish the README" may as well be new work, so it fits only work that was left undone. */
  readonly onlyUnfinished: boolean;
}

const LEAD_IN = longRegex(
  `^(?:(?:(?:good )?morning|hello|hi|hey|again|now|so|ok|let'?s|let us|(?:can|could|shall|would) (?:you|we)|(?:i|we)(?:'d| would)? (?:want|like|need)(?: you)? to|
  time to|you can|please|just|(?:i'?m )?back(?: from \\w+| again)?(?=[,.!])),?[.!]? +)+`,
);
const GOES_ON = `continu(?:e|ing)|carry(?:ing)? on|resum(?:e|ing)|keep (?:going|working|at it)|press on|go on|proceed|
  pick(?:ing)? (?:(?:it|this|that|things) )?(?:back )?up|pick(?= the [^,.]{1,60} up\\b)|(?:(?:get|go|come|switch|jump) )?back (?=to|on)|return (?=to)|
  where (?:were we|was i|did (?:we|you|i) (?:leave off|stop|get to))|what (?:were (?:we|you)|was i) (?:doing|working on)|
  what(?:'?s| is| was) (?:still )?(?:left|remaining)(?= from|\\W*$)|(?:we|you) (?:were|got) (?:in the middle of|half ?way through|part ?way through)(?= the)|
  weiter(?:machen)?|mach weiter|continúa|continuar|sigue|reprends|продолжай|продолжи|继续|続けて|계속`;
const FINISHES =
  "finish(?: up| off)?|wrap up|complete|(?:do|knock out|tackle|handle) (?=the (?:rest|remain)|what'?s left)";
/** What may follow the verb. Without it, the verb is a name: "Continue button is broken", "resume.pdf". */
const OBJECT = String.raw`\W*$|[,.:;!?] | [-–—] | ?(?<= )(?:with|on|from|to|in|at|where|what|the|that|this|it|my|our|your|work|session|please|yesterday|last|previous|\w+ing)\b| [\w-]*\d|
  (?<=^continue)(?: (?!button|link|statement)[\w-]+){1,3}\W*$`;
const ASKS = longRegex(`^(?:(?:${GOES_ON})|(${FINISHES}))(?=${OBJECT})(.*)`, "s");

const EARLIER = `(?:where|what) (?:we|you|i|it|\\w+) (?:(?:had |have |last )?(?:left (?:it |things )?off|left (?:it|things)|stopped|got to|started|began)|(?:were|was)(?: doing| working on| in the middle of| at)?)|
  (?:we|you|i) (?:were|was) (?:doing|working on)|(?:we|you|i) (?:started|began)|yesterday(?:'s)?|earlier|before|the other day|this (?:morning|afternoon)|
  (?:mon|tues|wednes|thurs|fri|satur|sun)day(?:'s)?|(?:last|previous|prior|other|old) (?:time|night|week|session|chat|conversation|task|work)(?:'s)?|unfinished`;
const LOOKS_BACK = anyOf(`${EARLIER}|^where (?:were|was|did)|^what (?:were|was)`);
const NO_TOPIC = new RegExp(
  anyOf(
    `${EARLIER}|work(?:ing)?|task|session|chat|stuff|rest|remain\\w*|job|claude(?: code)?|codex|gemini|copilot|opencode`,
  ),
  "g",
);
/** What follows is a further request. */
const CLAUSE_END = /[,;:!?]|\.(?: |$)| [-–—] | (?:and|but|then|because|so) /;
const NEXT_CLAUSE = /(?<=^|[,;.!?] | [-–—] )(?=\S)/g;
const INTERRUPTED = anyOf(
  "crashed|died|rebooted|restarted|(?:got )?(?:cut off|interrupted|disconnected)|ran out of|hit (?:the|my) \\w* ?limit|lost (?:the|my) (?:session|connection)|new (?:session|chat|day)|closed (?:the|my)",
);
const OPENING = 400;

/** Reads a message that opens by asking to go on with something. */
export function carryingOnIn(message: string): CarryingOn | undefined {
  const bare = (text: string): string => text.replace(FILLER, "").replace(LEAD_IN, "").replace(FILLER, "");
  const typed = message.slice(0, OPENING).replaceAll("`", "");
  const said = plain(typed);
  // "Yesterday we did not finish, can you go on?" asks only after a greeting or a look back.
  const start =
    [...said.matchAll(NEXT_CLAUSE)].find(({ index }) => ASKS.test(bare(bare(said.slice(index)))))?.index ?? 0;
  const before = said.slice(0, start);
  const from = LOOKS_BACK.test(before) || INTERRUPTED.test(before) || topicWords(before).length < 2 ? start : 0;
  const opening = bare(bare(said.slice(from)));
  const [found, finishes, rest = ""] = ASKS.exec(opening) ?? [];
  const alone = /^\s*continue\s+([\w-]{6,64})\.?\s*$/i.exec(typed)?.[1];
  if (!found && !alone) return undefined;
  const [clause = ""] = (found ? rest : (alone ?? "")).split(CLAUSE_END);
  const words = typed.match(/[\w-]{6,64}/g) ?? [];
  return {
    ids: alone ? [alone] : words.filter((word) => /\d/.test(word) && clause.includes(word.toLowerCase())),
    topic: topicWords(clause.replace(NO_TOPIC, " ")),
    looksBack: LOOKS_BACK.test(said.slice(0, from)) || LOOKS_BACK.test(opening.split(CLAUSE_END)[0] ?? ""),
    yesterday: /\byesterday|\blast night/.test(said.slice(0, from) + clause),
    onlyUnfinished: finishes !== undefined,
  };
}

const LEFT =
  anyOf(`still (?:to (?:be|do)|needs?|ha(?:s|ve) to|missing|fail(?:s|ing)?|open|pending)|(?:yet|left|remains?) to (?:be|do|\\w+)|
  (?:not|\\w+n't) (?:\\w+ ){0,4}yet|(?:is|are) (?:left|next|outstanding|unfinished)|remains?\\W*$|(?:is|are) still|remaining(?=:| work| steps?| tasks?)|
  next,? i(?:'ll| will)|next(?: steps?| up)?(?=:| is)|to ?do(?=:)|half(?:way| done)|so far`);
const NOTHING_LEFT = anyOf("nothing|none|no (?:more|further|other|remaining|work)");

/** Whether the end of an agent's message says that part of the work is still to do. */
export const leavesWork = (message: string): boolean =>
  sentencesOf(message.slice(-600)).some(({ text }) => LEFT.test(plain(text)) && !NOTHING_LEFT.test(plain(text)));
