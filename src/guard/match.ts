import { posix } from "node:path";
import { parseArguments } from "../shell/arguments.js";
import { commandsOf, type Invocation, type ShellCommand } from "../shell/commands.js";
import { fileUse } from "../shell/file-use.js";
import { isRooted, resolvePath } from "../shell/paths.js";
import type { Access, CommandPattern, PathPattern, Target, ToolCall } from "./check.js";
import { type Spelled, spell, startedBy, toolKey } from "./spelling.js";

export interface Place {
  /** The top of the project's working tree. A rule's relative paths are inside it. */
  readonly root: string;
  /** Where the call runs. The default is `root`. */
  readonly cwd?: string | undefined;
  /** What `~` stands for. */
  readonly home?: string | undefined;
  /** The git branch that is checked out, which a bare `git push` or `git commit` acts on. */
  readonly gitBranch?: string | undefined;
  /** Whether there is a file at an absolute path. Without it, a ban on new files can only remind. */
  readonly exists?: ((path: string) => boolean) | undefined;
}

interface Run {
  readonly command: ShellCommand;
  /** The command itself, its wrappers, and any script that it starts. */
  readonly forms: readonly Spelled[];
  readonly gitBranch: string | undefined;
}

/** What a call would do, worked out once for all checks. Paths in the project are relative to its root. */
export interface Reach {
  readonly call: ToolCall;
  readonly place: Place;
  readonly runs: readonly Run[];
  /** Every program of `runs`. Most checks are about others, and end with one look here. */
  readonly programs: ReadonlySet<string>;
  readonly toolKey: string;
  readonly paths: Readonly<Record<Access, readonly string[]>>;
}

/** Programs whose operands come in any order. For the others, the first is a subcommand. */
const NO_SUBCOMMAND =
  /^(?:rm|cp|mv|chmod|chown|make|just|gradlew?|mvnw?|rake|kill|pkill|killall|pytest|curl|ssh|psql|cat)$/;
/** Programs to which another program's flag is only text. */
const QUOTING = /^(?:echo|printf|grep|rg|ag|man)$/;
/** People write `/docs` for a folder at the top of the project, but these mean the machine's own. */
const SYSTEM_PATH = /^\/(?:etc|usr|var|tmp|opt|home|root|dev|mnt|Users)(?:\/|$)/;
/** With these a command only says what it is or what it would do. */
const HARMLESS_FLAGS = ["--help", "--version", "--dry-run"];

export function projectPath(path: string, { root, home }: Place): string {
  const top = resolvePath(".", root);
  const full = home && /^~(?:\/|$)/.test(path) ? resolvePath(home, `.${path.slice(1)}`) : resolvePath(top, path);
  if (full === top) return ".";
  const prefix = top === "/" ? top : `${top}/`;
  return full.startsWith(prefix) ? full.slice(prefix.length) : full;
}

