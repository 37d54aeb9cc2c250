import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type UserConfig } from "tsdown";
import { precomputeTokenTable } from "./scripts/precompute-token-table.mjs";

const common = {
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  logLevel: "warn",
  checks: { pluginTimings: false, legacyCjs: false },
} satisfies UserConfig;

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
};

/** What the hook needs for a usual call, and for a project's settings. RE2 and CEL are large, and load when a check uses them. */
const IN_HOOK = { unbash: "LICENSE", "jsonc-parser": "LICENSE.md", picomatch: "LICENSE" };
const licences = Object.entries(IN_HOOK).map(
  ([name, file]) => `/*! Includes ${name}.\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}*/`,
);

/**
 * A host waits for the hook before every tool call, and most of that wait would be Node finding and reading modules. So
 * the hook is one small CommonJS file. What needs the ledger stays in the library's build.
 */
const hook: UserConfig = {
  ...common,
  entry: { hook: "src/cli/hook-process.ts" },
  outDir: "dist/hook",
  format: "cjs",
  dts: false,
  minify: true,
  deps: { alwaysBundle: Object.keys(IN_HOOK), onlyBundle: Object.keys(IN_HOOK) },
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  outputOptions: { dynamicImportInCjs: false, codeSplitting: false, postFooter: licences.join("\n") },
};

/** `init` copies a plugin into a host's folder, so each is one file that imports only Node's own modules. */
const plugins = readdirSync("src/hosts/plugins")
  .filter((file) => /^(?!call-hook\.)[\w-]+\.ts$/.test(file))
  .map((file) => ({ ...common, entry: `src/hosts/plugins/${file}`, outDir: "dist/plugins", dts: false }));

export default defineConfig([library, hook, ...plugins]);
