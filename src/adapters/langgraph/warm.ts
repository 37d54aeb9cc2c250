/** How many threads' state stays in this process. Another thread's is read back from the ledger, or sent to it whole. */
const WARM_THREADS = 256;

/** Sets a thread's value, and lets go of the one that was set longest ago. */
export function keepWarm<Value>(warm: Map<string, Value>, thread: string, value: Value): void {
  warm.delete(thread);
  warm.set(thread, value);
  for (const oldest of warm.keys()) {
    if (warm.size <= WARM_THREADS) return;
    warm.delete(oldest);
  }
}
