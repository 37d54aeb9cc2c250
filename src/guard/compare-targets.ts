import type { Access, Target } from "../language/grammar/target.js";
import { type CommandPattern, fits } from "../shell/command-pattern.js";
import type { PathPattern } from "../shell/path-pattern.js";
import { spell } from "../shell/spelling.js";

/** How what the user asks for relates to what a rule bans. `wider` includes the banned thing without naming it. */
export type Relation = "equal" | "within" | "wider";

const overlap = (a: readonly string[], b: readonly string[]): boolean => a.some((one) => b.includes(one));

/** Whether every command that meets `inner` also meets `outer`, branches and remotes apart. */
function narrows(inner: CommandPattern, outer: CommandPattern): boolean {
  return (
    (outer.programs.length === 0 || overlap(inner.programs, outer.programs)) &&
    outer.words.every((words, at) => overlap(words, inner.words[at] ?? [])) &&
    outer.flags.every((group) => overlap(group, inner.flags.flat())) &&
    outer.containing === inner.containing &&
    (!outer.does || overlap(outer.does, inner.does ?? [])) &&
    (outer.names ?? []).every((group) => overlap(group, inner.names?.flat() ?? []))
  );
}

/** Whether a command that is spelled out is one that `described` describes. */
function isExample({ programs: [program = ""], words, flags }: CommandPattern, described: CommandPattern): boolean {
  return fits(described, spell({ program, args: [...words, ...flags].map(([first = ""]) => first) }));
}

const isDescribed = ({ programs, does, names }: CommandPattern): boolean =>
  programs.length === 0 && (does ?? names) !== undefined;

function ofCommands(asked: CommandPattern, banned: CommandPattern): Relation | undefined {
  // A guess at what a request means permits nothing that is surely banned.
  if (asked.doubt === "what" && !banned.doubt) return undefined;
  if (isDescribed(asked) !== isDescribed(banned)) {
    if (isDescribed(banned)) return isExample(asked, banned) ? "within" : undefined;
    return isExample(banned, asked) ? (asked.names ? "wider" : "within") : undefined;
  }
  // A flag or a subcommand that is permitted by itself goes with any program: "use --no-verify this time".
  if (asked.programs.length === 0 && banned.programs.length > 0)
    return overlap([...asked.flags, ...asked.words].flat(), [...banned.flags, ...banned.words].flat())
      ? "within"
      : undefined;
  const { names: _, ...anywhere } = banned;
  if (!narrows(asked, banned)) return !asked.names && !asked.doubt && narrows(asked, anywhere) ? "wider" : undefined;
  // "Add zod" and "run the tests" name no program, so they do not permit one that a rule bans.
  if (asked.only && asked.withOperand && !banned.withOperand) return undefined;
  if (banned.programs.length > 0 && asked.programs.length > banned.programs.length)
    return banned.words.length > 0 ? "wider" : undefined;
  const places = ({ branches, remote }: CommandPattern): readonly string[] => branches ?? (remote ? [remote] : []);
  // "`git push origin main`" has the branch among its words.
  const named = [...places(asked), ...asked.words.slice(1).flat()];
  if (places(banned).length > 0 && !overlap(named, places(banned))) return named.length === 0 ? "wider" : undefined;
  return narrows(banned, asked) && !asked.only && places(asked).length === places(banned).length ? "equal" : "within";
}

const takesIn = ({ regex }: PathPattern, { glob }: PathPattern): boolean =>
  new RegExp(regex).test(glob.replace(/^\.\/|\/\**$/g, ""));
const kindOf = (access: Access): string =>
  access === "read" || access === "stage" || access === "run" ? access : "change";

/** Whether a request is for some uses of a banned command only: one package, or one environment. */
export function isPart(asked: Target, banned: Target): boolean {
  if (asked.kind !== "command" || banned.kind !== "command") return false;
  const exempt = banned.except.map(({ containing }) => containing);
  return (
    asked.pattern.only !== undefined ||
    asked.except.some(({ containing }) => containing && !exempt.includes(containing))
  );
}

export function relationOf(asked: Target, banned: Target): Relation | undefined {
  if (asked.kind === "tool" && banned.kind === "tool") return asked.name === banned.name ? "equal" : undefined;
  if (asked === banned) return "equal";
  if ("regex" in asked && "regex" in banned) return asked.regex === banned.regex ? "equal" : undefined;
  if (asked.kind === "command" && banned.kind === "command") {
    const relation = ofCommands(asked.pattern, banned.pattern);
    return relation === "equal" && isPart(asked, banned) ? "within" : relation;
  }
  // A command does not keep the folder of its script.
  if (asked.kind === "command" && banned.kind === "path" && banned.access === "run")
    return asked.pattern.programs[0]?.includes(".") ? "within" : undefined;
  if (asked.kind !== "path" || banned.kind !== "path") return undefined;
  if (banned.access !== "any" && asked.access !== "any" && kindOf(asked.access) !== kindOf(banned.access))
    return undefined;
  if (banned.except.some((exempt) => takesIn(exempt, asked.pattern))) return undefined;
  const [within, wider] = [takesIn(banned.pattern, asked.pattern), takesIn(asked.pattern, banned.pattern)];
  if (within) return wider && (banned.access !== "any" || asked.access === "any") ? "equal" : "within";
  // A file's bare name may lie in any folder.
  return wider || !asked.pattern.glob.includes("/") ? "wider" : undefined;
}
