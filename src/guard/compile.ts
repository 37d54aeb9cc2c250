import { commandsOf } from "../shell/commands.js";
import { LOOKING } from "./acts.js";
import type { Check, CommandPattern, GuardRule, PathPattern, Target } from "./check.js";
import { type Ban, type Clauses, clausesOf } from "./clauses.js";
import { fits } from "./match.js";
import { type Mentions, mentionsOf } from "./mentions.js";
import { pathPattern } from "./path-pattern.js";
import { itemsOf, listOf, readBan } from "./read-ban.js";
import { commandPattern, readCommand } from "./read-command.js";
import { readPath } from "./read-path.js";
import { commandTarget, isUnderstood } from "./reading.js";
import { type Sentences, type Spans, sentencesOf, unshield, withoutFiller } from "./sentences.js";
import { spell } from "./spelling.js";
import { CONDITION, EVERYDAY, FUNCTION_WORD, PERMITTING, PROGRAMS } from "./wording.js";

/** Below this strength the words may have been meant for one request only, so they remind and never block. */
const BLOCKING_STRENGTH = 0.5;

/** What the rest of a rule says, which may narrow each of its bans. */
interface Context {
  readonly spans: Spans;
  /** The paths that it gives leave to change. */
  readonly paths: readonly string[];
  readonly allowed: readonly CommandPattern[];
  /** What it chooses is no program, as in "use map, not find". */
  readonly choosesCode: boolean;
}

/**
 * The checks that a rule comes to. A check blocks only when every word of its clause was understood and nothing hedges
 * it. Whatever else the rule mentions earns a reminder.
 */
export function compileRule({ id, text, strength = 1 }: GuardRule): Check[] {
  const sentences = sentencesOf(text);
  const clauses = clausesOf(sentences);
  const mentions = mentionsOf(sentences);
  const context = contextOf(sentences, clauses, mentions);
  const found = clauses.bans.flatMap((ban) => checksOf(ban, context));
  if (!found.some(({ label }) => label))
    found.push(...mentioned(mentions).map((target) => ({ action: "remind" as const, target })));
  const checks = new Map<string, Check>();
  for (const check of found) {
    const key = JSON.stringify(check.target);
    const action = strength < BLOCKING_STRENGTH ? "remind" : check.action;
    if (!checks.has(key) || action === "deny") checks.set(key, { ...check, rule: { id, text }, action });
  }
  return [...checks.values()];
}

/** What the checks block, in a few words for the user. Nothing if they only remind. */
export function describeBlocks(checks: readonly Pick<Check, "action" | "label">[]): string | undefined {
  const labels = new Set(checks.flatMap(({ action, label }) => (action === "deny" && label ? [label] : [])));
  return labels.size > 0 ? [...labels].join("; ") : undefined;
}

