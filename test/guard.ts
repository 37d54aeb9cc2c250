import { compileRule } from "../src/guard/compile.js";
import { judge } from "../src/guard/judge.js";
import { actionOf } from "../src/transcript/action.js";

export const toolCall = (tool, input = {}) => ({ tool, input, action: actionOf(tool, input) });

/** `write:PATH`, `read:PATH`, `tool:NAME`, or else a shell command. */
export function callFor(text) {
  const [, kind, name] = /^(write|read|tool):(.*)/.exec(text) ?? [];
  if (kind === "tool") return toolCall(name);
  if (kind) return toolCall(kind === "write" ? "Write" : "Read", { file_path: name, content: "" });
  return toolCall("Bash", { command: text });
}

/** The files that exist are those with "old" in their name. */
export const PLACE = {
  root: "/shop",
  home: "/home/dev",
  gitBranch: "fix-refunds",
  exists: (path) => /\bold\b/.test(path),
};

export const verdictOn = (rule, call, context = {}) =>
  judge(compileRule({ id: "r1", text: rule }), callFor(call), { ...PLACE, ...context });
