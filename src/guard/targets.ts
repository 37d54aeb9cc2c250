import { isFlag } from "../shell/arguments.js";
import { commandsOf, type Invocation } from "../shell/commands.js";
import { ACTS } from "./acts.js";
import type { Access, CommandPattern, Target } from "./check.js";
import { pathPattern } from "./path-pattern.js";
import { spell, startedBy, toolKey } from "./spelling.js";
import {
  BEFORE_PATH,
  CODE_WORDS,
  EVERYDAY,
  FUNCTION_WORD,
  PATH_VERBS,
  PROGRAMS,
  RUN_VERB,
  SUBCOMMAND,
  USE_VERB,
} from "./wording.js";

/** What one phrase of a rule names. */
export interface Reading {
  readonly targets: readonly Target[];
  readonly label?: string | undefined;
  /** Words that were not understood. They may narrow the rule, so it cannot block. */
  readonly rest: string;
  /** The targets may be wider than what was meant. */
  readonly loose?: boolean | undefined;
}

type Spans = readonly string[];

const isSpan = (word: string): boolean => /^⟦\d+⟧$/.test(word);
export const unshield = (text: string, spans: Spans): string => text.replace(/⟦(\d+)⟧/g, (_, at) => spans[at] ?? "");

const SCRIPT = /^[\w./~-]+\.(?:sh|bash|py|[cm]?js|ts|rb|ps1)$|^(?:\.\/|bin\/|scripts\/)[\w./-]+$/;
const FILE =
  /^[^\s()]*\.(?:[cm]?[jt]sx?|jsonc?|jsonl|ya?ml|toml|lockb?|mdx?|rst|txt|py|pyi|ipynb|go|mod|sum|rs|rb|java|kt|swift|cs|c|h|cc|cpp|hpp|php|sh|sql|prisma|proto|graphql|html|s?css|vue|svelte|xml|gradle|ini|cfg|conf|env|tf|tfvars|tfstate|csv|db|sqlite3?|pem|key|snap|svg|png|properties|plist|nix)$/i;
const NAMED_FILE = /^(?:Makefile|Dockerfile|Jenkinsfile|Gemfile|Procfile|LICENSE|CODEOWNERS|node_modules)$/;

export const isPath = (word: string): boolean =>
  !/\s|:\/\/|^(?:and\/or|n\/a|i\/o|ci\/cd|(?:node|next|vue|three)\.js)$/i.test(word) &&
  (/\/|^\.[\w-]|\*/.test(word) || FILE.test(word) || NAMED_FILE.test(word)) &&
  /\w/.test(word) &&
  (word.match(/\*+/g) ?? []).length <= 4;

/** Kinds of file that people name in words. Adding a test or a migration is seldom what was forbidden, so those are loose. */
const FILE_KINDS: readonly { phrase: RegExp; globs: string[]; except?: string[]; loose?: boolean }[] = [
  { phrase: /^lock ?files?\b/i, globs: ["*.lock", "package-lock.json", "pnpm-lock.yaml", "bun.lockb"] },
  { phrase: /^(?:\.?env|dotenv) files\b/i, globs: [".env", ".env.*"], except: ["*.{example,sample,template}"] },
  { phrase: /^readme(?![\w.])/i, globs: ["README*"] },
  { phrase: /^changelog(?![\w.])/i, globs: ["CHANGELOG*"] },
  {
    phrase: /^(?:ci|github(?: actions?)?) (?:workflows?|config(?:uration)?)\b/i,
    globs: [".github/workflows/", ".gitlab-ci.yml"],
  },
  { phrase: /^test files\b/i, globs: ["*.{test,spec}.*", "*_test.*", "test_*.py"] },
  {
    phrase: /^(?:existing )?tests(?![\w/]| (?:folder|dir))/i,
    globs: ["*.{test,spec}.*", "*_test.*", "test_*.py"],
    loose: true,
  },
];

const ACCESS_LABELS: Readonly<Record<Access, string>> = {
  change: "changing",
  edit: "editing",
  create: "creating",
  remove: "deleting",
  read: "reading",
  any: "reading or changing",
  stage: "committing",
};

