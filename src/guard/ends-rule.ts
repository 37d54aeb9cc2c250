// Decides whether a message ends a rule. A rule that ends by mistake does harm unnoticed, so the message must name the
// rule itself.
import { hinted, type Permission, permissionsIn } from "../language/grammar/permissions.js";
import { withPronounNamed } from "../language/grammar/pronouns.js";
import { runsByPronoun } from "../language/grammar/read-request.js";
import { type Ban, readRule } from "../language/grammar/read-rule.js";
import { awaitedIn, particular, wantsAsking } from "../language/grammar/rule-terms.js";
import { meetsConditionOf } from "../language/grammar/stated-lifetime.js";
import { misspoke, type TakeBack, upholds } from "../language/grammar/take-backs.js";
import { isEveryFile, isFreeze } from "../language/grammar/target.js";
import { GENERAL_WORDS } from "../language/grammar/wording.js";
import { replaces } from "../language/replaces.js";
import { coverage, topicWords } from "../language/words.js";
import type { Check } from "./check.js";
import { isPart, relationOf } from "./compare-targets.js";
import type { Place } from "./match.js";
import { type PastCall, readingOf } from "./pointed-at.js";
import { isAtHand } from "./rule-at-hand.js";
import { inSameWords } from "./same-words.js";
import { reachesOn, readSaying, type Saying, saysGo, states } from "./saying.js";

export interface StandingRule {
  readonly text: string;
  readonly about?: PastCall | undefined;
  /** It is a hold, which ends when the user asks for what it put off. */
  readonly temporary?: boolean | undefined;
}

/** Whether the words of a take-back name what `text` is about. */
export const isNamedBy = ({ words }: TakeBack, text: string): boolean =>
  particular(words).length > 0 && coverage(particular(words), new Set(topicWords(text))) > 0.5;

/** The words by which the user may speak of one ban. */
export const wordsFor = ({ label = "", said = [] }: Pick<Check, "label" | "said">): string =>
  [label, ...said].join(" ");

/** What a saying permits, where "run it" may be about what a hold has put off. */
export function permissionsUnder({ text, temporary }: StandingRule, saying: Saying): readonly Permission[] {
  const { permissions } = readSaying(saying);
  if (!temporary || states(saying, text)) return permissions;
  const resolved = saying.sentences.filter(runsByPronoun).flatMap((said) =>
    permissionsIn(withPronounNamed(said, [text, saying.agent ?? ""])).permissions.map((one) => ({
      ...one,
      said,
      wanted: one.grants ? one.wanted : hinted(one.wanted),
    })),
  );
  return [...permissions, ...resolved];
}

function ends({ wanted, lasts, ifAsked, single }: Permission, ban: Ban, isHold: boolean): boolean {
  if (ifAsked || single) return false;
  return wanted.some(({ target, fit, anywhere }) => {
    // A request for a change says nothing of where changes may be made.
    if (isEveryFile(ban.target) && !isFreeze(ban.target)) return anywhere && lasts !== "once";
    const relation = relationOf(target, ban.target);
    if (!isHold)
      return (
        relation === "equal" &&
        fit === "names" &&
        (lasts === "always" || (lasts === "now" && ban.force !== "asks-first"))
      );
    // "Deploy now" asks for `fly deploy`, if that is the deploy that was held.
    if (fit === "names" && relation === "wider" && ban.target.kind === "command" && !ban.target.pattern.branches)
      return true;
    // One package, or one file while all files are on hold, is less than what was held.
    const isLess =
      isPart(target, ban.target) ||
      (isEveryFile(ban.target) && /\.(?:md|txt)$/.test(target.kind === "path" ? target.pattern.glob : ""));
    return fit !== "hints" && (relation === "equal" || (relation === "within" && !isLess && lasts !== "once"));
  });
}

/**
 * A rule that compiles to no check is ended by comparing words: the permission must repeat its subject and its verb.
 */
function endsByWords({ words, lasts, single }: Permission, subject: readonly string[], isHold: boolean): boolean {
  const about = particular(subject);
  if (single || about.length === 0 || coverage(about, new Set(words)) < 1) return false;
  const sameVerb =
    words[0] === subject[0] || (GENERAL_WORDS.has(words[0] ?? "") && GENERAL_WORDS.has(subject[0] ?? ""));
  return sameVerb && (isHold || lasts === "now" || lasts === "always");
}

/** "Ask me before you deploy" takes the place of "never deploy". */
function softens(later: string, earlier: string): boolean {
  const asked = wantsAsking(later)
    ? readRule(later).bans.filter((ban) => ban.force === "asks-first" && !ban.during)
    : [];
  const bans = asked.length > 0 ? readRule(earlier).bans : [];
  return (
    bans.length > 0 &&
    bans.every(
      (ban) => ban.force === "forbids" && asked.some(({ target }) => relationOf(target, ban.target) === "equal"),
    )
  );
}

