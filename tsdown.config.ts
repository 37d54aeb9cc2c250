import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type UserConfig } from "tsdown";
import { precomputeTokenTable } from "./scripts/precompute-token-table.mjs";

const common = { platform: "node", target: "node20.19", fixedExtension: false, logLevel: "warn" } satisfies UserConfig;

const library: UserConfig = {
  ...common,
  entry: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    stats: "src/stats/public.ts",
    client: "src/ledger/remote/public.ts",
    "server-worker": "src/server/worker.ts",
    "ai-sdk": "src/adapters/ai-sdk.ts",
    langgraph: "src/adapters/langgraph.ts",
    "openai-agents": "src/adapters/openai-agents.ts",
  },
  dts: true,
  plugins: [precomputeTokenTable],
  checks: { pluginTimings: false },
};

/**
 * A host waits for the hook before every tool call, and most of that wait would be Node finding and linking modules. So
 * the hook is CommonJS, with its shell parser inside it. What needs the ledger stays in the library's build.
 */
const hook: UserConfig = {
  ...common,
  entry: { hook: "src/cli/hook-process.ts" },
  outDir: "dist/hook",
  format: "cjs",
  checks: { legacyCjs: false },
  dts: false,
  deps: { alwaysBundle: ["unbash"], onlyBundle: ["unbash"] },
  footer: `/*! Includes unbash.\n\n${readFileSync("node_modules/unbash/LICENSE", "utf8")}*/`,
  outputOptions: {
    dynamicImportInCjs: false,
    // Left to itself the bundler puts its helpers in a lazy chunk, which then loads with its libraries on every run.
    codeSplitting: { groups: [{ name: "runtime", test: /rolldown.runtime/ }] },
  },
};

/** `init` copies a plugin into a host's folder, so each is one file that imports only Node's own modules. */
const plugins = readdirSync("src/hosts/plugins")
  .filter((file) => /^(?!call-hook\.)[\w-]+\.ts$/.test(file))
  .map((file) => ({ ...common, entry: `src/hosts/plugins/${file}`, outDir: "dist/plugins", dts: false }));

export default defineConfig([library, hook, ...plugins]);
