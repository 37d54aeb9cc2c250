// A request may take up a ban in the ban's own words, and leave the rest to the talk before: "amend it" under "don't amend
// commits", or "install httpx" under "don't pip install anything". Neither need be in words that the grammar knows.
import type { Permission } from "../language/grammar/permissions.js";
import { pathsNamedIn } from "../language/grammar/pronouns.js";
import { operandsIn, type Wanted } from "../language/grammar/read-request.js";
import { particular } from "../language/grammar/rule-terms.js";
import { commandTarget, isEveryFile, type Target } from "../language/grammar/target.js";
import { looseCoverage, topicWords } from "../language/words.js";
import { command } from "../shell/command-pattern.js";
import { pathPattern } from "../shell/path-pattern.js";
import { escapeRegex } from "../text/escape-regex.js";
import { relationOf } from "./compare-targets.js";
import type { Saying } from "./saying.js";

interface Banned {
  readonly target: Target;
  readonly label?: string | undefined;
  readonly said?: readonly string[] | undefined;
}

/** Words that a request may add without asking for anything narrower. */
const ADDS_NOTHING = new Set(
  topicWords("time ahead need want like help today run whatever anyway quick single real full whole whenever remote"),
);
/** These ask for a trial of the act, which is less than the act. */
const TRIAL = new Set(topicWords("staging preview qa sandbox dry local locally test"));
/** The words that labels have of their own. */
const LABEL = /^(?:calls that may be|commands for|calling|changing|reading)\b/;

const RUNS = /^(?:run|execut|launch|kick)$/;

const isGit = (target: Target): boolean => target.kind === "command" && target.pattern.programs[0] === "git";
const has = (words: readonly string[], word: string): boolean => looseCoverage([word], words) === 1;

/** The commands that have one of `names` as a word, or at the end of a path. */
function naming(banned: Target, names: readonly string[]): Target[] {
  if (names.length === 0 || (banned.kind !== "command" && banned.kind !== "described")) return [];
  const containing = `(?:^|[\\s/:])(?:${names.join("|")})(?![\\w-])`;
  // Permission for any command is none to force a git command, so that one keeps its flags.
  return [
    commandTarget({ ...(banned.kind === "command" && isGit(banned) ? banned.pattern : command("")), containing }),
  ];
}

/** "Commit it" asks for no amend: where a flag is what makes the ban, the request has to name it. */
function namesFlag(banned: Target, words: readonly string[]): boolean {
  const flags = banned.kind === "command" ? banned.pattern.flags.flat() : [];
  return flags.length === 0 || topicWords(flags.join(" ")).some((flag) => has(words, flag));
}

/** "Delete it" is about the one that was just named, where the ban is on all of a kind. */
function pointedAt(banned: Target, talk: string, rule: string): Target[] {
  if (banned.kind === "path") {
    const files = pathsNamedIn(talk).filter((path) => !rule.includes(path));
    return files.map((path) => ({ ...banned, pattern: pathPattern(path) }));
  }
  if (banned.kind === "command" && banned.pattern.words.at(-1)?.some((word) => /^(?:install|add|get)$/.test(word)))
    return [
      { ...banned, pattern: { ...banned.pattern, only: talk.toLowerCase().match(/@?\w[\w/-]*(?:\.\w+)*/g) ?? [] } },
    ];
  const names = [
    ...operandsIn(talk),
    ...(banned.kind === "command" && banned.pattern.programs[0] === "gh" ? (talk.match(/\b\d{2,}\b/g) ?? []) : []),
  ].filter((name) => !rule.toLowerCase().includes(name));
  return naming(banned, names.map(escapeRegex));
}

/** What a permission asks for of a ban whose verb it has. */
export function inSameWords(
  { wanted, words, verb = "", grants, lasts, said, points }: Permission,
  { target, label = "", said: banWords = [] }: Banned,
  rule: { readonly text: string; readonly temporary?: boolean | undefined },
  { agent = "", sentences }: Saying,
): Wanted[] {
  const object = words.filter((word) => word !== verb);
  const banned = [...topicWords(label.replace(LABEL, "")), ...banWords];
  const own = particular(banned);
  const namesAll = own.length > 0 && own.every((word) => has(object, word));
  const runsIt = RUNS.test(verb) && (namesAll || RUNS.test(banWords[0] ?? ""));
  // The grammar knows what git's verbs can mean, and a doubt of its own stands.
  const isJudged = wanted.some(
    (one) =>
      (isGit(target) || (one.fit === "hints" && !grants)) &&
      one.target.kind === "command" &&
      relationOf(one.target, target),
  );
  if (verb === "" || isJudged || isEveryFile(target) || !(has(banned, verb) || runsIt) || !namesFlag(target, words))
    return [];
  const fit = grants || lasts === "once" || rule.temporary || own.some((word) => has(words, word)) ? "names" : "hints";
  const asParts = (parts: readonly Target[]): Wanted[] => parts.map((part) => ({ target: part, fit, part: true }));
  const known = [...topicWords(rule.text), ...banned];
  const narrowing = object.filter((word) => !has(known, word) && !ADDS_NOTHING.has(word));
  // A name that is spelled as no English word tells more than the words beside it.
  const names = operandsIn(`${said} ${agent}`).filter((name) =>
    topicWords(name).some((word) => narrowing.includes(word)),
  );
  // A hold's "it" is what was held, and the words beside it say how or why.
  const isHeld = rule.temporary && points && names.length === 0 && !narrowing.some((word) => TRIAL.has(word));
  if (narrowing.length > 0 && !isHeld) {
    return asParts(
      naming(
        target,
        names.length > 0 ? names.map(escapeRegex) : narrowing.map((stem) => `${escapeRegex(stem)}\\w{0,3}`),
      ),
    );
  }
  const talk = [agent, ...sentences].join(" ");
  // A hold's verb with another thing before it, as in "I have a patch" and "apply it", may be about that.
  if (
    rule.temporary &&
    agent !== "" &&
    points &&
    own.length > 1 &&
    !own.some((word) => word !== verb && has(topicWords(talk), word)) &&
    !grants
  )
    return [{ target, fit: "hints" }];
  if (!(rule.temporary || own.some((word) => has(topicWords(talk), word)))) return [];
  const parts = rule.temporary || !points ? [] : pointedAt(target, talk, rule.text);
  return parts.length === 0 ? [{ target, fit }] : [...asParts(parts), { target, fit: "hints" }];
}
