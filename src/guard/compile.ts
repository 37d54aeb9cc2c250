import { isFlag } from "../shell/arguments.js";
import { commandsOf } from "../shell/commands.js";
import { LOOKING } from "./acts.js";
import type { Check, CommandPattern, GuardRule, Target } from "./check.js";
import { type Ban, type Clauses, clausesOf, withoutFiller } from "./clauses.js";
import { fits } from "./match.js";
import { mentionsOf } from "./mentions.js";
import { pathPattern } from "./path-pattern.js";
import { forPurpose } from "./purposes.js";
import { spell } from "./spelling.js";
import { commandPattern, isPath, pathVerb, type Reading, readPath, readPhrase, unshield } from "./targets.js";
import { CONDITION, FUNCTION_WORD, PROGRAMS, RUN_VERB, USE_VERB } from "./wording.js";

/** Below this strength the words may have been meant for one request only, so they remind and never block. */
const BLOCKING_STRENGTH = 0.5;

/**
 * The checks that a rule comes to. A check blocks only when every word of its clause was understood and nothing hedges
 * it. Whatever else the rule mentions earns a reminder.
 */
export function compileRule({ id, text, strength = 1 }: GuardRule): Check[] {
  const rule = { id, text };
  const clauses = clausesOf(text);
  const { bans, chosen, spans } = clauses;
  const allowed = chosen
    .flatMap((phrase) => phrase.split(/ or /))
    .filter((phrase) => !bans.some((ban) => `${ban.phrase} `.includes(` ${phrase} `)))
    .flatMap((phrase) => allowedCommand(phrase, spans));
  const checks = new Map<string, Check>();
  const add = (check: Check): void => {
    const key = JSON.stringify(check.target);
    if (!checks.has(key) || check.action === "deny") checks.set(key, check);
  };

  for (const ban of bans) {
    const readings = readBan(ban, spans);
    const spared =
      ban.exception === undefined
        ? []
        : listOf(ban.exception).map(({ text }) => readPath(withoutFiller(text), "change", spans));
    const unclearException = spared.some((one) => !one?.label || one.rest !== "");
    // In "don't use npm or yarn in the client", the last words narrow the whole list.
    const narrowed =
      readings.some(({ rest }) => rest.split(" ").some((word) => FUNCTION_WORD.test(word))) ||
      CONDITION.test(withoutFiller(ban.phrase.replace(/, (?!.*\b(?:or|and)\b).*/, "")));
    const doubtful = ban.hedged || narrowed || unclearException || strength < BLOCKING_STRENGTH;
    const sparedPaths = spared
      .flatMap((one) => one?.targets ?? [])
      .flatMap((one) => (one.kind === "path" ? [one.pattern] : []));
    for (const { targets, label, rest, loose } of readings) {
      for (const target of targets) {
        const unsure = doubtful || loose || rest !== "" || (spared.length > 0 && target.kind !== "path");
        const narrow: Target =
          target.kind === "command"
            ? {
                ...target,
                except: [...allowed, ...(target.pattern.programs.includes("git") ? LOOKING : [])].filter((one) =>
                  isException(one, target.pattern),
                ),
              }
            : target.kind === "path"
              ? { ...target, except: [...target.except, ...sparedPaths] }
              : target;
        add({ rule, action: unsure ? "remind" : "deny", target: narrow, label });
      }
    }
  }
  if (![...checks.values()].some(({ label }) => label))
    for (const target of mentioned(clauses)) add({ rule, action: "remind", target });
  return [...checks.values()];
}

/** What the checks block, in a few words for the user. Nothing if they only remind. */
export function describeBlocks(checks: readonly Pick<Check, "action" | "label">[]): string | undefined {
  const labels = new Set(checks.flatMap(({ action, label }) => (action === "deny" && label ? [label] : [])));
  return labels.size > 0 ? [...labels].join("; ") : undefined;
}

function mentioned(clauses: Clauses): Target[] {
  const { paths, commands } = mentionsOf(clauses);
  return [
    ...paths.map((glob): Target => ({ kind: "path", access: "change", pattern: pathPattern(glob), except: [] })),
    ...commands.flatMap((line): Target[] => {
      const pattern = commandPattern(line);
      return pattern ? [{ kind: "command", pattern, except: [] }] : [];
    }),
  ];
}

/** In "use `uv run pytest`, not pytest" the wrapper is what makes a call right. */
function allowedCommand(phrase: string, spans: readonly string[]): CommandPattern[] {
  const words = unshield(withoutFiller(phrase.replace(/ instead$/i, "")), spans)
    .replace(/^the /i, "")
    .split(" ");
  const end = words.findIndex((word) => FUNCTION_WORD.test(word));
  const line = words.slice(0, end < 0 ? undefined : end).join(" ");
  const [command] = commandsOf(line);
  const wrapper = command?.wrappers[0]?.program;
  const pattern = commandPattern(wrapper ?? line);
  return pattern
    ? [{ ...pattern, ...(!wrapper && command && pattern.programs.length > 0 && { typed: command.program }) }]
    : [];
}

/** An allowed command that covers the forbidden one, as `git push` does `git push --force`, is no exception to it. */
function isException({ typed, ...allowed }: CommandPattern, forbidden: CommandPattern): boolean {
  // "Use pip3, not pip" sets one spelling against another.
  if (typed && JSON.stringify(allowed) === JSON.stringify(forbidden)) return true;
  const args = [...forbidden.words, ...forbidden.flags].map(([first = ""]) => first);
  return !fits(allowed, spell({ program: forbidden.programs[0] ?? allowed.programs[0] ?? "", args }));
}

