import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { heldover, scratch } from "../cli.js";
import { PROGRAMS } from "./programs.js";
import { scriptedModel } from "./scripted-model.js";

/** All that a host finds on its PATH, so that it cannot start a coding agent that this machine happens to have. */
const TOOLS = "sh bash env git touch cat ls mkdir rm sleep uname which pgrep ps".split(" ");
const TIME_LIMIT = 100_000;

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
}

/** A new HOME and a new git repository, both with a space in their path, and a PATH with no coding agent on it. */
export function emptyWorkplace() {
  const root = scratch();
  const [home, project, bin, tmp] = ["my home", "my project", "bin", "tmp"].map((name) => join(root, name));
  for (const folder of [home, project, bin, tmp]) mkdirSync(folder);
  for (const tool of TOOLS) {
    const found = ["/usr/bin", "/bin"].map((folder) => join(folder, tool)).find((path) => existsSync(path));
    if (found) symlinkSync(found, join(bin, tool));
  }
  // A busy machine must not make a hook give up.
  const env = { HELDOVER_HOOK_SECONDS: "25", HOME: home, PATH: bin, TMPDIR: tmp, SHELL: join(bin, "bash") };
  const git = (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  const run = (args, options = {}) => heldover(args, { cwd: project, ...options, env: { ...env, ...options.env } });
  git("init", "-q");
  return {
    root,
    home,
    project,
    bin,
    env,
    git,
    commit: () =>
      git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-mStart"),
    faults: async () => JSON.parse((await run(["doctor", "--format", "json"])).stdout).faults,
    has: (file) => existsSync(join(project, file)),
    heldover: run,
  };
}

/** A workplace where the named programs are set up to talk to a scripted model. Close it afterwards. */
export async function workplace(...names) {
  const place = emptyWorkplace();
  const model = await scriptedModel();
  Object.assign(place.env, { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: "127.0.0.1,localhost" });
  for (const name of names) {
    const { command, start, env, files } = PROGRAMS[name];
    Object.assign(place.env, env(model.url));
    for (const [path, content] of Object.entries(files(model.url, place.project))) put(join(place.home, path), content);
    const words = start().map((word) => `'${word}'`);
    writeFileSync(join(place.bin, command), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  }

  /** Runs the program on one prompt, and gives the requests that it made. */
  async function ask(name, prompt, steps = [], { again = false } = {}) {
    const from = model.requests.length;
    model.play(steps);
    const child = spawn(join(place.bin, PROGRAMS[name].command), PROGRAMS[name].args(prompt, again), {
      cwd: place.project,
      env: { ...place.env, PWD: place.project },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIME_LIMIT,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const [status] = await once(child, "close");
    if (status !== 0) throw new Error(`${name} ended with status ${status}:\n${output}`);
    return Object.assign(model.requests.slice(from), { output });
  }

  return { ...place, model, ask, close: model.close };
}
