import { defineConfig } from "vitest/config";
import { hasCorpus } from "./test/needs.js";

export default defineConfig({
  test: {
    include: ["{src,test,web}/**/*.test.{ts,tsx}"],
    setupFiles: ["test/setup.ts"],
    tags: [
      { name: "corpus", description: "Reads public transcripts that are not in the repository.", skip: !hasCorpus() },
    ],
    // LangGraph's checkpoint validation suite uses the global `describe` and `it`.
    globals: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
