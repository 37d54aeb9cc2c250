// How each coding agent is made to answer one question: headless, and with its tools, hooks and servers off.
import { join } from "node:path";
import type { HelperName } from "../../branch/help/helper-names.js";
import { fields, list, str } from "../../transcript/json.js";

export interface HelperProgram {
  /** What it must find in its working directory, by path. */
  readonly files?: Readonly<Record<string, string>>;
  readonly variables?: Readonly<Record<string, string>>;
  /** The arguments that make it answer standard input. `output` runs it with other arguments. */
  arguments(output: (args: readonly string[]) => Promise<string>, directory: string): Promise<readonly string[]>;
}

/** Takes the place of the program's own system prompt, which is long and is about writing code. */
const ROLE = "You read a record of a conversation and answer with one JSON object. You use no tools.";

const CODEX_FEATURES = [
  "hooks",
  "shell_tool",
  "multi_agent",
  "apps",
  "plugins",
  "view_image",
  "image_generation",
  "goals",
];

export const HELPER_PROGRAMS: Readonly<Record<HelperName, HelperProgram>> = {
  claude: {
    // `--bare` would turn off a subscription's login too.
    arguments: async () => [
      ...["-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"],
      ...["--tools", "", "--system-prompt", ROLE],
    ],
  },
  codex: {
    files: { "role.md": ROLE },
    async arguments(output, directory) {
      // No switch turns off all servers, and `--ignore-user-config` would also drop the user's choice of provider.
      const servers = list(JSON.parse(await output(["mcp", "list", "--json", "--disable", "plugins"])));
      const disabled = servers.map((server) => `${JSON.stringify(str(fields(server).name))}={enabled=false}`);
      const settings = [
        `model_instructions_file=${JSON.stringify(join(directory, "role.md"))}`,
        'web_search="disabled"',
        "agents.enabled=false",
        "notify=[]",
        `mcp_servers={${disabled.join(",")}}`,
      ];
      return [
        // `apply_patch` cannot be taken away, and the sandbox refuses what it would write.
        ...["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
        ...CODEX_FEATURES.flatMap((feature) => ["--disable", feature]),
        ...settings.flatMap((setting) => ["-c", setting]),
        "-",
      ];
    },
  },
  gemini: {
    files: {
      "role.md": ROLE,
      ".gemini/settings.json": JSON.stringify({
        tools: { core: [] },
        hooksConfig: { enabled: false },
        skills: { enabled: false },
      }),
    },
    // It reads a directory's settings only if it trusts the directory, which here is Heldover's own.
    variables: { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_SYSTEM_MD: "role.md" },
    arguments: async () => ["--extensions", "none", "--allowed-mcp-server-names", "none"],
  },
};
