import { posix } from "node:path";
import { type Access, EVERY_FILE, type Target, THE_PROJECT } from "../language/grammar/target.js";
import { chanceAbout } from "../language/is-about.js";
import { parseArguments } from "../shell/arguments.js";
import { type CommandPattern, command, fits } from "../shell/command-pattern.js";
import { type Invocation, readLine, type ShellCommand } from "../shell/commands.js";
import { commandDeed, type Deed, fileDeed, toolDeed } from "../shell/deed.js";
import { fileUse } from "../shell/file-use.js";
import type { PathPattern } from "../shell/path-pattern.js";
import { baseName, coversAny, isRooted, resolvePath } from "../shell/paths.js";
import { type Spelled, spell, startedBy, toolKey } from "../shell/spelling.js";
import type { Action } from "../transcript/event.js";
import type { ToolCall } from "./check.js";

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
  /** The text of the file at an absolute path, if there is one. */
  readonly read?: ((path: string) => string | undefined) | undefined;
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
  /** The limit past which the rest of a command line was not read. */
  readonly pastLimit: string | undefined;
  /** Every program of `runs`. Most checks are about others, and end with one look here. */
  readonly programs: ReadonlySet<string>;
  readonly toolKey: string;
  readonly paths: Readonly<Record<Access, readonly string[]>>;
}

/** People write `/docs` for a folder at the top of the project, but these mean the machine's own. */
const SYSTEM_PATH = /^\/(?:etc|usr|var|tmp|opt|home|root|dev|mnt|Users)(?:\/|$)/;
/** Temporary files, and the folders in which hosts keep an agent's plans and notes. */
const WORKING_FILES =
  /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))\/|\/\.(?:claude|codex|gemini)\/(?:plans|projects|tmp)\//;
