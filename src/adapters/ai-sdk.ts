export { modelHelp } from "./ai-sdk/model-help.js";
export { withMemory } from "./ai-sdk/with-memory.js";
