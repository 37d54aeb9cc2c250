import { expect, test } from "vitest";
import { actionOf } from "./action.js";

const PATCH =
  "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n-old\n+new\n*** Delete File: c.ts\n*** End Patch";
const patched = { kind: "edit", paths: ["a.ts", "b.ts", "c.ts"], removed: "old", added: "new" };

test.each([
  ["exec_command", '{"cmd":"ls","workdir":"web"}', { kind: "shell", command: "ls", cwd: "web" }],
  ["shell", { command: ["/bin/zsh", "-lc", "ls | wc"] }, { kind: "shell", command: "ls | wc" }],
  ["shell", { command: ["git", "commit", "-m", "it's"] }, { kind: "shell", command: "git commit -m 'it'\\''s'" }],
  ["apply_patch", PATCH, patched],
  ["apply_patch", { command: PATCH }, patched],
  ["apply_patch", { patchText: PATCH }, patched],
  ["shell", { command: ["apply_patch", PATCH] }, patched],
  [
    "Write",
    { file_path: "C:\\shop\\a.ts", content: "x" },
    { kind: "edit", paths: ["C:\\shop\\a.ts"], removed: "", added: "x" },
  ],
  ["str_replace_editor", { command: "view", path: "a.ts" }, { kind: "read", path: "a.ts" }],
  ["Grep", { pattern: "refund", path: "src" }, { kind: "search", pattern: "refund", path: "src" }],
  ["WebFetch", { url: "https://example.com", prompt: "sum up" }, { kind: "fetch", target: "https://example.com" }],
  ["Agent", { prompt: "look", description: "short" }, { kind: "delegate", task: "look" }],
  ["TodoWrite", {}, { kind: "housekeeping" }],
  ["create", { customer: 7 }, { kind: "other" }],
  ["mcp__shop__bash", { command: "ls" }, { kind: "other" }],
  ["constructor", null, { kind: "other" }],
])("%s with %j", (tool, input, action) => {
  expect(actionOf(tool, input)).toEqual(action);
});
