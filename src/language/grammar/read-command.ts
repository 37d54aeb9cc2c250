// The command, flag or tool that a phrase names.
import { isFlag } from "../../shell/arguments.js";
import { type CommandPattern, command } from "../../shell/command-pattern.js";
import { termsIn } from "../../shell/command-terms.js";
import { commandsOf, type Invocation } from "../../shell/commands.js";
import { spell, startedBy, toolKey } from "../../shell/spelling.js";
import { escapeRegex } from "../../text/escape-regex.js";
import { isOperation } from "./operation-words.js";
import { isSpan, type Spans, unshield } from "./plain-english.js";
import { pathVerb } from "./read-path.js";
import type { Target } from "./target.js";
import { commandTarget, type Referent } from "./target.js";
import { CODE_WORDS, FUNCTION_WORD, PROGRAMS, SUBCOMMAND, WELL_KNOWN_BRANCH } from "./wording.js";

const SCRIPT = /^[\w./~-]+\.(?:sh|bash|py|[cm]?js|ts|rb|ps1)$|^(?:\.\/|bin\/|scripts\/)[\w./-]+$/;
const BRANCH = /^(?:directly |straight )?(?:to|on|onto|into|in|against) (?:the )?(?:origin[ /])?([\w./-]+)( branch)?$/i;
const GIT_VERB = "(push|commit|rebase|merge|reset|clean|stash|checkout)";
/** Git's own name is left out in "push --force" and in "`-n` when committing". */
const FLAGGED_GIT_VERB = new RegExp(`^${GIT_VERB}(?= -)`);
const GIT_VERB_ALONE = new RegExp(`^${GIT_VERB}(?:t?ing|s)?$`, "i");

const programAlone = (program: string): Target => commandTarget({ programs: [program], words: [], flags: [] });

/** The pattern for a command as a rule spells it. Placeholders such as `<file>` match anything. */
export function commandPattern(line: string): CommandPattern | undefined {
  const commands = commandsOf(line.replace(/^\$ |<[\w -]+>|\[[\w .-]+\]|\s(?:\.{3}|…)/g, " "));
  const last = commands.at(-1);
  if (isFlag(line)) {
    // A flag's value may stand anywhere in a command, where a subcommand stands first.
    const { words, ...pattern } = patternOf({ program: "", args: line.split(" ") });
    const value = words[0]?.[0];
    return { ...pattern, words: [], ...(value && { containing: `^${escapeRegex(value)}$` }) };
  }
  if (!last?.program || commands.length > (last.pipedFrom ? 2 : 1)) return undefined;
  if (last.pipedFrom)
    return {
      ...patternOf(last),
      pipedFrom: [last.pipedFrom],
      programs: /^(?:ba)?sh$/.test(last.program) ? ["sh", "bash"] : [last.program],
    };
  const started = startedBy(last);
  return patternOf(started && /\.\w+$|^artisan$/.test(started.program) ? started : last);
}

function patternOf(invocation: Invocation): CommandPattern {
  // Letters are taken apart in `-rf` but not in `-delete`.
  const isWord = (arg: string): boolean => /^-[a-z][\w-]{3,}/i.test(arg) && !/^-[dfxXrRv]+$/.test(arg);
  const { program, words, flags } = spell({ ...invocation, args: invocation.args.filter((arg) => !isWord(arg)) });
  const wanted = [...flags.filter((flag) => /^--|^-.$/.test(flag)), ...invocation.args.filter(isWord)];
  return {
    programs: program ? [program] : [],
    words: words.map(({ text }) => [text]),
    flags: [...new Set(wanted)].map((flag) => [flag]),
  };
}

