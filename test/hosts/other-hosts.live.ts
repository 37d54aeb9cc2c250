import { PINNED } from "./install.mjs";
import { liveSuite } from "./live-suite.js";

for (const name of Object.keys(PINNED)) if (name !== "claude-code" && name !== "codex") liveSuite(name, true);
