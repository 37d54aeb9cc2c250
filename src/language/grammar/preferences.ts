// To choose one tool is to turn down another: "use pnpm, not npm".
import { longRegex } from "../../text/long-regex.js";
import { ban, type Clause } from "./ban-clause.js";
import { extentOf } from "./ban-extent.js";
import { opened, type Sentence } from "./clause-openings.js";
import { withoutFiller } from "./plain-english.js";
import { FILLER, HEDGE_AFTER, RIVALS, RUN_VERB, USE_VERB } from "./wording.js";

const SUBJECT =
  "(?:(?:we|you|i)(?:'re| are|'d| would| should| must| only| always| need to| want you to)* |let'?s |(?:this|the|our) (?:repo|project|codebase|team) |(?:can|could) you(?: please)? )?";
const CHOOSE =
  "(?:us(?:e|ing)|(?<=(?:repo|project|codebase|team) )uses|run|prefer|stick (?:to|with)|go with|favou?r|(?:install|search|test|build|format)(?: \\w+)? (?:with|using|via))";
const CHOICE = longRegex(`^${SUBJECT}(?:only )?(${CHOOSE}) (.+)`, "i");
const CONTRAST =
  /^(.+?)[,;]?\s*(?:[(—–]|\s-)?\s*(?<![\w-])(?:and |but )?(instead of|rather than|in place of|not|never|over|to) (.+)/i;
/** "Git over ssh" names a transport. */
const OVER = /^\S+ over (?!ssh|https?|tls|tcp)\S+$/;
/** "Yarn, not npm". Before "not", the words that are ruled out would open some other kind of sentence. */
const BARE_CONTRAST = longRegex(
  `^(?:it'?s )?(?!(?:do|did|does|is|am|are|was|i'?m|it'?s|why|still|maybe|probably|if|or|but|and|please)[, ])([^\\s,]+)(?: only| please| here)?,? (?:not|instead of|over) ([^\\s,]+(?: or [^\\s,]+)?)(?= ${FILLER}|[,;]|$)`,
  "i",
);
const ONLY = longRegex(`^([\\w-]+|⟦\\d+⟧) only(?= ${FILLER}|[,;]|$)`, "i");
const ONLY_HERE = longRegex(` only ${FILLER}`, "i");

/** "Use pnpm, not npm". `forbidding` says that the sentence has a ban already, which a "never" here would repeat. */
export function preference(
  sentence: Sentence,
  forbidding: boolean,
): { at: number; chosen: string; ban?: Clause } | undefined {
  const choice = opened(sentence, CHOICE);
  if (!choice) {
    const bare = opened(sentence, BARE_CONTRAST);
    const [, chosen = "", other] = bare?.found ?? [];
    // "The flag is just `a`, not `b`" says how things are.
    if (!bare || /\b(?:is|are|was)$/i.test(sentence.text.slice(0, bare.at))) return undefined;
    // "It's pnpm, not npm" corrects a choice, but "it's python, not node" may only say how things are.
    const states = /^it'?s /i.test(bare.found[0]) && !RIVALS.some((tools) => tools.includes(chosen));
    return { at: bare.at, chosen, ban: ban(sentence, bare.at, `use ${other}${bare.rest}`, states) };
  }
  const { at } = choice;
  const [, verb = "", object = ""] = choice.found;
  const [, first = "", joint = "", other] = CONTRAST.exec(object.split(/ (?:because|since|so) /)[0] ?? "") ?? [];
  // "To" and "over" contrast in "prefer rg to grep" and "use rg over grep", but not in "use npm to install it".
  const isWeak = /^(?:to|over)$/i.test(joint) && !/^(?:prefer|favou?r)$/i.test(verb) && !OVER.test(object);
  const contrasts = other !== undefined && !isWeak;
  const chosen = extentOf(contrasts ? first : object).phrase.split(",")[0] ?? "";
  const negatesVerb = /\b(?:do|should|must|is|does|it'?s)$/i.test(first);
  if (!contrasts || negatesVerb || (forbidding && /^never$/i.test(joint))) return { at, chosen };
  const scoped = / (?:in|on|for|when|if|inside|to) /i.test(withoutFiller(chosen));
  const rest = other.replace(/^(?:with|via) /i, "");
  return {
    at,
    chosen,
    ban: ban(sentence, at, USE_VERB.test(rest) || RUN_VERB.test(rest) ? rest : `use ${rest}`, scoped),
  };
}

/** "Always use pnpm" turns down the other package managers. Without "always" or "only", it may be for one request. */
export function rivalsOf(sentence: Sentence, preferred: { at: number; chosen: string } | undefined): Clause[] {
  const only = opened(sentence, ONLY);
  const named = only?.found[1] ?? preferred?.chosen ?? "";
  const pick = withoutFiller(named.replace(/^only | (?:only|exclusively)\b/gi, "")).toLowerCase();
  const rivals = RIVALS.find((tools) => tools.includes(pick))?.filter((tool) => tool !== pick);
  if (!rivals) return [];
  const { text } = sentence;
  const hedged =
    !/\b(?:only|always|exclusively|from now on|going forward)\b/i.test(text) ||
    HEDGE_AFTER.test(text.replace(ONLY_HERE, ""));
  return [ban(sentence, (only ?? preferred)?.at ?? 0, `use ${rivals.join(" or ")}`, hedged)];
}