/** Narrows a git command to the branch or the remote that the rest of its phrase names. */
export function onBranch(referent: Referent, spans: Spans): Referent {
  const rest = unshield(referent.rest, spans);
  const remote = /^to (?:the )?(?!the |any |an? )([\w-]+) remote$/i.exec(rest)?.[1];
  const [, name = remote, noun] = BRANCH.exec(rest) ?? [];
  if (!name || FUNCTION_WORD.test(name)) return referent;
  if (/^(?:remote|github|gitlab)$/i.test(name) && !noun) return { ...referent, rest: "" };
  const isRemote = (name === remote || /^(?:origin|upstream)$/.test(name)) && !noun && /push/.test(referent.label);
  if (
    !isRemote &&
    !WELL_KNOWN_BRANCH.test(name) &&
    !noun &&
    !/origin[ /]/.test(referent.rest) &&
    !referent.rest.includes("⟦")
  )
    return referent;
  const targets = referent.targets.flatMap((target) =>
    target.kind === "command" && target.pattern.programs[0] === "git"
      ? [commandTarget({ ...target.pattern, ...(isRemote ? { remote: name } : { branches: [name] }) })]
      : [],
  );
  return { targets, label: `${referent.label} ${isRemote ? "to" : "on"} ${name}`, rest: "" };
}

/** Narrows the opening of a pull request to the base that is named. One against the default branch need not name its base. */
export function onBase(referent: Referent, spans: Spans): Referent {
  const [, name = "", noun] = BRANCH.exec(unshield(referent.rest, spans)) ?? [];
  if (!(noun || WELL_KNOWN_BRANCH.test(name)) || FUNCTION_WORD.test(name) || /^(?:main|master|trunk)$/i.test(name))
    return referent;
  const pattern = { ...command("gh", "pr create", "--base|-B"), containing: `^${escapeRegex(name)}$` };
  return { targets: [commandTarget(pattern)], label: `${referent.label} against ${name}`, rest: "" };
}

/** Where a command that is written among other words ends. */
function splitLine(words: readonly string[], spans: Spans): [line: string, rest: string] {
  const quoted = isSpan(words[0] ?? "");
  const ends = (word: string, at: number): boolean =>
    FUNCTION_WORD.test(word) || /[^\x20-\x7e⟦⟧]/.test(word) || (at > 0 && quoted && !isFlag(unshield(word, spans)));
  const end = words.some(ends) ? words.findIndex(ends) : words.length;
  const rest = words.slice(end).join(" ");
  return [unshield(words.slice(0, end).join(" "), spans), rest.replace(/^(?:on )?(?:anything|things|stuff)$/i, "")];
}

/** "`--force` with npm install" is `npm install --force`. */
function withOwner([line, rest]: [string, string], spans: Spans): [line: string, rest: string] {
  const said = isFlag(line) ? /^(?:with|on|to|in|for|when(?: you)?(?: running)?) (.+)/i.exec(rest)?.[1] : undefined;
  const owner = unshield(said ?? "", spans).replace(GIT_VERB_ALONE, "git $1");
  const words = owner.split(" ");
  const isCommand = PROGRAMS.has(words[0] ?? "") && !words.some((word) => FUNCTION_WORD.test(word));
  return isCommand ? [`${owner} ${line}`, ""] : [line, rest];
}

/** A name that is called a tool, or is spelled as tools are: `issue_refund`, `WebFetch`. */
function readTool(said: string, phrase: string, rest: string, ordered: boolean): Referent | undefined {
  const [, name, noun] = /^([\w.-]+)(?: (tool|function))?$/i.exec(said) ?? [];
  if (!name || isFlag(name) || SCRIPT.test(name)) return undefined;
  if (!noun && !/\btool /i.test(phrase) && !/[a-z]_[a-z_]|[a-z][A-Z]/.test(name)) return undefined;
  return {
    targets: [{ kind: "tool", name: toolKey(name) }, ...(noun ? [] : [programAlone(name)])],
    label: `calling ${name}`,
    tentative: !ordered && !/\btool\b/i.test(phrase),
    rest: rest.replace(/^(?:tool|function)\b ?/i, ""),
  };
}

