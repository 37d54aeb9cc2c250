import QuickLRU from "quick-lru";

/** What this process keeps of its most recent threads. Another thread's is read back from the ledger, or sent to it whole. */
export const threadCache = <Value>() => new QuickLRU<string, Value>({ maxSize: 256 });
