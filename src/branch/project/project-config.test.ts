import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/cli.js";
import { readProjectConfig } from "./project-config.js";

function project(content) {
  const root = scratch();
  mkdirSync(join(root, ".heldover"));
  writeFileSync(join(root, ".heldover/config.jsonc"), content);
  return root;
}

test("a project with no settings blocks", async () => {
  for (const root of [scratch(), project("// nothing yet\n")])
    expect(await readProjectConfig(root)).toEqual({ guard: "block", exact: [], problems: [] });
});

test.each(["utf8", "utf16le"])(
  "settings are read from %s with a byte order mark, comments and CRLF",
  async (encoding) => {
    const text =
      '\ufeff{\r\n// ours\r\n"guard": "remind", "progress": "NOW.md", "checks": [{ "rule": "Größe", "path": "a" },],\r\n}';
    const root = project(Buffer.from(text, encoding));
    expect(await readProjectConfig(root)).toMatchObject({
      guard: "remind",
      progress: join(root, "NOW.md"),
      exact: [{ rule: { text: "Größe" } }],
    });
  },
);

test.each([
  ['{\n  "guard": "remind"\n  "budget": 1 }', "3:3: comma expected"],
  ['{ "gaurd": "off" }', '1:3: there is no setting "gaurd"'],
  ['{ "guard": "off", "guard": "block" }', '1:19: "guard" is set twice'],
  ['{ "budget": "2k" }', '1:13: "budget" must be a whole number'],
  ['{ "progress": "../notes.md" }', '1:15: "progress" must be a Markdown file inside'],
  ['{ "checks": [{ "rule": "a" }] }', "1:14: a check needs one of"],
  ['{ "checks": [null] }', '1:14: a check needs "rule"'],
  ['{ "checks": [{ "rule": "a",\n"command": "(" }] }', '2:12: "command" cannot be used'],
  ['{ "checks": [{ "rule": "a",\n"when": "input.a >" }] }', '2:9: "when" cannot be used'],
  ['{ "checks": [{ "rule": "a",\n"when": "inptu.a > 1" }] }', '2:9: "when" cannot be used: it has no variable "inptu"'],
])("%s is reported at its place", async (content, message) => {
  expect((await readProjectConfig(project(content))).problems[0]).toContain(`config.jsonc:${message}`);
});

test.each([
  ['"gaurd": "off",', {}],
  ['"guard": "of",', {}],
  ['"guard": off,', {}],
  ["'guard': 'off',", {}],
  ['"guard": "remind"', { guard: "remind" }],
  ['"guard": "remind",,', { guard: "remind" }],
  ['"retentionDays": 3,65,', {}],
  ['"retentionDays": 9 0,', {}],
  ['"progress": "a\\q.md",', {}],
])("%s costs no other setting", async (line, kept) => {
  const text = `{\n"budget": 900,\n"checks": [{ "rule": "a", "path": "a" }],\n${line}\n"progress": "NOW.md" }`;
  const root = project(text);
  const { exact, problems, ...settings } = await readProjectConfig(root);
  expect(settings).toEqual({ guard: "block", budget: 900, progress: join(root, "NOW.md"), ...kept });
  expect([exact.length, problems[0]]).toEqual([1, expect.stringMatching(/config.jsonc:[45]:/)]);
});

test.each([
  '{ "rule": "b", "comand": "x" }',
  '{ "rule": "b", "command": "(" }',
  '{ "rule": "b", "command": "a\\.b" }',
  '{ "rule": "b", "tool": "Bash", when: "false" }',
])("the check %s costs no other check", async (check) => {
  const root = project(`{ "checks": [{ "rule": "a", "path": "a" }, ${check}, { "rule": "c", "path": "c" }] }`);
  const { exact, problems } = await readProjectConfig(root);
  expect(exact.map(({ rule }) => rule.id)).toEqual(["check-1", "check-3"]);
  expect(problems.at(-1)).toContain("This check is left out");
});
