/**
 * Writes a made-up session as Claude Code would. It is a transcript source itself, and `jsonl()` gives its text.
 *
 * @example session().user("fix the build").run("npm test", { exit: 1 }).edit("a.ts").run("npm test")
 */
export function session({ id = "6f1c20aa-0000-4000-8000-000000000000", cwd = "/shop" } = {}) {
  const lines = [];
  const uuid = (n) => `${id.slice(0, 8)}-0000-4000-8000-${String(n).padStart(12, "0")}`;
  const builder = {
    lines,
    line(record) {
      const n = lines.length + 1;
      const timestamp = new Date(Date.UTC(2026, 2, 2, 9, 0, n)).toISOString();
      const parentUuid = n > 1 ? uuid(n - 1) : null;
      lines.push({ parentUuid, isSidechain: false, cwd, sessionId: id, uuid: uuid(n), timestamp, ...record });
      return builder;
    },
    user: (content, flags = {}) => builder.line({ type: "user", message: { role: "user", content }, ...flags }),
    block: (block) =>
      builder.line({ type: "assistant", message: { id: `msg_${lines.length}`, role: "assistant", content: [block] } }),
    agent: (text) => builder.block({ type: "text", text }),
    /** A call with no result yet. */
    start: (name, input) => builder.block({ type: "tool_use", id: `toolu_${lines.length + 1}`, name, input }),
    call(name, input, content = "", { failed = false, ...flags } = {}) {
      builder.start(name, input);
      return builder.user(
        [{ type: "tool_result", tool_use_id: `toolu_${lines.length}`, content, is_error: failed }],
        flags,
      );
    },
    run: (command, { output = "", exit = 0 } = {}) =>
      builder.call("Bash", { command }, exit === 0 ? output : `Exit code ${exit}\n${output}`, { failed: exit !== 0 }),
    read: (path, content = "") => builder.call("Read", { file_path: path }, content),
    edit: (path, { from = "before", to = "after" } = {}) =>
      builder.call("Edit", { file_path: path, old_string: from, new_string: to }, `The file ${path} has been updated.`),
    reject(name, input, feedback) {
      const refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
      const said = feedback ? ` To tell you how to proceed, the user said:\n${feedback}` : "";
      return builder.call(name, input, refusal + said, { failed: true });
    },
    todos: (...todos) =>
      builder.call(
        "TodoWrite",
        { todos: todos.map(([content, status]) => ({ content, status })) },
        "Todos have been modified.",
      ),
    interrupt: () => builder.user("[Request interrupted by user]"),
    compact(summary) {
      builder.line({
        type: "system",
        subtype: "compact_boundary",
        parentUuid: null,
        compactMetadata: { trigger: "auto" },
      });
      return builder.user(`This session is being continued from a previous conversation.\n${summary}`, {
        isCompactSummary: true,
      });
    },
    jsonl: () => lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
    async *[Symbol.asyncIterator]() {
      yield Buffer.from(builder.jsonl());
    },
  };
  return builder;
}