export function reachOf(call: ToolCall, place: Place): Reach {
  const { action } = call;
  const cwd = resolvePath(place.root, place.cwd ?? ".");
  const commands = action.kind === "shell" ? commandsOf(action.command, resolvePath(cwd, action.cwd ?? ".")) : [];
  const local = (paths: readonly string[]): string[] => paths.map((path) => projectPath(resolvePath(cwd, path), place));
  const all = (pick: (command: ShellCommand) => readonly string[]): string[] => local(commands.flatMap(pick));

  const remove = all((command) => command.removes);
  const change = action.kind === "edit" ? local(action.paths) : all((command) => command.writes);
  if (action.kind === "edit")
    remove.push(...local(fileUse("apply_patch", [patchIn(call.input) ?? ""], "").removes ?? []));
  const opened = action.kind === "read" || action.kind === "search" ? action.path : undefined;
  const read = opened === undefined ? all((command) => command.reads) : local([opened]);
  const removed = new Set(remove);
  const edit = change.filter((path) => !removed.has(path));
  // Moving a file makes no new one, and a glob or a variable may name one that is there.
  const made = action.kind === "edit" ? edit : all((command) => (command.removes.length > 0 ? [] : command.writes));
  const create = made.filter((path) => !/[*?$`{]/.test(path));

  let { gitBranch } = place;
  const runs = commands.map((command) => {
    const started = startedBy(command);
    const elsewhere = command.remote || isRooted(projectPath(command.cwd, place));
    const run = {
      command,
      gitBranch: elsewhere ? undefined : gitBranch,
      forms: [command, ...command.wrappers, ...(started ? [started] : [])].map(spell),
    };
    gitBranch = branchAfter(command) ?? gitBranch;
    return run;
  });
  const programs = new Set(runs.flatMap(({ forms }) => forms.map(({ program }) => program)));
  return {
    call,
    place,
    runs,
    programs,
    toolKey: toolKey(call.tool),
    paths: { change, edit, create, remove, read, any: [...change, ...read], stage: all(staged) },
  };
}

function patchIn(input: unknown): string | undefined {
  const texts = typeof input === "object" && input !== null ? Object.values(input) : [input];
  return texts.find((text) => typeof text === "string" && text.startsWith("*** Begin Patch"));
}

function staged({ program, args, cwd }: ShellCommand): string[] {
  if (program !== "git" || (args[0] !== "add" && args[0] !== "commit")) return [];
  return parseArguments(args.slice(1), "-m --message -F -C").operands.map((path) => resolvePath(cwd, path));
}

function branchAfter({ program, args }: Invocation): string | undefined {
  if (program !== "git" || (args[0] !== "checkout" && args[0] !== "switch") || args.includes("--")) return undefined;
  return parseArguments(args.slice(1)).operands[0];
}

function branchesActedOn({ words, flags }: Spelled, current: string | undefined): (string | undefined)[] {
  const refspecs = words[0]?.text === "push" ? words.slice(2) : [];
  if (refspecs.length === 0) return flags.includes("--tags") ? [] : [current];
  return refspecs.map(({ text }) => (text === "HEAD" ? current : text.replace(/^\+?(?:.*:)?(?:refs\/heads\/)?/, "")));
}

export function fits(pattern: CommandPattern, form: Spelled): boolean {
  if (pattern.programs.length > 0 ? !pattern.programs.includes(form.program) : QUOTING.test(form.program)) return false;
  if (pattern.typed && pattern.typed !== form.typed) return false;
  if (pattern.remote && pattern.remote !== (form.words[1]?.text ?? "origin")) return false;
  if (!pattern.flags.every((group) => group.some((flag) => form.flags.includes(flag)))) return false;
  let next = 0;
  let operands = 0;
  for (const { text, afterFlag } of form.words) {
    const wanted = pattern.words[next];
    if (!wanted) operands += /^[./]|\.(?:txt|toml)$/.test(text) ? 0 : 1;
    else if (wanted.includes(text)) next++;
    else if (next === 0 && !afterFlag && !NO_SUBCOMMAND.test(form.program)) return false;
  }
  return next === pattern.words.length && (!pattern.withOperand || operands > 0);
}

function runFits(pattern: CommandPattern, { command, forms, gitBranch }: Run): boolean {
  if (pattern.pipedFrom && !pattern.pipedFrom.includes(command.pipedFrom ?? "")) return false;
  return forms.some((form) => {
    if (!fits(pattern, form)) return false;
    if (HARMLESS_FLAGS.some((flag) => form.flags.includes(flag) && !pattern.flags.flat().includes(flag))) return false;
    return !pattern.branches || branchesActedOn(form, gitBranch).some((name) => pattern.branches?.includes(name ?? ""));
  });
}

export function covers({ glob, regex }: PathPattern, path: string, place: Place): boolean {
  // "Don't write to /tmp" is not about a project that happens to be checked out there.
  if (!isRooted(path) && SYSTEM_PATH.exec(glob)?.[0] === glob) return false;
  const spellings = [path];
  if (glob.startsWith("/"))
    spellings.push(resolvePath(place.root, path), ...(SYSTEM_PATH.test(glob) ? [] : [`/${path}`]));
  else if (glob.startsWith("~") && place.home)
    spellings.push(`~/${projectPath(resolvePath(place.root, path), { root: place.home })}`);
  else if (glob.startsWith("../")) spellings.push(posix.relative(place.root, resolvePath(place.root, path)));
  else if (!glob.startsWith("~") && isRooted(path)) return false;
  // Most paths lack the glob's longest plain stretch, which spares building its expression.
  const plain = /[{[(]/.test(glob) ? "" : glob.split(/[*?/]/).reduce((a, b) => (b.length > a.length ? b : a));
  return spellings.some((spelling) => spelling.includes(plain) && new RegExp(regex).test(spelling));
}

/** Whether deleting `directory` takes `path` with it. */
export const holds = (directory: string, path: string): boolean =>
  path.startsWith(`${directory.replace(/\/\*$/, "")}/`);

export const commandText = ({ program, args }: Invocation): string => [program, ...args].join(" ");

/** The command, path or tool by which a call meets a target. */
export function matchOf(
  target: Target,
  { call, place, runs, programs: started, toolKey, paths }: Reach,
): string | undefined {
  switch (target.kind) {
    case "command": {
      const { programs } = target.pattern;
      if (programs.length > 0 && !programs.some((program) => started.has(program))) return undefined;
      const run = runs.find((run) => runFits(target.pattern, run) && !target.except.some((one) => runFits(one, run)));
      return run && [...run.command.wrappers, run.command].map(commandText).join(" ");
    }
    case "path": {
      const { access, pattern, except } = target;
      const met = (path: string): boolean =>
        covers(pattern, path, place) &&
        !except.some((one) => covers(one, path, place)) &&
        !(access === "create" && place.exists?.(resolvePath(place.root, path)));
      const removed = access === "change" || access === "remove" || access === "any" ? paths.remove : [];
      return paths[access].find(met) ?? removed.find((path) => holds(path, pattern.glob.replace(/^\.\//, "")));
    }
    case "tool":
      return isTool(target.name, toolKey) ? call.tool : undefined;
  }
}

/** Some hosts put a server's name before a tool's with a single `_`. One word is too little to tell that from `get_refund`. */
export function isTool(name: string, key: string): boolean {
  return key === name || (name.includes("_") && key.endsWith(`_${name}`));
}
