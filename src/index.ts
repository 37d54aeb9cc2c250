export * from "./audit/public.js";
export { HeldoverError } from "./error.js";
export * from "./handoff/public.js";
export * from "./ledger/public.js";
export * from "./memory/public.js";
