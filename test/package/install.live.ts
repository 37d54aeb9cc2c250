// Installs the package as a user would, outside the checkout, with no compiler: PATH has only node, npm, git and what git needs.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { publint } from "publint";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { program } from "../../src/cli/program.js";
import { scratch } from "../cli.js";
import { has, onPath } from "../needs.js";
import { session } from "../session.js";
import { ROOT, SUBPATHS, typeErrors } from "./built.js";

const NODE_24 = process.env.HELDOVER_TEST_NODE_24 ?? "";
const NODES = [["this Node", process.execPath]];
if (has("Node 24, named by HELDOVER_TEST_NODE_24", existsSync(NODE_24))) NODES.push(["Node 24", NODE_24]);

const ADAPTERS = SUBPATHS.filter((name) => existsSync(join(ROOT, `${name.replace("heldover", "src/adapters")}.ts`)));
const PEERS = Object.keys(manifest.peerDependencies);
const RULE = "never touch anything under vendor/";
const NPM = {
  npm_config_cache: scratch(),
  // npm looks for this beside the Node that runs it, so under Node 24 it would lose the machine's registry settings.
  npm_config_globalconfig: execFileSync("npm", ["config", "get", "globalconfig"], { encoding: "utf8" }).trim(),
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** An empty project and home of their own, and a way to run a program there. */
function machine(node) {
  const [home, bin, cwd] = [scratch(), scratch(), scratch()];
  symlinkSync(node, join(bin, "node"));
  for (const name of ["npm", "git", "sh", "sed", "basename", "uname"])
    symlinkSync(realpathSync(onPath(name)), join(bin, name));
  writeFileSync(join(cwd, "package.json"), '{ "private": true, "type": "module" }');
  const env = { HOME: home, PATH: [bin, join(cwd, "node_modules/.bin")].join(delimiter), ...NPM };
  const run = (name, args, { input = "", ...options } = {}) => {
    const running = promisify(execFile)(name, args, { cwd, env, ...options });
    running.child.stdin.on("error", () => {}).end(input);
    return running;
  };
  const script = async (code) => (await run("node", ["--input-type=module", "-e", code])).stdout.trim();
  return { cwd, run, script };
}

const importing = (subpaths) => subpaths.map((name, n) => `export * as part${n} from "${name}";\n`).join("");

let tarball: string;
beforeAll(async () => {
  const { cwd, run } = machine(process.execPath);
  await run("npm", ["pack", "--pack-destination", cwd], { cwd: ROOT });
  tarball = join(
    cwd,
    readdirSync(cwd).find((name) => name.endsWith(".tgz")),
  );
});

test("publint finds nothing wrong", async () => {
  expect((await publint({ pkgDir: ROOT, pack: false, level: "warning" })).messages).toEqual([]);
});

describe.each(NODES)("on %s", (_, node) => {
  describe.each([
    ["a tarball, with no install scripts", () => ["--ignore-scripts", tarball]],
    // This is the last commit, which npm builds itself.
    ["a git URL", () => [`git+${pathToFileURL(ROOT)}`]],
  ])("from %s", (_, what) => {
    const { cwd, run, script } = machine(node);
    beforeAll(() => run("npm", ["install", ...what()]));

    test("the command writes a handoff", async () => {
      const input = session().user(`Fix the refund bug. And ${RULE}`).run("npm test", { exit: 1 }).jsonl();
      const { stdout, stderr } = await run("heldover", ["handoff", "-"], { input });
      expect(stdout).toContain(RULE);
      expect(stderr).toBe("");
    });

    test("every command loads", async () => {
      const { stdout } = await run("heldover", ["--help"]);
      for (const command of (await program()).commands) expect(stdout).toContain(`\n  ${command.name()} `);
    });

    test("the command keeps a rule in a ledger, and the hook enforces it", async () => {
      await run("heldover", ["rules", "add", RULE]);
      expect((await run("heldover", ["rules", "list"])).stdout).toContain(RULE);
      const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm -r vendor/lib" } };
      const input = JSON.stringify({ ...call, session_id: "6f1c20aa", cwd });
      expect((await run("heldover", ["hook", "claude-code"], { input })).stdout).toContain('"deny"');
    });

    test("the command installs a host's plugin, and saves the inspector's page", async () => {
      mkdirSync(join(cwd, "shop"));
      await run("heldover", ["init", "--host", "pi"], { cwd: join(cwd, "shop") });
      expect(readdirSync(join(cwd, "shop"), { recursive: true }).join()).toContain("heldover");
      writeFileSync(join(cwd, "session.jsonl"), session().user(RULE).jsonl());
      await run("heldover", ["ui", "session.jsonl", "--out", "page.html"]);
      expect(existsSync(join(cwd, "page.html"))).toBe(true);
    });

    test("the library works and has its types, without the optional peers", async () => {
      expect(PEERS.filter((name) => existsSync(join(cwd, "node_modules", name)))).toEqual([]);
      const plain = importing(SUBPATHS.filter((name) => !ADAPTERS.includes(name)));
      const printed = await script(`${plain}
        import { createHandoff, openLedger } from "heldover";
        const ledger = await openLedger("shop.db");
        await ledger.branch("order").fact("The parcel arrived damaged");
        await ledger.close();
        console.log((await createHandoff([{ role: "user", content: "${RULE}" }])).text);`);
      expect(printed).toContain(RULE);
      expect(typeErrors({ [join(cwd, "use.ts")]: plain })).toEqual([]);
    });

    test("with the peers, each adapter imports and has its types", async () => {
      await run("npm", [
        "install",
        "--ignore-scripts",
        ...PEERS.map((name) => `${name}@${manifest.devDependencies[name]}`),
      ]);
      const sizes = await script(`for (const name of ${JSON.stringify(ADAPTERS)})
        console.log(Object.keys(await import(name)).length);`);
      expect(sizes.split("\n").filter((size) => size > 0)).toHaveLength(ADAPTERS.length);
      expect(typeErrors({ [join(cwd, "use.ts")]: importing(ADAPTERS) })).toEqual([]);
    });
  });
});
