import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.js";

/** Installing needs the registry, and packing rebuilds dist/, so this runs apart from the other tests. */
export default defineConfig({
  test: { ...usual.test, include: ["test/package/*.live.ts"], testTimeout: 900_000, hookTimeout: 900_000 },
});
