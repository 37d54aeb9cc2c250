// Permission to do something once. It covers what was named, for that request, and the rule stands.
import { assentIn } from "../language/grammar/assent.js";
import { workIn } from "../language/grammar/lead-ins.js";
import { type Step, skips } from "../language/grammar/order.js";
import { type Permission, putsOff, soundsPermissive } from "../language/grammar/permissions.js";
import { pathsNamedIn, pointsAtFile } from "../language/grammar/pronouns.js";
import { type Wanted, withoutTalkOfActs } from "../language/grammar/read-request.js";
import { forbiddenVerbs, particular } from "../language/grammar/rule-terms.js";
import { changesCourse } from "../language/grammar/second-thoughts.js";
import { isEveryFile, isFreeze, type Target } from "../language/grammar/target.js";
import { affirms } from "../language/negation.js";
import { coverage, topicWords } from "../language/words.js";
import type { Ref } from "../transcript/event.js";
import type { Agreed, Check } from "./check.js";
import { relationOf } from "./compare-targets.js";
import { endedBy, isNamedBy, permissionsUnder, type StandingRule, wordsFor } from "./ends-rule.js";
import { matchesOf, reachOf } from "./match.js";
import { changeTo } from "./pointed-at.js";
import { mayBeTakenBack } from "./rule-at-hand.js";
import { inSameWords } from "./same-words.js";
import { isForGood, makesException, mayGiveTheWord, onlyInquires, readSaying, type Saying, states } from "./saying.js";

export interface WaivableRule extends StandingRule {
  /** It was added or pinned, so it is meant to last whatever its words. */
  readonly pinned?: boolean | undefined;
}

/** The user's words that waive part of a rule, or all of it. */
export interface Waiver {
  readonly ref: Ref;
  readonly text: string;
}

/** For so many later requests, what the user once permitted is asked about and not denied. */
export const DOUBTFUL_REQUESTS = 3;

type Effect = "waived" | "doubted" | undefined;

/** What a request does to a check while it is the current one. */
function effectOf(
  { target, fit, anywhere, part }: Wanted,
  check: Check,
  rule: WaivableRule,
  isException: boolean,
): Effect {
  // Which calls a description meets shows only with the call. One that was also asked for is no breach.
  if (check.target.kind === "described") return fit === "hints" || isEveryFile(target) ? undefined : "waived";
  if (target.kind === "described") return check.guessed ? "waived" : rule.temporary ? "doubted" : undefined;
  const relation = part ? "within" : relationOf(target, check.target);
  if (relation === undefined) return undefined;
  if (relation !== "wider") {
    const isOpen = check.action !== "deny" || rule.temporary;
    // "Only touch src/" is not undone by the next request for a change, but that may well need other files.
    if (isEveryFile(target) && !anywhere && !(rule.temporary && isFreeze(check.target)))
      return rule.pinned ? undefined : "doubted";
    return fit === "names" || (fit === "implies" && isOpen) ? "waived" : "doubted";
  }
  // A file's bare name may lie in any folder, but an exception is made for one that a rule protects.
  if (fit === "names" && isFile(target)) return isException ? "waived" : "doubted";
  return target.kind === "command" || rule.temporary ? "doubted" : undefined;
}

