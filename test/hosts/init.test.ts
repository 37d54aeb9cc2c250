import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/hosts.js";
import { CLI } from "../cli.js";
import { emptyWorkplace, put } from "./workplace.js";

/** Every file and folder below a folder, with its bytes. */
function contents(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !/^\.git(\/|$)/.test(name));
  const read = (path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : "folder");
  return Object.fromEntries(names.map((name) => [name, read(join(folder, name))]));
}

const THEIRS = {
  json: '\ufeff{\r\n\t// my settings\r\n\t"hooks": {},\r\n\t"theme": "dark" /* é */\r\n}',
  toml: '# mine\nmodel = "m"',
};

describe.each(HOSTS)("$name", (host) => {
  test("a project's files hold nothing of this machine, a second run changes nothing, and --remove leaves no trace", async () => {
    const { project, home, root, heldover } = emptyWorkplace();
    const first = await heldover(["init", "--host", host.name]);
    expect(first.stdout).toContain(`${host.title}: installed`);
    expect(first.stdout).toContain(host.trust(project) ?? "");
    const installed = contents(project);
    const text = Object.values(installed).join("\n");
    expect(text).toMatch(/exec ~\S+ mcp/);
    for (const foreign of [root, dirname(CLI), process.execPath, "npx"]) expect(text).not.toContain(foreign);

    expect((await heldover(["init", "--host", host.name])).stdout).toContain("already installed");
    expect(contents(project)).toEqual(installed);

    expect((await heldover(["init", "--remove"])).stdout).toContain(`${host.title}: removed`);
    expect(contents(project)).toEqual({});
    expect(Object.keys(contents(home)).filter((name) => name.includes("heldover"))).toEqual([]);
  });

  test("--user edits only the home directory, and a project then needs nothing", async () => {
    const { project, heldover } = emptyWorkplace();
    await heldover(["init", "--user", "--host", host.name]);
    expect((await heldover(["init", "--host", host.name])).stdout).toContain("already installed for all projects");
    expect(contents(project)).toEqual({});
  });
});

test("the user's settings and comments stay, and --remove restores each file byte for byte", async () => {
  const { project, heldover } = emptyWorkplace();
  const settings = HOSTS.flatMap((host) => host.settings(project)).filter(({ kind }) => kind in THEIRS);
  for (const { path, kind } of settings) put(path, THEIRS[kind]);
  const before = contents(project);
  expect((await heldover(["init", "--host", ...HOSTS.map(({ name }) => name)])).status).toBe(0);
  for (const { path } of settings) expect(readFileSync(path, "utf8")).toMatch(/(\/\/ my settings|# mine).*heldover/s);
  await heldover(["init", "--remove"]);
  expect(contents(project)).toEqual(before);
});

test("in the home directory, it does not install for all projects unasked", async () => {
  const { home, heldover } = emptyWorkplace();
  const result = await heldover(["init", "--host", "codex"], { cwd: home });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("--user") });
  expect(contents(home)).toEqual({});
});

test("it installs into the hosts that it finds, without running them", async () => {
  const { home, bin, heldover, has } = emptyWorkplace();
  expect(await heldover(["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--host") });
  mkdirSync(join(home, ".gemini"));
  put(join(bin, "codex"), "#!/bin/sh\ntouch ran\n");
  chmodSync(join(bin, "codex"), 0o755);
  const { stdout } = await heldover(["init", "--format", "json"]);
  expect(JSON.parse(stdout).map(({ host }) => host)).toEqual(["codex", "gemini-cli"]);
  expect(has("ran")).toBe(false);
});

test.each([
  ["cut short", '{"mcpServers": {', "not valid JSON (line 1"],
  ["in UTF-16", Buffer.from("\ufeff{}", "utf16le"), "UTF-16"],
])("a file %s leaves its host untouched, and the other hosts are installed", async (_, damaged, cause) => {
  const { project, heldover, has } = emptyWorkplace();
  put(join(project, ".mcp.json"), damaged);
  const { status, stderr } = await heldover(["init", "--host", "claude-code", "pi"]);
  expect(status).toBe(2);
  expect(stderr).toContain(".mcp.json");
  expect(stderr).toContain(cause);
  expect(readFileSync(join(project, ".mcp.json"))).toEqual(Buffer.from(damaged));
  expect([has(".claude"), has(".pi")]).toEqual([false, true]);
});

test("a linked settings file stays a link and keeps its mode, in the folder that the host's variable names", async () => {
  const { root, heldover } = emptyWorkplace();
  const [real, link] = [join(root, "dotfiles", "hooks.json"), join(root, "codex", "hooks.json")];
  put(real, "{}");
  chmodSync(real, 0o600);
  mkdirSync(dirname(link));
  symlinkSync(real, link);
  await heldover(["init", "--user", "--host", "codex"], { env: { CODEX_HOME: dirname(link) } });
  expect(readFileSync(real, "utf8")).toContain("heldover hook codex");
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
});
