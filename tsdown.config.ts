import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    stats: "src/stats/public.ts",
    client: "src/ledger/remote/public.ts",
    "ai-sdk": "src/adapters/ai-sdk.ts",
    langgraph: "src/adapters/langgraph.ts",
    "openai-agents": "src/adapters/openai-agents.ts",
  },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: true,
  logLevel: "warn",
});