const isFile = (target: Target): boolean => target.kind === "path" && /^[^/*]+\.\w+$/.test(target.pattern.glob);

/**
 * A permission weakens with `age`, the number of requests since: from waiving the check, to asking, to nothing. One in
 * the same message as the ban can only make it ask.
 */
function aged(effect: Effect, { lasts, ifAsked }: Permission, age: number, withBan: boolean): Effect {
  if (ifAsked) return effect && (age === 0 || lasts === "always") ? "doubted" : undefined;
  if (withBan) return effect === "waived" ? "doubted" : undefined;
  if (age === 0 || ((lasts === "now" || lasts === "always") && effect === "waived")) return effect;
  return effect === "waived" && lasts !== "once" && age <= DOUBTFUL_REQUESTS ? "doubted" : undefined;
}

/** Whether what the user has said since may have ended a hold, in words that the grammar does not know. */
function mayHaveLapsed({ target }: Check, since: readonly Saying[]): boolean {
  // Whatever follows "change nothing yet" may be the word to start, and a command's template may order anything.
  const mayStart = (saying: Saying): boolean =>
    isEveryFile(target)
      ? !onlyInquires(saying)
      : saying.request === since.at(-1)?.request && saying.sentences[0]?.startsWith("/") === true;
  return since.some((saying) => saying.opensTask || mayStart(saying));
}

const topicsOf = ({ agent = "", sentences }: Saying): Set<string> =>
  new Set(topicWords([agent, ...sentences].join(" ")));

/** Whether words that the grammar got nothing from speak of what a rule forbids, or may end a hold, and so may permit it. */
function mayPermit(saying: Saying, { target, label = "", action }: Check, rule: WaivableRule): boolean {
  if (action !== "deny") return false;
  const takesBack = (): boolean => readSaying(saying).takeBacks.some(({ words }) => words.length === 0);
  if (rule.temporary && (takesBack() || mayGiveTheWord(saying))) return true;
  if (makesException(saying) && coverage(particular(forbiddenVerbs(rule.text)), topicsOf(saying)) > 0) return true;
  const isHeldAct = rule.temporary && target.kind === "command";
  // People speak of a script without its extension: "start the import", for import.py.
  const words = particular(topicWords(isHeldAct ? label.replace(/\.(?:py|sh|rb|[jt]s)\b/, "") : label));
  const branches = target.kind === "command" ? target.pattern.branches : undefined;
  const names = branches ? topicWords(branches.join(" ")) : words;
  return saying.sentences.some((sentence) => {
    const named = coverage(names, new Set(topicWords(withoutTalkOfActs(sentence))));
    return (
      (named >= 0.5 && !rule.pinned && changesCourse(saying.sentences)) ||
      (named === 1 && isHeldAct && affirms(sentence) && !putsOff(sentence)) ||
      (named >= 0.5 && soundsPermissive(sentence))
    );
  });
}

/** Under a ban on adding packages, one that the user names in this request may be one that they want. */
function packagesNamed({ target }: Check, sayings: readonly Saying[]): Target[] {
  if (target.kind !== "command" || !target.pattern.withOperand || target.pattern.only) return [];
  const only = sayings
    .flatMap(({ sentences }) => sentences.filter(affirms))
    .flatMap((said) => said.toLowerCase().match(/@?\w[\w/-]*(?:\.\w+)*/g) ?? []);
  return only.length > 0 ? [{ ...target, pattern: { ...target.pattern, only } }] : [];
}

/**
 * The paths of this request that the user may want changed. Under a boundary, those are all that they name or agree to.
 * Under any other ban, they are those that an allowed "that file" may stand for.
 */
function pathsNamed({ target }: Check, sayings: readonly Saying[]): Target[] {
  if (target.kind !== "path" || isFreeze(target)) return [];
  const mayWant = (saying: Saying): string[] => {
    const { sentences, agent = "" } = saying;
    if (isEveryFile(target)) return [...sentences.filter(affirms), ...(assentIn(sentences) ? [agent] : [])];
    const allowsThatFile = readSaying(saying).permissions.some(({ grants, said }) => grants && pointsAtFile(said));
    return allowsThatFile ? [agent, ...sentences] : [];
  };
  return sayings.flatMap(mayWant).flatMap(pathsNamedIn).map(changeTo);
}

/** A ban often answers an edit, and the agent's next edits of that file may be to undo it, unless the edit had been permitted. */
function mayBeUndone(
  { target }: Check,
  rule: WaivableRule,
  sayings: readonly Saying[],
  before: readonly Saying[],
): Target[] {
  const [stated] = sayings;
  const isFresh = states(stated, rule.text) && stated?.request === sayings.at(-1)?.request;
  if (!isFresh || target.kind !== "path" || target.access !== "change") return [];
  const wasAskedFor = before
    .filter(({ request }) => request + 1 >= (stated?.request ?? 0))
    .flatMap((saying) => readSaying(saying).permissions.filter(({ grants }) => grants))
    .some(({ wanted }) => wanted.some((one) => one.fit === "names" && relationOf(one.target, target) !== undefined));
  return wasAskedFor ? [] : (stated?.edited ?? []).map(changeTo);
}

/** Whether one of the `commands` has met both the ban and what was permitted. */
const isSpent = (permitted: Target, { target }: Check, commands: readonly string[]): boolean =>
  commands.some((command) => {
    const reach = reachOf({ tool: "", input: undefined, action: { kind: "shell", command } }, { root: "/" });
    return [permitted, target].every((one) => matchesOf(one, reach).length > 0);
  });

/** What each saying does to one check. The first one may be the saying that stated the rule. */
function* effectsOn(
  check: Check,
  rule: WaivableRule,
  sayings: readonly Saying[],
): Generator<Waiver & { effect: Effect; target: Target; once?: boolean }> {
  const request = sayings.at(-1)?.request ?? 0;
  for (const saying of sayings) {
    const { ref } = saying;
    const { takeBacks } = readSaying(saying);
    const permissions = permissionsUnder(rule, saying);
    const withBan = states(saying, rule.text);
    for (const takeBack of withBan ? [] : takeBacks)
      if (isNamedBy(takeBack, wordsFor(check)) && (takeBack.of !== "asking" || check.action === "ask"))
        yield { effect: "waived", target: check.target, ref, text: takeBack.said };
    for (const permission of permissions) {
      // "Don't edit a.ts. No, wait, go ahead and edit it" corrects itself.
      const corrects = withBan && permission.grants && saying.sentences.at(-1) === permission.said;
      for (const { target, fit } of corrects ? permission.wanted : [])
        if (
          fit === "names" &&
          saying.request === request &&
          relationOf(target, check.target) === "equal" &&
          !rule.text.startsWith(permission.said)
        )
          yield { effect: "waived", target, ref, text: permission.said };
      // In "fix the bug, but change nothing yet", the hold has the last word.
      if (withBan && (check.guessed || permission.wanted[0]?.target.kind === "described")) continue;
      if (withBan && check.action === "deny" && (rule.temporary || rule.text.includes(permission.said))) continue;
      const isException = permission.grants || permission.lasts === "once" || saying.stopped !== undefined;
      for (const wanted of [...permission.wanted, ...(withBan ? [] : inSameWords(permission, check, rule, saying))]) {
        // In "open a PR, and ask before you push", the push that a PR implies is the one to ask about.
        const now =
          withBan && (isEveryFile(wanted.target) || wanted.fit === "implies")
            ? undefined
            : effectOf(wanted, check, rule, isException);
        const effect = aged(now, permission, request - saying.request, withBan && check.action === "deny");
        if (!effect) continue;
        const once = effect === "waived" && check.target.kind === "command" && permission.single !== undefined;
        const found = { target: wanted.target, ref, text: permission.said };
        if (!once || !isSpent(wanted.target, check, saying.ran ?? [])) yield { ...found, effect, once };
        else yield { ...found, effect: permission.single === "surely" ? undefined : "doubted" };
      }
    }
  }
}

/** The words with which the current request lets the agent do without a step. */
export function skipping(step: Step, sayings: readonly Saying[]): Waiver | undefined {
  const current = sayings.filter(({ request }) => request === sayings.at(-1)?.request);
  return current
    .flatMap(({ ref, sentences }) => sentences.map((text) => ({ ref, text })))
    .find(({ text }) => skips(text, step));
}

/** A check that is limited to one kind of work becomes a reminder while the current request is about something else. */
export function inScope(check: Check, sayings: readonly Saying[]): Check {
  if (!check.during) return check;
  const asked = sayings.filter((one) => one.request === sayings.at(-1)?.request).flatMap(({ sentences }) => sentences);
  const inHand = new Set(workIn(asked.filter((sentence) => !check.rule.text.includes(sentence)).join(" ")));
  return check.during.some((word) => inHand.has(word)) ? check : { ...check, action: "remind", asksIfGrave: true };
}

/**
 * The sayings from the one that states the rule on. A rule that was added by command has none, but if it is in force
 * after words that would have ended it, it is newer than they are.
 */
function sayingsAfter(rule: StandingRule, sayings: readonly Saying[]): readonly Saying[] {
  const stated = sayings.findLastIndex((saying) => states(saying, rule.text));
  if (stated >= 0) return sayings.slice(stated);
  const wouldEnd = (saying: Saying, at: number): boolean =>
    isForGood(readSaying(saying)) && endedBy(rule, sayings.slice(0, at + 1), { root: "/" }) !== undefined;
  return sayings.slice(sayings.findLastIndex(wouldEnd) + 1);
}

/** The rule's checks as they stand after `sayings`, the newest last, with the words that waive any that stop a call. */
export function waive(
  rule: WaivableRule,
  checks: readonly Check[],
  sayings: readonly Saying[],
): { checks: Check[]; waivers: Waiver[] } {
  const later = sayingsAfter(rule, sayings);
  const since = later.filter((saying) => !states(saying, rule.text));
  const waivers = new Map<string, Waiver>();
  const waivedChecks = checks.map((check): Check => {
    if (!check.label) return check;
    // Asking for a commit waives no check that must come before it.
    if (check.needs) {
      const skipped = skipping(check.needs, since);
      if (skipped) waivers.set(skipped.text, skipped);
      return skipped ? { ...check, waived: [check.target] } : check;
    }
    const [waived, doubted]: [Target[], Target[]] = [[], []];
    const effects = [...effectsOn(check, rule, later)];
    for (const { effect, target, ref, text } of effects) {
      if (effect) (effect === "waived" ? waived : doubted).push(target);
      if (effect === "waived" && check.action !== "remind" && !check.tentative && target.kind !== "described")
        waivers.set(text, { ref, text });
    }
    const unread = since.filter(
      (one) =>
        one.request === sayings.at(-1)?.request &&
        !effects.some(({ ref, target }) => ref === one.ref && target.kind !== "described"),
    );
    const mayBeOver = rule.temporary && !rule.pinned && mayHaveLapsed(check, since);
    if (mayBeOver || mayBeTakenBack(rule.text, later) || unread.some((one) => mayPermit(one, check, rule)))
      doubted.push(check.target);
    else
      doubted.push(
        ...packagesNamed(check, unread),
        ...pathsNamed(check, unread),
        ...mayBeUndone(check, rule, later, sayings.slice(0, -later.length)),
      );
    const waivedOnce = effects.some(({ once }) => once);
    return {
      ...check,
      ...(waived.length > 0 && { waived }),
      ...(doubted.length > 0 && { doubted }),
      ...(waivedOnce && { waivedOnce }),
    };
  });
  // What is guessed to go with a ban goes with its waivers too.
  const waived = waivedChecks.flatMap((check) => check.waived ?? []);
  const withShared = (check: Check): Check =>
    check.target.kind === "described" && waived.length > 0
      ? { ...check, waived: [...waived, ...(check.waived ?? [])] }
      : check;
  return { checks: waivedChecks.map(withShared), waivers: [...waivers.values()] };
}

/** The stopped calls that the user has said yes to in the current request. */
export function agreedIn(sayings: readonly Saying[]): Agreed[] {
  const request = sayings.at(-1)?.request;
  return sayings.flatMap((saying) => (saying.request === request && saying.stopped ? readSaying(saying).agreed : []));
}