function contextOf({ sentences, spans }: Sentences, { bans, chosen }: Clauses, mentions: Mentions): Context {
  // In "never commit, run make or push", what reads as a choice is an item of the ban.
  const listed = bans.flatMap(({ phrase }) => itemsOf(phrase, spans).map((item) => ` ${item.text} `));
  const allowed = chosen
    .flatMap((phrase) => phrase.split(/ or | and /))
    .filter((phrase) => !listed.some((item) => item.includes(` ${phrase} `)))
    .flatMap((phrase) => allowedCommand(phrase, spans));
  const isCode = (word: string): boolean => /^[\w.()]+$/.test(word) && !PROGRAMS.has(word.toLowerCase());
  const choosesCode = chosen.length > 0 && chosen.every((phrase) => isCode(unshield(withoutFiller(phrase), spans)));
  const permitting = sentences.flatMap((it) => it.split(/[,;(—–]| -+ /)).filter((it) => PERMITTING.test(it.trim()));
  const paths = mentions.paths.filter((path) => unshield(permitting.join(" "), spans).includes(path));
  return { spans, paths, allowed, choosesCode };
}

function checksOf(ban: Ban, context: Context): Omit<Check, "rule">[] {
  const readings = readBan(ban.phrase, context.spans);
  // In "don't use npm or yarn in the client", the last words narrow the whole list.
  const narrowed =
    readings.some(({ rest }) => rest.split(" ").some((word) => FUNCTION_WORD.test(word))) ||
    CONDITION.test(withoutFiller(ban.phrase.replace(/, (?!.*\b(?:or|and)\b).*/, "")));
  // "Never run bare `git push`" allows some other form, and does not say which.
  const inOneForm = /\b(?:bare|plain) /i.test(ban.phrase) && context.allowed.length === 0;
  return readings.flatMap(({ targets, label, rest, loose }) =>
    targets.map((target) => {
      const exceptions = exceptionsTo(target, ban, context.spans);
      const mayBeCode =
        context.choosesCode && target.kind === "command" && EVERYDAY.test(label?.replaceAll("`", "") ?? "");
      const unsure = ban.hedged || narrowed || inOneForm || loose || rest !== "" || !exceptions || mayBeCode;
      return { action: unsure ? "remind" : "deny", target: sparing(target, exceptions ?? [], context), label };
    }),
  );
}

/** What a ban's "except …" names. Nothing, unless all of it is paths, for a path, or uses of a forbidden program. */
function exceptionsTo(target: Target, { exception }: Ban, spans: Spans): Target[] | undefined {
  if (exception === undefined) return [];
  const readings = listOf(exception).map(({ text }) =>
    target.kind === "path"
      ? readPath(withoutFiller(text), "change", spans)
      : readCommand(withoutFiller(text), spans, false),
  );
  const targets = readings.flatMap((reading) => reading?.targets ?? []);
  const programOf = (one: Target): string | undefined => (one.kind === "command" ? one.pattern.programs[0] : one.kind);
  return readings.every(isUnderstood) && targets.every((one) => programOf(one) === programOf(target))
    ? targets
    : undefined;
}

/** The target without its exceptions, and without what the rule allows elsewhere. */
function sparing(target: Target, exceptions: readonly Target[], { paths, allowed }: Context): Target {
  if (target.kind === "command") {
    const named = exceptions.flatMap((one) => (one.kind === "command" ? [one.pattern] : []));
    const looking = target.pattern.programs.includes("git") ? LOOKING : [];
    const spared = [...named, ...allowed, ...looking].filter((one) => isException(one, target.pattern));
    return { ...target, except: [...target.except, ...spared] };
  }
  if (target.kind === "tool") return target;
  const named = exceptions.flatMap((one) => (one.kind === "path" ? [one.pattern] : []));
  const beneath = paths.map(pathPattern).filter((one) => isBeneath(one, target.pattern));
  return { ...target, except: [...target.except, ...named, ...beneath] };
}

/** In "don't edit src/gen/, the rest of src/ is fine", the path that is allowed lies above, and is no exception. */
function isBeneath(inner: PathPattern, outer: PathPattern): boolean {
  const covers = ({ regex }: PathPattern, { glob }: PathPattern): boolean =>
    new RegExp(regex).test(glob.replace(/^\.\/|\/$/g, ""));
  return !outer.glob.includes(inner.glob) && covers(outer, inner) && !covers(inner, outer);
}

function mentioned({ paths, commands }: Mentions): Target[] {
  return [
    ...paths.map((glob): Target => ({ kind: "path", access: "change", pattern: pathPattern(glob), except: [] })),
    ...commands.flatMap((line) => commandPattern(line) ?? []).map((pattern) => commandTarget(pattern)),
  ];
}

/** In "use `uv run pytest`, not pytest" and "run pytest through uv", the wrapper is what makes a call right. */
function allowedCommand(phrase: string, spans: Spans): CommandPattern[] {
  const said = unshield(withoutFiller(phrase.replace(/ instead$/i, "")), spans);
  const means = / (?:via|through|with) (.+)/i.exec(said)?.[1] ?? "";
  const words = (PROGRAMS.has(means.split(" ")[0] ?? "") ? means : said).replace(/^the /i, "").split(" ");
  const end = words.findIndex((word) => FUNCTION_WORD.test(word));
  const line = words.slice(0, end < 0 ? undefined : end).join(" ");
  const [command] = commandsOf(line);
  const wrapper = command?.wrappers[0]?.program;
  const pattern = commandPattern(wrapper ?? line);
  if (!pattern) return [];
  // People leave the dashes off a flag that they name in passing.
  if (/^[a-z]+(?:-[a-z]+)+$/.test(line) && !PROGRAMS.has(line))
    return [{ programs: [], words: [], flags: [[`--${line}`]] }];
  return [wrapper || !command || pattern.programs.length === 0 ? pattern : { ...pattern, typed: command.program }];
}

/** An allowed command that covers the forbidden one, as `git push` does `git push --force`, is no exception to it. */
function isException({ typed, ...allowed }: CommandPattern, forbidden: CommandPattern): boolean {
  // "Use pip3, not pip" sets one spelling against another.
  if (typed && JSON.stringify(allowed) === JSON.stringify(forbidden)) return true;
  const args = [...forbidden.words, ...forbidden.flags].map(([first = ""]) => first);
  return !fits(allowed, spell({ program: forbidden.programs[0] ?? allowed.programs[0] ?? "", args }));
}
