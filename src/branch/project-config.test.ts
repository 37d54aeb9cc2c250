import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../test/cli.js";
import { readProjectConfig } from "./project-config.js";

function project(content) {
  const root = scratch();
  mkdirSync(join(root, ".heldover"));
  writeFileSync(join(root, ".heldover/config.jsonc"), content);
  return root;
}

test("a project with no settings blocks", async () => {
  for (const root of [scratch(), project("// nothing yet\n")])
    expect(await readProjectConfig(root)).toEqual({ guard: "block", exact: [] });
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
])("%s is refused at its place", async (content, message) => {
  await expect(readProjectConfig(project(content))).rejects.toThrow(`config.jsonc:${message}`);
});
