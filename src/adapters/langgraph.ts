export { memoryMiddleware } from "./langgraph/middleware.js";
export { LedgerSaver } from "./langgraph/saver.js";
