// Calls that may come to the same as one that a ban names. The ban may not mean them, so they are asked about.
import { type CommandPattern, command } from "../../shell/command-pattern.js";
import { ADDING_PACKAGES } from "./acts.js";
import { guessed } from "./read-operation.js";
import { commandTarget, type Referent, type Target } from "./target.js";

/** Each manifest or lock file, and the program that writes to it when it adds or updates a package. */
const MANIFESTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "package.json": "npm",
    "go.mod": "go",
    "Cargo.toml": "cargo",
    "composer.json": "composer",
    "pubspec.yaml": "flutter",
    "package-lock.json": "npm",
    "yarn.lock": "yarn",
    "pnpm-lock.yaml": "pnpm",
    "Cargo.lock": "cargo",
    "composer.lock": "composer",
    "poetry.lock": "poetry",
    "Gemfile.lock": "bundle",
  }),
);
/** Commands that stand in for each other. */
const ALIKE: readonly (readonly CommandPattern[])[] = [[command("git", "add", "--all"), command("git", "add .")]];

function alike(target: Target): readonly CommandPattern[] {
  if (target.kind === "command") {
    const isSame = (pattern: CommandPattern): boolean => JSON.stringify(pattern) === JSON.stringify(target.pattern);
    return ALIKE.find((group) => group.some(isSame))?.filter((pattern) => !isSame(pattern)) ?? [];
  }
  const manager = target.kind === "path" && target.access === "change" && MANIFESTS.get(target.pattern.glob);
  return manager
    ? [...ADDING_PACKAGES.filter(({ programs }) => programs.includes(manager)), command(manager, "update|upgrade")]
    : [];
}

export function withSideEffects(referent: Referent): Referent {
  const more = referent.targets.flatMap(alike).map((pattern) => commandTarget(guessed(pattern)));
  return more.length > 0 && referent.rest === "" ? { ...referent, targets: [...referent.targets, ...more] } : referent;
}
