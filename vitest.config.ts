import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,web}/**/*.test.{ts,tsx}"],
    setupFiles: ["test/setup.ts"],
    // LangGraph's checkpoint validation suite uses the global `describe` and `it`.
    globals: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
