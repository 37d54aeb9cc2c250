import { endOfFlags, parseArguments, valuesOf } from "./arguments.js";

interface Wrapper {
  /** Its flags that take a value. */
  readonly valued?: string;
  /** Its flags that name the directory to run in. */
  readonly chdir?: string;
  /** How many operands of its own come before the command, such as a duration or a host. */
  readonly own?: number;
  /** Flags with which it describes the command and does not run it. */
  readonly inert?: string;
  /** It hands its words to a shell. */
  readonly script?: boolean;
  readonly remote?: boolean;
}

const PACKAGE_RUNNER: Wrapper = { valued: "-p --package -w --workspace --filter -F -C --dir", chdir: "-C --dir" };
const UV: Wrapper = {
  valued: "--with --from --python -p --project --directory --package --extra --group --env-file --with-requirements",
  chdir: "--directory",
};
const CONTAINER: Wrapper = {
  valued:
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --platform --mount --gpus",
  own: 1,
  remote: true,
};

/** Programs, or programs with a subcommand, whose job is to run the command that follows. */
const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  env: { valued: "-u --unset -C --chdir", chdir: "-C --chdir" },
  sudo: { valued: "-u --user -g --group -p -D --chdir -h -C", chdir: "-D --chdir", inert: "-l" },
  doas: { valued: "-u" },
  command: { inert: "-v -V" },
  builtin: {},
  exec: { valued: "-a" },
  time: { valued: "-f -o --format --output" },
  timeout: { valued: "-s --signal -k --kill-after", own: 1 },
  gtimeout: { valued: "-s --signal -k --kill-after", own: 1 },
  nice: { valued: "-n" },
  ionice: { valued: "-c -n" },
  nohup: {},
  setsid: {},
  stdbuf: { valued: "-i -o -e" },
  caffeinate: { valued: "-t -w" },
  flock: { valued: "-w -E", own: 1 },
  busybox: {},
  "cross-env": {},
  "xvfb-run": { valued: "-s -n" },
  corepack: {},
  dotenv: { valued: "-e -c -v" },
  watch: { valued: "-n --interval", script: true },
  eval: { script: true },
  xargs: { valued: "-I -n -P -L -d -E -s -a -J --max-args --max-procs --delimiter" },
  npx: PACKAGE_RUNNER,
  pnpx: PACKAGE_RUNNER,
  bunx: PACKAGE_RUNNER,
  "bun x": PACKAGE_RUNNER,
  "npm exec": PACKAGE_RUNNER,
  "npm x": PACKAGE_RUNNER,
  "pnpm exec": PACKAGE_RUNNER,
  "pnpm dlx": PACKAGE_RUNNER,
  "yarn exec": PACKAGE_RUNNER,
  "yarn dlx": PACKAGE_RUNNER,
  uvx: UV,
  "uv run": UV,
  "poetry run": {},
  "pipenv run": {},
  "pipx run": { valued: "--spec" },
  "pdm run": {},
  "pixi run": { valued: "-e" },
  "conda run": { valued: "-n --name -p --prefix" },
  "bundle exec": {},
  "direnv exec": { own: 1 },
  ssh: { valued: "-i -p -o -l -F -J -L -R -D", own: 1, script: true, remote: true },
  "docker exec": CONTAINER,
  "docker run": CONTAINER,
  "podman exec": CONTAINER,
  "podman run": CONTAINER,
  "docker-compose exec": CONTAINER,
  "docker-compose run": CONTAINER,
  "docker compose exec": CONTAINER,
  "docker compose run": CONTAINER,
  "kubectl exec": { valued: "-n --namespace -c --container --context", own: 1, remote: true },
};

/** Flags with a value that may stand between a program and its subcommand. */
export const LEADING_VALUED =
  "-C -c -F -f -n -p -R --dir --cwd --prefix --filter --file --namespace --context --directory --project --project-name --profile --git-dir --work-tree --repo";

export interface Unwrapped {
  /** The wrapper's own arguments. */
  readonly own: readonly string[];
  readonly inner: readonly string[];
  readonly directory: string | undefined;
  readonly script: boolean;
  readonly remote: boolean;
}

/** The command that `program` would run, if it is a wrapper and was given one. */
export function unwrap(program: string, args: readonly string[]): Unwrapped | undefined {
  const found = findWrapper(program, args);
  if (!found) return undefined;
  const { valued, chdir = "", own = 0, inert = "", script = false, remote = false } = found.wrapper;
  let at = endOfFlags(args, valued, found.at);
  if (own > 0) at = endOfFlags(args, valued, at + own);
  while (/^[A-Za-z_]\w*=/.test(args[at] ?? "")) at++;
  const before = args.slice(0, at);
  if (at >= args.length || inert.split(" ").some((flag) => flag && before.includes(flag))) return undefined;
  const directory = valuesOf(parseArguments(before, valued), ...chdir.split(" "))[0];
  return { own: before, inner: args.slice(at), directory, script, remote };
}

const FIRST_WORDS = new Set(Object.keys(WRAPPERS).map((name) => name.split(" ")[0]));

function findWrapper(program: string, args: readonly string[]): { wrapper: Wrapper; at: number } | undefined {
  if (/^(?:python[\d.]*|py)$/.test(program)) {
    const at = args.indexOf("-m");
    return at >= 0 && at < endOfFlags(args, "-W -X") ? { wrapper: {}, at: at + 1 } : undefined;
  }
  if (!FIRST_WORDS.has(program)) return undefined;
  let name = program;
  for (let at = 0, words = 0; words < 3; words++) {
    const wrapper = Object.hasOwn(WRAPPERS, name) ? WRAPPERS[name] : undefined;
    if (wrapper) return { wrapper, at };
    at = endOfFlags(args, LEADING_VALUED, at);
    name += ` ${args[at++]}`;
  }
  return undefined;
}
