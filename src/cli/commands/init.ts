import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import type { Command } from "commander";
import { HeldoverError } from "../../error.js";
import { isPresent } from "../../hosts/find-program.js";
import type { Host } from "../../hosts/host.js";
import { HOSTS, hostNamed } from "../../hosts/hosts.js";
import {
  type Change,
  install,
  installState,
  type Place,
  uninstall,
  writeLauncher,
} from "../../hosts/install/install.js";
import { findProject } from "../../ledger/project.js";
import { CLI_PATH, shortPath } from "../installation.js";
import { formatOption, type OutputFormat } from "../options.js";
import { print, printJson, warn } from "../output.js";

interface Options {
  readonly host?: readonly string[];
  readonly user?: boolean;
  readonly remove?: boolean;
  readonly format: OutputFormat;
}

interface Outcome {
  readonly host: string;
  readonly status:
    | "installed"
    | "already installed"
    | "already installed for all projects"
    | "removed"
    | "not installed"
    | "failed";
  readonly files: readonly Change[];
  /** The step that is left to the user. */
  readonly trust?: string | undefined;
  readonly error?: string;
}

const NAMES = HOSTS.map(({ name }) => name).join(", ");

function chosenHosts({ host, remove }: Options): readonly Host[] {
  if (host) return [...new Set(host.flatMap((names) => names.split(",")).map(hostNamed))];
  const found = remove ? HOSTS : HOSTS.filter(isPresent);
  if (found.length > 0) return found;
  throw new HeldoverError(
    "no-host",
    `found no coding agent on PATH or in the home directory. Name one with --host: ${NAMES}.`,
  );
}

/** A second set of hooks would inject everything twice. Damaged settings of the user's do not stop a project's install. */
function coveredByUser(host: Host, { root, cli }: Place): boolean {
  try {
    return root !== undefined && installState(host, { cli }) === "installed";
  } catch {
    return false;
  }
}

function setUp(host: Host, place: Place, remove: boolean): Omit<Outcome, "host"> {
  if (!remove && coveredByUser(host, place)) {
    writeLauncher(place.cli);
    return { status: "already installed for all projects", files: [] };
  }
  const files = (remove ? uninstall : install)(host, place);
  const changed = files.some(({ change }) => change !== "unchanged");
  if (remove) return { status: changed ? "removed" : "not installed", files };
  return { status: changed ? "installed" : "already installed", files, trust: host.trust(place.root) };
}

function describe({ host, status, files, trust }: Outcome): string {
  const changes = files
    .filter(({ change }) => change !== "unchanged")
    .map(({ path, change }) => `  ${change} ${shortPath(path)}`);
  return [`${hostNamed(host).title}: ${status}`, ...changes, ...(trust ? [`  Left to you: ${trust}`] : [])].join("\n");
}

function report(outcomes: readonly Outcome[], { remove, user }: Options): void {
  const shown = outcomes.filter(({ status }) => status !== "failed" && status !== "not installed");
  if (shown.length > 0) {
    const closing = remove
      ? "Ledgers were kept."
      : "Restart any session that is running. `heldover doctor` checks the install.";
    print(`${shown.map(describe).join("\n")}\n\n${closing}`);
  } else if (outcomes.every(({ status }) => status === "not installed")) {
    print(
      user
        ? "Nothing is installed in your own settings."
        : "Nothing is installed in this project. Add --user for your own settings.",
    );
  }
}

function run(options: Options): void {
  const { root } = findProject();
  // In the home directory, a project's settings are the very files that hold the user's.
  const place = { cli: CLI_PATH, root: options.user || root === realpathSync(homedir()) ? undefined : root };
  const outcomes = chosenHosts(options).map((host): Outcome => {
    try {
      return { host: host.name, ...setUp(host, place, options.remove === true) };
    } catch (cause) {
      const error = cause instanceof Error ? cause.message : String(cause);
      warn(error);
      process.exitCode = 2;
      return { host: host.name, status: "failed", files: [], error };
    }
  });
  if (options.format === "json") printJson(outcomes);
  else report(outcomes, options);
}

export function define(command: Command): void {
  command
    .description("install the hooks and the MCP server into coding agents")
    .option("--host <names...>", `${NAMES} (default: those found on this machine)`)
    .option("--user", "use your own settings, which hold in every project, instead of this project's")
    .option("--remove", "take out what init put in")
    .addOption(formatOption())
    .action(run);
}