/** From this probability up, some words are taken to be about a call. */
const ABOUT = 0.45;
/** With these a command only says what it is or what it would do. */
const HARMLESS_FLAGS = ["--help", "--version", "--dry-run", "--check"];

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
  const { commands, pastLimit } =
    action.kind === "shell" ? readLine(action.command, resolvePath(cwd, action.cwd ?? ".")) : { commands: [] };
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

  const isThere = (path: string): boolean =>
    removed.has(path) || place.exists?.(resolvePath(place.root, path)) === true;
  const modify = action.kind === "edit" && action.removed !== "" ? change : change.filter(isThere);

  let { gitBranch } = place;
  const runs = commands.map((command) => {
    const started = startedBy(command);
    // `pnpm tsx send.ts` starts a script by way of a program.
    const script = started && startedBy(started);
    const elsewhere = command.remote || isRooted(projectPath(command.cwd, place));
    const run = {
      command,
      gitBranch: elsewhere ? undefined : gitBranch,
      forms: [command, ...command.wrappers, started ?? [], script ?? []].flat().map(spell),
    };
    gitBranch = branchAfter(command) ?? gitBranch;
    return run;
  });
  const programs = new Set(runs.flatMap(({ forms }) => forms.map(({ program }) => program)));
  return {
    call,
    place,
    runs,
    pastLimit,
    programs,
    toolKey: toolKey(call.tool),
    paths: {
      change,
      edit,
      modify,
      create,
      remove,
      read,
      any: [...change, ...read],
      stage: all(staged),
      run: all(scriptsRun),
    },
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

function scriptsRun(command: ShellCommand): string[] {
  const name = command.remote ? undefined : startedBy(command)?.program;
  const script = name && command.args.find((arg) => baseName(arg) === name);
  return [command.file ?? [], script ? resolvePath(command.cwd, script) : []].flat();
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

function runFits(pattern: CommandPattern, { command, forms, gitBranch }: Run): boolean {
  if (pattern.pipedFrom && !pattern.pipedFrom.includes(command.pipedFrom ?? "")) return false;
  return forms.some((form) => {
    if (!fits(pattern, form)) return false;
    // In `helm upgrade --version 2.1`, the flag chooses a version.
    const harmless = HARMLESS_FLAGS.filter(
      (flag) => flag !== "--version" || !form.words.some(({ afterFlag }) => afterFlag),
    );
    if (harmless.some((flag) => form.flags.includes(flag) && !pattern.flags.flat().includes(flag))) return false;
    return !pattern.branches || branchesActedOn(form, gitBranch).some((name) => pattern.branches?.includes(name ?? ""));
  });
}

export function covers(pattern: PathPattern, path: string, place: Place): boolean {
  const { glob } = pattern;
  // "Don't write to /tmp" is not about a project that happens to be checked out there.
  if (!isRooted(path) && SYSTEM_PATH.exec(glob)?.[0] === glob) return false;
  const spellings = [path];
  if (glob.startsWith("/"))
    spellings.push(resolvePath(place.root, path), ...(SYSTEM_PATH.test(glob) ? [] : [`/${path}`]));
  else if (glob.startsWith("~") && place.home)
    spellings.push(`~/${projectPath(resolvePath(place.root, path), { root: place.home })}`);
  else if (glob.startsWith("../")) spellings.push(posix.relative(place.root, resolvePath(place.root, path)));
  else if (!glob.startsWith("~") && isRooted(path)) return false;
  return coversAny(pattern, spellings);
}

const isProject = (pattern: PathPattern, place: Place): boolean =>
  pattern.glob === THE_PROJECT || (isRooted(pattern.glob) && covers(pattern, ".", place));

/** Whether deleting `directory` takes `path` with it. */
export const holds = (directory: string, path: string): boolean =>
  path.startsWith(`${directory.replace(/\/\*$/, "")}/`);

export const commandText = ({ program, args }: Invocation): string => [program, ...args].join(" ");

const WRITES_MESSAGE = [command("git", "commit"), command("gh", "pr create|edit")];
/** A line that is all comment. Only a ban on a directive or a marker is about those. */
const COMMENT = /^[ \t]*(?:\/\/|\/?\*|#(?![!{[])).*/gm;

/** What an edit adds of a pattern, if it leaves more of it than it found. */
function addedBy(
  { added, removed }: Action & { kind: "edit" },
  { regex, inComments }: Target & { kind: "content" },
  path: string,
  place: Place,
): string | undefined {
  const found = (text: string): string[] =>
    (inComments ? text : text.replace(COMMENT, "")).match(new RegExp(regex, "gu")) ?? [];
  const after = found(added);
  if (after.length === 0) return undefined;
  // A write of a whole file does not say what it replaces, so that is read from disk.
  const before = removed || (place.read?.(resolvePath(place.root, path)) ?? "");
  return after.length > found(before).length ? after[0]?.trim() : undefined;
}

/** One command, path or tool by which a call meets a target. */
export interface Match {
  readonly text: string;
  readonly run?: Run;
  readonly path?: string;
  /** The path lies above the target, and deleting it takes the target along. */
  readonly above?: boolean;
}

/** Each thing that the call does, with the match that it would be. */
export function deedsOf({ call, runs, paths }: Reach): (Match & { readonly deed: Deed })[] {
  if (call.action.kind === "shell")
    return runs
      .filter(({ command }) => command.program !== "cd")
      .filter(({ forms }) => !forms.some(({ flags }) => flags.some((flag) => HARMLESS_FLAGS.includes(flag))))
      .map((run) => ({ ...matchOn(run), deed: commandDeed(run.command, run.forms) }));
  const files = [
    ...paths.change.map((path) => ({ path, text: path, deed: fileDeed("write", path) })),
    ...paths.read.map((path) => ({ path, text: path, deed: fileDeed("read", path) })),
  ];
  return files.length > 0 || call.action.kind === "housekeeping"
    ? files
    : [{ text: call.tool, deed: toolDeed(call.tool) }];
}

const matchOn = (run: Run): Match => ({ run, text: [...run.command.wrappers, run.command].map(commandText).join(" ") });

export function matchesOf(target: Target, reach: Reach): Match[] {
  const { call, place, runs, programs: started, toolKey, paths } = reach;
  switch (target.kind) {
    case "command": {
      const { programs } = target.pattern;
      if (programs.length > 0 && !programs.some((program) => started.has(program))) return [];
      return runs
        .filter((run) => runFits(target.pattern, run) && !target.except.some((one) => runFits(one, run)))
        .map(matchOn);
    }
    case "path": {
      const { access, pattern, except } = target;
      // A boundary is about the project's files, unless it is drawn around the whole project.
      const isAround = pattern.glob === EVERY_FILE && except.some((one) => isProject(one, place));
      const met = (path: string): boolean =>
        (isAround ? isRooted(path) && !WORKING_FILES.test(path) : covers(pattern, path, place)) &&
        !except.some((one) => covers(one, path, place)) &&
        // A variable may stand for any place, in the project or not.
        !(pattern.glob === EVERY_FILE && path.includes("$")) &&
        !(access === "create" && place.exists?.(resolvePath(place.root, path)));
      const removed = access === "change" || access === "remove" || access === "any" ? paths.remove : [];
      const above = removed.filter((path) => holds(path, pattern.glob.replace(/^\.\//, "")));
      return [
        ...paths[access].filter(met).map((path) => ({ path, text: path })),
        ...above.map((path) => ({ path, text: path, above: true })),
      ];
    }
    case "content": {
      const applies = (path: string): boolean =>
        target.files.every((one) => covers(one, path, place)) && !target.except.some((one) => covers(one, path, place));
      const path = call.action.kind === "edit" ? paths.edit.find(applies) : undefined;
      const added = path !== undefined && call.action.kind === "edit" && addedBy(call.action, target, path, place);
      return added ? [{ path, text: `${added} in ${path}` }] : [];
    }
    case "message": {
      const run = runs.find(({ forms }) => forms.some((form) => WRITES_MESSAGE.some((pattern) => fits(pattern, form))));
      if (!run || call.action.kind !== "shell") return [];
      // A message on standard input is in the line, and not among the command's arguments.
      const text = run.command.args.includes("-") ? call.action.command : run.command.args.join(" ");
      const [found] = new RegExp(target.regex, "u").exec(text) ?? [];
      return found ? [{ run, text: found }] : [];
    }
    case "described":
      return deedsOf(reach).filter(({ deed }) => {
        if ((target.elsewhere && deed.local) || (deed.looks && !target.looking)) return false;
        const chance = chanceAbout(target.words, deed);
        return chance >= ABOUT && target.except.every((other) => chanceAbout(other, deed) < chance);
      });
    case "tool":
      return isTool(target.name, toolKey) && (!target.guessed || call.action.kind === "other")
        ? [{ text: call.tool }]
        : [];
  }
}

/** Some hosts put a server's name before a tool's with a single `_`. One word is too little to tell that from `get_refund`. */
export function isTool(name: string, key: string): boolean {
  return key === name || (name.includes("_") && key.endsWith(`_${name}`));
}
