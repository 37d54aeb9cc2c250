// Each page's shell examples, run in order on one scratch machine. What a page shows must be what is printed.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { put } from "../hosts/workplace.js";
import { has, onPath } from "../needs.js";
import { hasPostgres, postgres } from "../postgres.js";
import { freePort } from "../postgres-server.js";
import { blocksOf, PAGES, textOf } from "./pages.js";
import { terminal } from "./terminal.js";

/** The only commands that are not run: they install, build or start the tests, and .ci/run has them. */
const NOT_RUN = /^npm (?:ci|test|run [\w:]+)(?: && |\s*(?:#.*)?$)/;

/** These exit with 1 when they find something, as the examples mean them to. */
const FINDS = /^heldover (?:audit|rules test)\b/;
const SERVES = /^heldover (?:serve|ui)\b(?!.* --out )/;

/** What the pages write for the reader's own servers and ids, with ours. Nothing may leave loopback. */
async function standIns(page) {
  const port = await freePort();
  const database = textOf(page).includes("db.example.com") && new URL(await (await postgres()).create());
  return [
    [/^heldover serve(?!.* --port )/, "$& --port 7878"],
    [/\b7878\b/g, port],
    [/0\.0\.0\.0/g, "127.0.0.1"],
    [/postgres:\/\/heldover@db\.example\.com\/heldover/g, database.href],
    [/db\.example\.com/g, database.host],
    [/https:\/\/heldover\.example\.com/g, `http://127.0.0.1:${port}`],
    [/\b3f9a1c0b77de\b/, "$(heldover tokens list | sed -n '$$s/ .*//p')"],
  ];
}

/** A block's commands, each with the output that the page shows for it, if any. */
function commandsIn({ lang, text }) {
  if (lang === "sh") return text.split(/(?<!\\)\n/).flatMap((line) => (/^(?:#|$)/.test(line) ? [] : [{ line }]));
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [line, ...shown] = part.trimEnd().split("\n");
      return { line, shown: shown.join("\n") };
    });
}

function runnable(line) {
  return NOT_RUN.test(line) ? runnable(line.replace(NOT_RUN, "")) : line;
}

/** A line "…" stands for any lines. */
function fits(output, shown) {
  const literal = (line) => `${line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\n`;
  const pattern = shown.split("\n").map((line) => (line === "…" ? "(?:.*\n)*?" : literal(line)));
  return new RegExp(`^${pattern.join("")}$`).test(`${output.trimEnd()}\n`);
}

function expectShown(output, shown, label) {
  // The second check always fails, with a difference to read.
  if (!fits(output, shown)) expect(output, label).toBe(`${shown}\n(as the page shows it)`);
}

test("shown output fits only with the same lines in the same order", () => {
  const shown = ["a.\nb\nc", "a.\n…", "…\nb\n…", "a.\n…\nc", "a.\nb", "..\nb\nc", "…\nc\n…\nb"];
  expect(shown.map((each) => fits("a.\nb\nc\n", each))).toEqual([true, true, true, true, false, false, false]);
});

function opened() {
  const shell = terminal();
  onTestFinished(shell.close);
  return shell;
}

const pagesWith = (language) => PAGES.filter((page) => blocksOf(page, language).length > 0);
const runsSomething = (page) =>
  blocksOf(page, "sh", "console")
    .flatMap(commandsIn)
    .some(({ line }) => runnable(line));
const hasTools = hasPostgres && has("curl", onPath("curl") !== undefined);

test.runIf(hasTools).each(PAGES.filter(runsSomething))("the commands of %s run", async (page) => {
  const [shell, replacements] = [opened(), await standIns(page)];
  let printed = "";
  for (const block of blocksOf(page, "sh", "console", "markdown")) {
    // Markdown is an excerpt from what was last printed, with blank lines put in by the formatter.
    if (block.lang === "markdown") {
      expectShown(printed, ["…", ...block.text.split(/\n+/).flatMap((line) => [line, "…"])].join("\n"), block.text);
      continue;
    }
    for (const { line, shown } of commandsIn(block)) {
      const typed = replacements.reduce((text, [from, to]) => text.replace(from, to), runnable(line));
      if (typed === "") continue;
      expect(typed, "an address with no stand-in").not.toMatch(/:\/\/(?!(?:\w+@)?127\.0\.0\.1:)/);
      const { status, output } = await (SERVES.test(typed) ? shell.serve(typed.replace(/ &\B/, "")) : shell.run(typed));
      expect(FINDS.test(line) ? [0, 1] : [0], `${line}\n${output}`).toContain(status);
      if (shown !== undefined) expectShown(output, shown, line);
      printed = output;
    }
  }
});

test.each(pagesWith("jsonc"))("the project settings of %s load, with their checks", async (page) => {
  const { project, run } = opened();
  const statusWith = async (text) => {
    put(join(project, ".heldover/config.jsonc"), text);
    return run("heldover rules test --tool refund --input '{\"amount\": 1}'");
  };
  for (const { text } of blocksOf(page, "jsonc")) {
    expect(await statusWith(text)).toEqual({ status: 0, output: expect.stringMatching(/^Allowed/) });
    expect(await statusWith(text.replace('"', '"un'))).toMatchObject({ status: 2 });
  }
});

test.each(pagesWith("json"))("the MCP settings of %s start the server", async (page) => {
  const { project, env } = opened();
  for (const { text } of blocksOf(page, "json")) {
    const client = new Client({ name: "test", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ ...JSON.parse(text).mcpServers.heldover, cwd: project, env }));
    for (const { name } of (await client.listTools()).tools) expect(textOf(page)).toContain(`\`${name}\``);
  }
});