/** Reads "anything under vendor/", "the docs folder", "*.lock files" and the like. */
export function readPath(phrase: string, access: Access, spans: Spans): Reading | undefined {
  const lead = BEFORE_PATH.exec(phrase)?.[0] ?? "";
  const text = phrase
    .slice(lead.length)
    .replace(/^(?:ending|that end) (?:in|with) (\S+)/i, (_, end) => `*${unshield(end, spans).replace(/^\*/, "")}`);
  const reading = (
    globs: string[],
    rest: string,
    { loose = false, sure = true, except = [] as string[] } = {},
  ): Reading => ({
    targets: globs.map((glob) => ({
      kind: "path",
      access,
      pattern: pathPattern(glob),
      except: except.map(pathPattern),
    })),
    label: sure ? `${ACCESS_LABELS[access]} ${globs.join(", ")}` : undefined,
    rest: rest.trim(),
    loose,
  });
  for (const { phrase, globs, except, loose } of FILE_KINDS) {
    const found = phrase.exec(unshield(text, spans));
    if (found) return reading(globs, found.input.slice(found[0].length), { loose, except });
  }

  const [first = "", ...others] = text.split(" ");
  const name = unshield(first, spans).replace(/^@(?=.)/, "");
  const noun = /^(?:folders?|director(?:y|ies)|dirs?|files?|tree|package|module)\b/i.exec(others.join(" "))?.[0] ?? "";
  const rest = others.slice(noun ? 1 : 0).join(" ");
  const within = /^(?:in|under|inside) (?:the )?(\S+)(?: (?:folder|directory|dir))?$/i.exec(rest);
  const parent = unshield(within?.[1] ?? "", spans);
  if (isPath(name)) {
    const glob = /^files$/i.test(noun) && name.startsWith(".") && !name.includes("/") ? `*${name}` : name;
    return isPath(parent) && !FILE.test(parent)
      ? reading([`${parent.replace(/\/$/, "")}/**/${glob}`], "")
      : reading([glob], rest);
  }
  if (/^(?:ya?ml|json|sql|css|html|markdown|proto)$/i.test(name) && /^files$/i.test(noun))
    return reading([`*.${name.toLowerCase().replace("markdown", "md").replace(/ya?ml/, "{yml,yaml}")}`], rest);
  if (!/^[\w.-]+$/.test(name) || FUNCTION_WORD.test(name)) {
    // "The version in package.json" is part of a file.
    return undefined;
  }
  if (/^(?:fold|dir|tree)/i.test(noun) || /\b(?:folder|directory|dir|under) (?:the )?$/i.test(lead))
    return reading([`${name}/`], rest);
  const known = /^(?:vendor|third_party|dist)$/.test(name);
  const likely = known || isSpan(first) || /\b(?:anything|files?) (?:in|inside) $/i.test(lead);
  return rest === "" ? reading([name], "", { loose: !likely, sure: known }) : undefined;
}