interface Item {
  readonly text: string;
  /** What came before it. */
  readonly joint: "," | "and" | "or";
}

function listOf(phrase: string): Item[] {
  const parts = phrase.split(/(,? (?:and\/or|and|or|nor|&) |, ?|(?<! -\w+) \/ )/i);
  return parts.flatMap((text, at) => {
    const joint = /or|\//i.test(parts[at - 1] ?? "or") ? "or" : /and|&/i.test(parts[at - 1] ?? "") ? "and" : ",";
    return at % 2 === 0 ? [{ text: text.trim(), joint }] : [];
  });
}

/** Reads each item of "edit or delete a/, b/ or c/", up to the comma that starts another thought. */
function readBan(ban: Ban, spans: readonly string[]): Reading[] {
  const phrase = ban.phrase.replace(/^install\w* (?:\w+ )?(?:with|using|via) (\S+)/i, "use $1 to install");
  const purpose = / (?:to|for) (install|edit|read|test)/i.exec(phrase)?.[1]?.toLowerCase();
  const byHand = /\b(?:by hand|manually|directly|hand[- ]edit)/i.test(phrase);
  const items = listOf(
    phrase
      .replace(
        /\b(?:this|that|it|these)(?: changes)?(?= (?:just )?(?:yet|for now|until))|(?<=^push )(?:it|this)\b/gi,
        "",
      )
      .replace(/(?<=^|\s)([a-z]+)\/([a-z]+)(?=\s|$)/g, (both, a, b) =>
        isAlternative(a) && isAlternative(b) ? `${a} or ${b}` : both,
      )
      .replace(/(?<= (?:to|on) .{1,60} (?:or|and) \S+) branches\b/i, "")
      .replace(/ +/g, " "),
  );
  const readings: Reading[] = [];
  let verbs: string[] = [];
  let previous = "";
  for (const [at, item] of items.entries()) {
    const text = withoutFiller(item.text);
    if (text === "") continue;
    const listGoesOn = items.slice(at + 1).some(({ joint }) => joint !== ",");
    const verb = verbOf(text);
    const isBareName = !text.includes(" ") && (text.startsWith("⟦") || isPath(text) || PROGRAMS.has(text));
    const startsAnew =
      verb !== undefined &&
      verb !== text &&
      previous !== verbs.at(-1) &&
      (USE_VERB.test(text) ||
        verbOf(previous) === verb ||
        (pathVerb(text)?.access ?? "none") === pathVerb(previous)?.access);
    if (
      at > 0 &&
      item.joint === "," &&
      (startsAnew ||
        !(listGoesOn || isBareName) ||
        /^(?:just|only|i|we|you|it|they|\w+ (?:with|using|via))\b/i.test(item.text))
    )
      break;

    let phrases = [text];
    if (verb !== undefined) {
      const sharing = previous === verbs.at(-1) && !RUN_VERB.test(text) && !USE_VERB.test(text);
      verbs = sharing ? [...verbs, verb] : [verb];
      // "Commit or push to main": the bare verbs before this one share its object.
      if (sharing) readings.length -= verbs.slice(0, -1).filter((one) => readPhrase(one, spans)).length;
      phrases = verbs.map((one) => one + text.slice(verb.length));
    } else if (at > 0) {
      const alone = readPhrase(text, spans);
      const inPlace = previous.replace(/\S+$/, text);
      const endsCommand =
        /^[\w-]+$/.test(text) &&
        !PROGRAMS.has(text) &&
        previous.split(" ").length > (verbOf(previous) ? 2 : 1) &&
        !pathVerb(previous.replace(/^(?:push|commit)\w*/, ""));
      if (endsCommand && (!alone?.label || isFlag(text) || /\bgit /.test(previous)))
        phrases = verbs.length > 1 ? verbs.map((one) => inPlace.replace(/^\S+/, one)) : [inPlace];
      else if (verbs.length > 0 && (!alone?.label || alone.targets[0]?.kind === "path"))
        phrases = verbs.map((one) => `${one} ${text}`);
    }
    // After "and", a new verb with an object may be an order: "don't push and run the tests".
    const mayOrder = item.joint === "and" && verb !== undefined && verb !== text && verbs.length === 1;
    for (const one of phrases) {
      const reading = readPhrase(one, spans);
      if (reading) readings.push(mayOrder ? { ...reading, loose: true } : byHand ? asEdit(reading) : reading);
    }
    previous = verb === undefined ? (phrases.at(-1) ?? text) : text;
  }
  return purpose ? readings.map((reading) => forPurpose(reading, purpose)) : readings;
}

const isAlternative = (word: string): boolean => (PROGRAMS.has(word) && word !== "go") || verbOf(word) === word;

function verbOf(phrase: string): string | undefined {
  const onPath = pathVerb(phrase);
  if (onPath) return phrase.slice(0, phrase.length - onPath.object.length).trim();
  return (RUN_VERB.exec(phrase) ?? USE_VERB.exec(phrase))?.[0].trim();
}

/** A file that must not be edited by hand is one that a tool makes, and deleting it is how one starts afresh. */
function asEdit(reading: Reading): Reading {
  const targets = reading.targets.map(
    (target): Target => (target.kind === "path" && target.access === "change" ? { ...target, access: "edit" } : target),
  );
  return { ...reading, targets, label: reading.label?.replace(/^changing/, "editing") };
}
