import { parse } from "@decimalturn/toml-patch";
import { expect, test } from "vitest";
import { tomlEditor } from "./toml-settings.js";

const editor = tomlEditor({ kind: "toml", path: "", lines: ['command = "sh"', 'args = ["mcp"]'] });

test.each([
  "",
  "# only a comment",
  'model = "m" # mine\n',
  'model = "m"\n\n\n',
  '\xef\xbb\xbfmodel = "m"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"',
  'mcp_servers.docs.command = "docs"\n',
])("%j gains the server once, and comes back byte for byte", (original) => {
  const added = editor.add(original, {});
  expect(parse(added.replace("\xef\xbb\xbf", "")).mcp_servers.heldover).toEqual({ command: "sh", args: ["mcp"] });
  expect(editor.add(added, {})).toBe(added);
  expect(editor.remove(added, {})).toBe(original);
});

test("what the host wrote after the server stays, apart from the server's own tables", () => {
  const later = '\n# trusted\n[projects."/shop"]\ntrust_level = "trusted"\n';
  const text = `${editor.add('model = "m"\n', {})}\n[mcp_servers.heldover.tools.recall]\napproval_mode = "approve"\n${later}`;
  expect(editor.remove(text, {})).toBe(`model = "m"\n${later}`);
});

test.each([
  ['model = "m', "not valid TOML"],
  ['mcp_servers = { docs = { command = "docs" } }', "inline table"],
])("%j is refused: %s", (text, cause) => {
  expect(() => editor.add(text, {})).toThrow(cause);
});