/** The pattern for a command as a rule spells it. Placeholders such as `<file>` match anything. */
export function commandPattern(line: string): CommandPattern | undefined {
  const commands = commandsOf(line.replace(/^\$ |<[\w -]+>|\[[\w .-]+\]|\s(?:\.{3}|…)/g, " "));
  const last = commands.at(-1);
  if (isFlag(line)) return patternOf({ program: "", args: line.split(" ") });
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

const commandTarget = (pattern: CommandPattern): Target => ({ kind: "command", pattern, except: [] });
const BRANCH = /^(?:directly |straight )?(?:to|on|onto|into|in|against) (?:the )?(?:origin[ /])?([\w./-]+)( branch)?$/i;
const WELL_KNOWN_BRANCH = /^(?:main|master|trunk|develop|dev|development|staging|production|prod|release|stable)$|\//;

/** Narrows a git command to the branch or the remote that the rest of its phrase names. */
function onBranch(reading: Reading, spans: Spans): Reading {
  const [, name, noun] = BRANCH.exec(unshield(reading.rest, spans)) ?? [];
  if (!name || FUNCTION_WORD.test(name)) return reading;
  if (/^(?:remote|github|gitlab)$/i.test(name) && !noun) return { ...reading, rest: "" };
  const isRemote = /^(?:origin|upstream)$/.test(name) && !noun && /push/.test(reading.label ?? "");
  if (!isRemote && !WELL_KNOWN_BRANCH.test(name) && !noun && !reading.rest.includes("⟦")) return reading;
  const targets = reading.targets.flatMap((target) =>
    target.kind === "command" && target.pattern.programs[0] === "git"
      ? [commandTarget({ ...target.pattern, ...(isRemote ? { remote: name } : { branches: [name] }) })]
      : [],
  );
  return { targets, label: `${reading.label} ${isRemote ? "to" : "on"} ${name}`, rest: "" };
}

const GIT_VERBS = /^(push|commit|rebase|merge|reset|clean|stash|checkout)(?:t?ing|s)?$/i;

/** Reads a command, a flag or a tool. `ordered` says that the verb was "run", which leaves no doubt that it is one. */
export function readCommand(phrase: string, spans: Spans, ordered: boolean): Reading | undefined {
  const text = phrase
    .replace(/^(?:(?:the|a|an|any|plain|bare|raw|command|script|flag|option|tool)\s+)+/i, "")
    .replace(/ (?:with|using) (?:the )?(?=-|⟦)/i, " ")
    .replace(/ (?:flag|option|switch|command|script|cli|target)s?\b/gi, "");
  const words = text.split(" ");
  const end = words.findIndex(
    (word, at) =>
      FUNCTION_WORD.test(word) ||
      /[^\x20-\x7e⟦⟧]/.test(word) ||
      (at > 0 && isSpan(words[0] ?? "") && !isFlag(unshield(word, spans))),
  );
  let line = unshield(words.slice(0, end < 0 ? undefined : end).join(" "), spans);
  let rest =
    end < 0
      ? ""
      : words
          .slice(end)
          .join(" ")
          .replace(/^(?:on )?anything$/i, "");

  const tool =
    /^([\w.-]+)(?: (tool|function))?$/i.exec(unshield(text, spans)) ?? /^([\w.-]+)(?: (tool|function))?$/i.exec(line);
  const name = tool?.[1] ?? "";
  if (
    tool &&
    !isFlag(name) &&
    !SCRIPT.test(name) &&
    (tool[2] || /\btool /i.test(phrase) || /[a-z]_[a-z_]|[a-z][A-Z]/.test(name))
  ) {
    const targets: Target[] = [
      { kind: "tool", name: toolKey(name) },
      commandTarget({ programs: [name], words: [], flags: [] }),
    ];
    const sure = /\btool\b/i.test(phrase) || ordered;
    return {
      targets: tool[2] ? targets.slice(0, 1) : targets,
      label: sure ? `calling ${name}` : undefined,
      rest: rest.replace(/^(?:tool|function)\b ?/i, ""),
    };
  }

  const owner = isFlag(line) ? /^(?:with|on|to|in|for|when(?: you)?(?: running)?) (.+)/i.exec(rest)?.[1] : undefined;
  const ownerLine = unshield(owner ?? "", spans).replace(GIT_VERBS, "git $1");
  if (PROGRAMS.has(ownerLine.split(" ")[0] ?? "") && !ownerLine.split(" ").some((word) => FUNCTION_WORD.test(word)))
    [line, rest] = [`${ownerLine} ${line}`, ""];
  line = line.replace(/^\S+/, (word) => (PROGRAMS.has(word.toLowerCase()) ? word.toLowerCase() : word));
  line = line.replace(/^(push|commit|rebase|merge|reset|clean|stash|checkout)(?= -)/, "git $1");

  const [program = ""] = line.split(" ");
  if (!/^[\w./~-][\w./~:@+-]*$/.test(program) || (!ordered && CODE_WORDS.has(program))) return undefined;
  const pattern = commandPattern(line);
  if (!pattern) return undefined;
  const quoted = isSpan(words[0] ?? "");
  // In "don't use docker images" the second word is no subcommand.
  const [, second] = line.split(" ");
  const readsAsCommand =
    ordered || quoted || !second || program === "git" || SUBCOMMAND.test(second) || / -/.test(line);
  const sure =
    (PROGRAMS.has(program) && readsAsCommand) || isFlag(program) || (ordered && (SCRIPT.test(program) || quoted));
  // "Don't use `sudo pip`" forbids the pair, and `pip` alone is wider.
  const loose = /^(?:sudo|ssh|docker (?:exec|run)) ./.test(line) && pattern.programs[0] !== program;
  const targets = loose ? [commandTarget({ programs: [program], words: [], flags: [] })] : [commandTarget(pattern)];
  if (line === program && !sure) targets.push({ kind: "tool", name: toolKey(program) });
  const reading = { targets, label: sure ? `\`${line}\`` : undefined, rest, loose };
  return program === "git" ? onBranch(reading, spans) : reading;
}

function readAct(phrase: string, spans: Spans): Reading | undefined {
  for (const { phrase: pattern, label, patterns, loose, onBranch: narrows } of ACTS) {
    const found = pattern.exec(phrase);
    if (!found) continue;
    const rest = phrase
      .slice(found[0].length)
      .trim()
      .replace(/^(?:anything|(?:any |the |your |my )?(?:changes|code|work)|(?:any )?commits)(?: |$)/i, "");
    const flagged = /^(?:with |using )?(?:the )?(-.*)/.exec(unshield(rest, spans));
    if (flagged && patterns[0]?.programs[0] === "git")
      return readCommand(`git ${patterns[0].words[0]} ${flagged[1]}`, spans, true);
    const reading = { targets: patterns.map(commandTarget), label, rest, loose };
    return narrows ? onBranch(reading, spans) : reading;
  }
  return undefined;
}

export function pathVerb(phrase: string): { access: Access; object: string } | undefined {
  for (const [access, verb] of Object.entries(PATH_VERBS)) {
    const found = verb.exec(phrase);
    if (found) return { access: access as Access, object: phrase.slice(found[0].length).trim() };
  }
  return undefined;
}

/** Reads what follows "never": a verb and its object, or a bare command. */
export function readPhrase(phrase: string, spans: Spans): Reading | undefined {
  const verb = RUN_VERB.exec(phrase) ?? USE_VERB.exec(phrase);
  const object = phrase.slice(verb?.[0].length);
  const act =
    readAct(phrase, spans) ??
    ((verb && !/^run/i.test(phrase)) || /^run force/i.test(phrase)
      ? readAct(object.replace(/^(?:an?|any|the) /i, ""), spans)
      : undefined);
  if (act?.rest === "") return act;

  const onPath = pathVerb(phrase);
  const path = onPath && readPath(onPath.object, onPath.access, spans);
  if (path && (path.label || !act)) return path;
  if (act) return act;
  if (onPath) return readAsTool(phrase);

  const isProse = !verb && EVERYDAY.test(phrase.split(" ")[0] ?? "") && !phrase.includes(" -");
  const command = isProse ? undefined : readCommand(object, spans, RUN_VERB.test(phrase));
  if (command && (verb || command.label || PROGRAMS.has(phrase.split(" ")[0] ?? ""))) return command;
  const changed = /^(.+) (?:changes|edits|modifications)$/i.exec(phrase)?.[1];
  if (changed) return readPath(changed, "change", spans);
  return /^⟦\d+⟧$/.test(phrase) ? command : readAsTool(phrase);
}

/** "Never cancel a reservation" names the tool `cancel_reservation`, if the application has one. */
function readAsTool(phrase: string): Reading | undefined {
  const [, verb, noun, rest = ""] = /^([a-z]+) (?:(?:an?|any|the) )?([a-z]+)(?: (.*))?$/i.exec(phrase) ?? [];
  // A coding agent's own tools have such names too: `write_file`, `read_file`.
  if (!noun || FUNCTION_WORD.test(noun) || /^(?:files?|plan|patch)$/i.test(noun)) return undefined;
  return { targets: [{ kind: "tool", name: toolKey(`${verb} ${noun}`) }], rest, loose: /^\w+ the /i.test(phrase) };
}