/** Reads a command, a flag or a tool. `ordered` says that the verb was "run", which leaves no doubt that it is one. */
export function readCommand(phrase: string, spans: Spans, ordered: boolean): Referent | undefined {
  const text = phrase
    .replace(/^(?:(?:the|a|an|any|plain|bare|raw|command|script|flag|option|tool)\s+)+/i, "")
    .replace(/ (?:with|using) (?:the )?(?=-|⟦)/i, " ")
    .replace(/ (?:flag|option|(?<=(?:⟧| -[\w-]+|^-[\w-]+) )switch|command|script|cli|binary|target)s?\b/gi, "");
  const words = text.split(" ");
  const [written, rest] = withOwner(splitLine(words, spans), spans);
  const tool = readTool(unshield(text, spans), phrase, rest, ordered) ?? readTool(written, phrase, rest, ordered);
  if (tool) return tool;

  const line = written
    .replace(/^\S+/, (word) => (PROGRAMS.has(word.toLowerCase()) ? word.toLowerCase() : word))
    .replace(/(?<=^\S+ )(install|upgrade|update|deploy|build|delete|prune)s$/, "$1")
    .replace(FLAGGED_GIT_VERB, "git $1");
  const [program = "", second] = line.split(" ");
  if (!/^[\w./~-][\w./~:@+-]*$/.test(program) || (!ordered && CODE_WORDS.has(program))) return undefined;
  const pattern = commandPattern(line);
  if (!pattern) return undefined;
  const quoted = isSpan(words[0] ?? "");
  // In "don't use docker images" the second word is no subcommand.
  const readsAsCommand =
    ordered ||
    quoted ||
    !second ||
    program === "git" ||
    SUBCOMMAND.test(second) ||
    / (?:rm|delete|get|mod \w+|up|down)$/.test(line) ||
    / -/.test(line);
  const sure =
    (PROGRAMS.has(program) && readsAsCommand) ||
    isFlag(program) ||
    // No English word is spelled like `dvc` or `nixos-rebuild` and followed by one bare verb.
    (ordered && text === phrase && /^(?:[^aeiouy\W]+|[a-z]+-[a-z-]+) [a-z]+(?<!s|ing)$/.test(line) && rest === "") ||
    // No English sentence goes on with these.
    (/^[a-z][\w-]* (?:[a-z]+ )?(?:rm|mv|rmi|--[a-z][\w-]+)$/.test(line) && !isOperation(program) && !pathVerb(line)) ||
    (ordered && /^\S+ [a-z]+ [a-z]+$/.test(line) && SUBCOMMAND.test(line.split(" ")[2] ?? "") && text === phrase) ||
    (ordered && (SCRIPT.test(program) || quoted || SUBCOMMAND.test(second ?? "") || / --?[a-z]/i.test(line))) ||
    (spans.code?.has(line) === true && /^[a-z][\w-]* -{0,2}[a-z]/.test(line));
  // "Don't use `sudo pip`" forbids the pair, and `pip` alone is wider.
  const loose = /^(?:sudo|ssh|docker (?:exec|run)) ./.test(line) && pattern.programs[0] !== program;
  const targets = [loose ? programAlone(program) : commandTarget(pattern)];
  // "Migrate --fake" leaves out the program whose subcommand it is.
  if (ordered && SUBCOMMAND.test(program) && /^\w+(?: --[\w-]+)*$/.test(line) && rest === "")
    targets.push(commandTarget({ ...pattern, programs: [], words: [[program]] }));
  // So may "audit fix".
  if (!PROGRAMS.has(program) && !quoted && /^[a-z]+ [a-z]+$/.test(line) && (sure || ordered) && rest === "")
    targets.push(
      commandTarget({ ...command(""), does: termsIn(second ?? ""), names: [termsIn(program)], doubt: "what" }),
    );
  if (line === program && !PROGRAMS.has(program) && !isFlag(program))
    targets.push({ kind: "tool", name: toolKey(program), guessed: !quoted });
  const [, safe] = /^without (?:the )?(--[\w-]+)$/.exec(unshield(rest, spans)) ?? [];
  if (safe)
    return {
      targets: [commandTarget(pattern, [command("", "", safe)])],
      label: `\`${line}\` without ${safe}`,
      tentative: !sure,
      rest: "",
    };
  const referent = { targets, label: `\`${line}\``, tentative: !sure, rest, loose };
  return program === "git" ? onBranch(referent, spans) : referent;
}
