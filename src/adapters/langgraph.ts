export { LedgerSaver } from "./langgraph/saver.js";
