// The machine on which a page's reader types its examples.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../cli.js";
import { emptyWorkplace, put } from "../hosts/workplace.js";
import { onPath } from "../needs.js";
import { ROOT } from "../package/built.js";
import { POSTGRES_BIN } from "../postgres-server.js";
import { session } from "../session.js";

const EXAMPLE = readFileSync(join(ROOT, "examples/session.jsonl"), "utf8");
const FLATS = Array.from({ length: 200 }, (_, n) => [30 + (n % 97), 1 + (n % 5)]).map(
  ([area, rooms], n) => `${area},${rooms},${3000 * area + 8000 * rooms + ((n * 37) % 400)}\n`,
);

/** The reader's own files, as the pages name them. */
const FILES = {
  "session.jsonl": EXAMPLE,
  "a.jsonl": session({ id: "aaaaaaaa-0000-4000-8000-000000000000" }).user("Fix the build.").jsonl(),
  "b.jsonl": session({ id: "bbbbbbbb-0000-4000-8000-000000000000" }).user("Add a test.").jsonl(),
  "flats.csv": `area,rooms,price\n${FLATS.join("")}`,
  "AGENTS.md": "- Run the tests before a commit.\n",
};

/**
 * A git repository in which the example session took place, and a shell in it that keeps its variables from one line to
 * the next. Close it afterwards.
 */
export function terminal() {
  const { root, home, project, bin, env } = emptyWorkplace();
  for (const [name, text] of Object.entries(FILES)) put(join(project, name), text);
  for (const name of ["examples", "dist"]) symlinkSync(join(ROOT, name), join(project, name));
  const sessions = join(home, ".claude/projects", project.replace(/[^a-z\d]/gi, "-"));
  put(join(sessions, "6f1c20aa-0000-4000-8000-000000000000.jsonl"), EXAMPLE.replaceAll("/srv/shop", project));
  put(join(home, ".claude/CLAUDE.md"), "- Always use British spelling.\n");
  put(join(home, ".curlrc"), "silent\nshow-error\nfail-with-body\n");

  const script = (name, line) => writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  script("heldover", `exec node '${CLI}' "$@"`);
  // test/hosts/ resumes in the real one.
  script("codex", "exec grep -q '^# Handoff'");
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of ["curl", "grep", "sed"]) symlinkSync(onPath(name), join(bin, name));
  const variables = join(root, "variables");
  put(variables, "");
  const options = { cwd: project, env: { ...env, PATH: [bin, POSTGRES_BIN].join(":") } };
  let stopServer = async () => {};

  function start(line) {
    const child = spawn("bash", ["-o", "pipefail", "-c", `exec 2>&1 </dev/null; . "$0"; ${line}`, variables], options);
    const running = { child, output: "", closed: once(child, "close") };
    child.stdout.setEncoding("utf8").on("data", (text) => (running.output += text));
    return running;
  }

  return {
    project,
    env: options.env,
    /** Gives the exit status, and stdout and stderr as a terminal would mix them. */
    async run(line) {
      const running = start(`trap 'export -p > "$0"' EXIT; ${line}`);
      const [status] = await running.closed;
      return { status, output: running.output };
    },
    /** For a command that does not end. Once it has printed its address the status is 0, and it runs until the next one. */
    async serve(line) {
      await stopServer();
      const running = start(`exec ${line}`);
      const { child, closed } = running;
      stopServer = () => {
        child.kill();
        return closed;
      };
      const listening = new Promise((resolve) =>
        child.stdout.on("data", () => /^http:\S+\n/m.test(running.output) && resolve([0])),
      );
      const [status] = await Promise.race([listening, closed]);
      return { status, output: running.output };
    },
    close: () => stopServer(),
  };
}
