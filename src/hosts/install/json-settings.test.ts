import fc from "fast-check";
import { getNodeValue } from "jsonc-parser";
import { expect, test } from "vitest";
import { MCP_SERVER } from "../hook-command.js";
import { jsonEditor } from "./json-settings.js";
import { treeOf } from "./json-text.js";

const handler = { type: "command", command: "heldover hook codex" };
const editor = jsonEditor({ kind: "json", path: "", mcp: true, hooks: [{ event: "Stop", handler }] });
const settingsIn = (text) => JSON.parse(JSON.stringify(getNodeValue(treeOf(text))));

const theirs = { hooks: [{ type: "command", command: "say done" }] };
const settings = fc.record(
  {
    hooks: fc.record(
      { Stop: fc.array(fc.constant(theirs), { maxLength: 2 }), Other: fc.constant([]) },
      { requiredKeys: [] },
    ),
    mcpServers: fc.constantFrom({}, { docs: { url: "http://localhost//docs" } }),
    theme: fc.constant("dark"),
  },
  { requiredKeys: [] },
);

/** Writes a value with the given gaps between its tokens, as an editor or a person might have. */
function untidy(value, gap, trailingCommas) {
  if (typeof value !== "object") return JSON.stringify(value);
  const list = Array.isArray(value);
  const items = Object.entries(value).map(
    ([key, inner]) => `${gap()}${list ? "" : `"${key}": `}${untidy(inner, gap, trailingCommas)}`,
  );
  const body = items.join(",") + (trailingCommas && items.length > 0 ? "," : "") + gap();
  return list ? `[${body}]` : `{${body}}`;
}

test("whatever the layout, adding keeps every setting, is idempotent, and removing gives back the same bytes", () => {
  const gaps = fc.infiniteStream(
    fc.constantFrom("", " ", "\n", "\n  ", "\n\n\t", " /* voil\xc3\xa0 */", " // a, b }\n"),
  );
  fc.assert(
    fc.property(settings, gaps, fc.boolean(), fc.boolean(), fc.boolean(), (value, gap, commas, crlf, mark) => {
      const plain = `${mark ? "\xef\xbb\xbf" : ""}${untidy(value, () => gap.next().value, commas)}\n`;
      const original = crlf ? plain.replaceAll("\n", "\r\n") : plain;
      const empties = {};
      const added = editor.add(original, empties);
      expect(settingsIn(added)).toEqual({
        ...value,
        hooks: { ...value.hooks, Stop: [...(value.hooks?.Stop ?? []), { hooks: [handler] }] },
        mcpServers: { ...value.mcpServers, heldover: MCP_SERVER },
      });
      if (crlf) expect(added).not.toMatch(/[^\r]\n/);
      expect(editor.add(added, empties)).toBe(added);
      expect(editor.remove(added, empties)).toBe(original);
    }),
    { numRuns: 400 },
  );
});

test.each(["", "\n", "// mine\n", "\xef\xbb\xbf"])(
  "a file with no value in it (%j) is filled and emptied again",
  (original) => {
    const empties = {};
    const added = editor.add(original, empties);
    expect(settingsIn(added).mcpServers).toEqual({ heldover: MCP_SERVER });
    expect(editor.remove(added, empties)).toBe(original);
  },
);

test("a hook that the user put beside Heldover's stays", () => {
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [handler, ...theirs.hooks] }] } });
  expect(settingsIn(editor.remove(text, {}))).toEqual({ hooks: { Stop: [theirs] } });
});

test("an older version's hooks are replaced, not doubled", () => {
  const old = { hooks: [{ ...handler, timeout: 1 }] };
  const text = JSON.stringify({ hooks: { Stop: [old, theirs], PreCompact: [old] } });
  expect(settingsIn(editor.add(text, {})).hooks).toEqual({ Stop: [theirs, { hooks: [handler] }] });
});

test("a server that the user named heldover is neither replaced nor removed", () => {
  const own = { mcpServers: { heldover: { command: "heldover", args: ["mcp"] } } };
  expect(settingsIn(editor.remove(editor.add(JSON.stringify(own), {}), {}))).toEqual(own);
});

test.each([
  ['{\n"a": 1\n"b": 2}', "line 3: comma expected"],
  ['{"hooks": []}', "hooks should be an object"],
  ['{"hooks": {"Stop": {}}}', "hooks.Stop should be an array"],
  ["[]", "its content should be an object"],
])("%j is refused: %s", (text, cause) => {
  expect(() => editor.add(text, {})).toThrow(cause);
});