/** "Staging looks good, go ahead", under "don't deploy until I've checked staging". */
function givesAwaitedWord(rule: string, saying: Saying): boolean {
  const awaited = awaitedIn(rule);
  return awaited.length > 0 && saysGo(saying) && coverage(awaited, new Set(topicWords(saying.sentences.join(" ")))) > 0;
}

const isBoundary = (rule: string): boolean => {
  const { bans } = readRule(rule);
  return bans.length > 0 && bans.every(({ target, during }) => isEveryFile(target) && !isFreeze(target) && !during);
};

/** "Only edit backend/" cannot be kept together with "only edit frontend/". */
const movesBoundary = (later: string, earlier: string): boolean => isBoundary(later) && isBoundary(earlier);

/** "Sorry, I meant don't touch b/" takes the place of the one ban that was just said. */
function corrects(later: string, earlier: string): boolean {
  const kinds = (rule: string) => [
    ...new Set(
      readRule(rule).bans.flatMap(({ tentative, label, target }) => (tentative ? [] : `${target.kind} ${label}`)),
    ),
  ];
  const [now, before] = misspoke(later) ? [kinds(later), kinds(earlier)] : [[], []];
  return before.length === 1 && now.length === 1 && now[0]?.split(" ")[0] === before[0]?.split(" ")[0];
}

/** "This one is ruff, don't use black" turns "format with black, don't use ruff" round. */
function reverses(later: string, earlier: string, { sentences }: Saying): boolean {
  const programsIn = (rule: string): string[] =>
    readRule(rule).bans.flatMap(({ label, tentative }) => (tentative ? [] : (/^`(\w+)`$/.exec(label)?.[1] ?? "")));
  const [[now, ...more], [before, ...others]] = [programsIn(later), programsIn(earlier)];
  const names = (text: string, program: string): boolean => text.toLowerCase().split(/\W+/).includes(program);
  if (!now || !before || now === before || [...more, ...others].some((one) => one !== now && one !== before))
    return false;
  return !more.includes(before) && !others.includes(now) && names(earlier, now) && names(sentences.join(" "), before);
}

/** The sentence of the newest saying that ends the rule, if one does. */
export function endedBy(
  { text, about, temporary = false }: StandingRule,
  sayings: readonly Saying[],
  place: Place,
): string | undefined {
  const saying = sayings.at(-1);
  if (!saying || states(saying, text)) return undefined;
  const replacement = saying.rules.find((later) =>
    [replaces, movesBoundary, softens].some((supersedes) => supersedes(later.text, text)),
  );
  if (replacement) return replacement.text;
  const correction = saying.rules.find(
    (later) => (states(sayings.at(-2), text) && corrects(later.text, text)) || reverses(later.text, text, saying),
  );
  if (correction) return correction.text;
  if (saying.sentences.some((sentence) => upholds(sentence, text))) return undefined;
  const met = saying.sentences.find((sentence) => meetsConditionOf(text, sentence));
  if (met) return met;
  if (temporary && givesAwaitedWord(text, saying)) return saying.sentences.at(-1);
  if (!(temporary || reachesOn(saying))) return undefined;
  const { takeBacks } = readSaying(saying);
  const permissions = permissionsUnder({ text, temporary }, saying);
  if (permissions.length + takeBacks.length === 0) return undefined;
  const reading = readingOf({ text, about });
  const bans = reading.bans.filter(({ tentative }) => !tentative);
  const labels = [...new Set(bans.map(({ label }) => label))];

  const takenBack = takeBacks.find((takeBack) => {
    if (takeBack.of === "asking" && (bans.length === 0 || bans.some(({ force }) => force === "forbids"))) return false;
    if (takeBack.words.length === 0) return isAtHand(takeBack, { text, about }, sayings, place);
    // Of a rule that bans several things, one may be taken back and the others stand.
    const named = labels.filter((label) =>
      bans.some((ban) => ban.label === label && isNamedBy(takeBack, wordsFor(ban))),
    );
    const isOfOther = labels.length > 0 && reading.bans.some((ban) => isNamedBy(takeBack, ban.label));
    return isNamedBy(takeBack, text) && (named.length === 0 ? !isOfOther : named.length === labels.length);
  });
  if (takenBack) return takenBack.said;

  const isEnd = (permission: Permission, ban: Ban): boolean => {
    const same = inSameWords(permission, ban, { text, temporary }, saying);
    return ends({ ...permission, wanted: [...permission.wanted, ...same.filter(({ part }) => !part)] }, ban, temporary);
  };
  const enders =
    labels.length > 0
      ? labels.map((label) => permissions.find((one) => bans.some((ban) => ban.label === label && isEnd(one, ban))))
      : (reading.orders.length > 0 ? [] : reading.subjects).map((subject) =>
          permissions.find((one) => endsByWords(one, subject, temporary)),
        );
  return enders.every(Boolean) ? enders.at(-1)?.said : undefined;
}
