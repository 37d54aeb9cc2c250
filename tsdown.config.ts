import { readdirSync } from "node:fs";
import { defineConfig, type UserConfig } from "tsdown";

const common = { platform: "node", target: "node20.19", fixedExtension: false, logLevel: "warn" } satisfies UserConfig;

/** `init` copies a plugin into a host's folder, so each is one file that imports only Node's own modules. */
const plugins = readdirSync("src/hosts/plugins")
  .filter((file) => /^(?!call-hook\.)[\w-]+\.ts$/.test(file))
  .map((file) => ({ ...common, entry: `src/hosts/plugins/${file}`, outDir: "dist/plugins", dts: false }));

export default defineConfig([
  {
    ...common,
    entry: {
      cli: "src/cli/main.ts",
      index: "src/index.ts",
      stats: "src/stats/public.ts",
      client: "src/ledger/remote/public.ts",
      "ai-sdk": "src/adapters/ai-sdk.ts",
      langgraph: "src/adapters/langgraph.ts",
      "openai-agents": "src/adapters/openai-agents.ts",
    },
    dts: true,
  },
  ...plugins,
]);
