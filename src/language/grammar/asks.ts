// People tuck a habit into a request: "ok, add the flag, and make small commits".
import { longRegex } from "../../text/long-regex.js";
import { NEGATION } from "../negation.js";
import { anyOf, FILLER, plain } from "../words.js";
import { DIRECTS, HABIT, VERB } from "./habits.js";

const OPENER = new RegExp(FILLER.source, "i");
const ASKING = longRegex(
  "^(?:(?:go ahead(?: and)?|let'?s|can (?:you|we)|could (?:you|we)|any chance we can|you can|i want you to|like i said|as i said|i told you(?: to)?),? +)+",
  "i",
);
const JOINT = /([,;] +(?:and +|then +)*| +(?:and then|and|then) +|\.\.+ *)/;
const BEFORE_MEANS = / (?=using (?:\S+ ){0,2}\S+$)/;
/** One part limits another, so neither stands alone. */
const LIMITS = anyOf("if|when|whenever|unless|except|before|after|only|but|or|instead|rather|always|from now on");

const bare = (text: string): string => text.replace(OPENER, "").replace(ASKING, "").replace(OPENER, "").trim();

/** The things that a sentence asks for, each in the speaker's words. A sentence that cannot safely be divided is one. */
export function asksIn(sentence: string): string[] {
  const whole = bare(sentence);
  const text = /^(?:\W*\w+, )*(?:can|could|any chance) (?:you|we)/i.test(sentence) ? whole.replace(/\?+$/, "") : whole;
  if (LIMITS.test(plain(text)) || /[`"(\n]/.test(text)) return [text];
  // A ban runs on over its commas, so only what comes before it is set apart.
  const parts = text.split(JOINT);
  const ban = parts.findIndex((part) => NEGATION.test(plain(part)));
  const own = ban < 0 ? parts : [...parts.slice(0, ban), parts.slice(ban).join("")];
  return own
    .filter((_, at) => at % 2 === 0)
    .flatMap((part) => part.split(BEFORE_MEANS))
    .map(bare)
    .filter(Boolean);
}

const IN_A_MANNER = [
  anyOf(`^(?:(?:you|we)(?: really)? (?:should|must|need to|have to) )?(?:use|using|prefer|keep(?! going)|stick|follow|avoid|minimi[sz]e|be(?! able)|always|never|only|don'?t|do not|stop \\w+ing|no(?= \\w+(?: \\w+)?\\W*$| manual| more| new)|make sure (?:to|you)|remember to)|
    ^(?:you|we) (?:should|must)|^i (?:prefer|(?:don'?t|do not) (?:want|like)|will \\w+ (?:it )?(?:manually|myself))|^${VERB} .*(?:without|(?:tests?|plan|me) first|in parallel|as you go|only if|only when)|
    ^(?:sem|sin|sans|ohne|não|nunca|sempre|siempre|toujours|jamais|immer|niemals|keine?|utilise|usa|nutze|verwende|используй|всегда|никогда)(?= \\S)`),
  /^(?:请)?(?:使用|不要|别)|必须|一定要|ないで|必ず|英語[にで]|日本語[にで]|지 마|항상/,
];

/** Whether the words say how to work, or what not to do. "Open a PR" is a job, however often it is asked for. */
export function saysHowToWork(ask: string): boolean {
  const said = plain(ask).replace(/^important:? /, "");
  return IN_A_MANNER.some((pattern) => pattern.test(said)) || (HABIT.test(said) && DIRECTS.test(said));
}

const ONE_WAY =
  /co-?author|em[- ]?dash|emoji|(?:conventional|semantic|atomic|meaningful|small|signed) commits|(?:british|american) spelling/;

/** For a habit that can only be had or not had, a key that is the same in any wording: "no coauthor". */
export function habitIn(ask: string): string | undefined {
  const said = plain(ask);
  const subject = ONE_WAY.exec(said)?.[0].replace(/\W/g, "");
  return (
    subject && (NEGATION.test(said) || /\b(?:sem|sin|sans|ohne|minimi[sz]e) /.test(said) ? `no ${subject}` : subject)
  );
}
