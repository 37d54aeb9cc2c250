import { homedir } from "node:os";
import { type Command, Option, type OptionValues } from "commander";
import { gitBranchAt } from "../branch/git-branch.js";
import { readProjectConfig } from "../branch/project-checks.js";
import { HeldoverError } from "../error.js";
import type { GuardRule, ToolCall } from "../guard/check.js";
import { dataDirectory, findProject } from "../ledger/project.js";
import { actionOf } from "../transcript/action.js";
import { formatOption } from "./options.js";
import { print, printJson, warn } from "./output.js";

function callOf({ command, write, tool, input = "{}" }: OptionValues): ToolCall {
  if (command !== undefined) return { tool: "Bash", input: { command }, action: { kind: "shell", command } };
  if (write !== undefined)
    return {
      tool: "Write",
      input: { file_path: write },
      action: { kind: "edit", paths: [write], removed: "", added: "" },
    };
  if (tool === undefined)
    throw new HeldoverError("usage", "Say what to try: --command CMD, --write PATH or --tool NAME.");
  try {
    const parsed: unknown = JSON.parse(input);
    return { tool, input: parsed, action: actionOf(tool, parsed) };
  } catch {
    throw new HeldoverError("usage", `--input must be JSON, such as '{"amount": 300}'.`);
  }
}

/** Adds `rules test`, and returns it so that the caller can add the options that `rulesInForce` reads. */
export function defineRulesTest(
  rules: Command,
  rulesInForce: (options: OptionValues) => Promise<readonly GuardRule[]>,
): Command {
  return rules
    .command("test")
    .description("say what the guard would do with a call, without running it (exit 1: blocked)")
    .option(
      "--rule <text>",
      "try this rule alone, in place of the rules in force; may be repeated",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .addOption(new Option("--command <line>", "a shell command").conflicts(["write", "tool"]))
    .addOption(new Option("--write <path>", "a file to change").conflicts("tool"))
    .option("--tool <name>", "any other tool")
    .addOption(new Option("--input <json>", "that tool's input").conflicts(["command", "write"]))
    .addOption(formatOption())
    .action(async (options: OptionValues) => {
      const call = callOf(options);
      const [{ compileRule, describeBlocks }, { judge }] = await Promise.all([
        import("../guard/compile.js"),
        import("../guard/judge.js"),
      ]);
      const { root } = findProject();
      const tried: GuardRule[] | undefined = options.rule?.map((text: string) => ({ id: "ID", text }));
      const config = tried ? undefined : await readProjectConfig(root);
      const checks = (tried ?? (await rulesInForce(options))).flatMap(compileRule);
      const place = { root, cwd: process.cwd(), home: homedir(), gitBranch: gitBranchAt(root) };
      const verdict = judge(checks, call, {
        ...place,
        mode: config?.guard,
        exact: config?.exact,
        protect: [dataDirectory()],
      });

      if (verdict.kind === "deny") process.exitCode = 1;
      const blocks = tried && (describeBlocks(checks) ?? null);
      if (options.format === "json") return printJson({ ...verdict, blocks });
      if (verdict.kind === "allow") print("Allowed.");
      else
        print(
          `${verdict.kind === "deny" ? "Blocked" : "Allowed, with a reminder"}. The agent would read:\n\n${verdict.text}`,
        );
      if (config && config.guard !== "block") warn(`the guard is set to "${config.guard}" in this project.`);
      if (tried && verdict.kind !== "deny")
        warn(blocks ? `the rule blocks ${blocks}.` : "the rule names nothing that is sure enough to block.");
    });
}
