import { defineConfig } from "vite";

// One script and one style sheet, which the server puts inside one page.
export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    lib: {
      entry: "main.tsx",
      formats: ["iife"],
      name: "inspector",
      fileName: () => "inspector.js",
      cssFileName: "inspector",
    },
  },
});
