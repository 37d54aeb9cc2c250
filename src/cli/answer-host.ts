import { loadBundle } from "./load-bundle.js";

/** `heldover hook HOST`. A host waits for it before every tool call, so the rest is loaded only if the ledger is needed. */
export async function answerHost(host: string): Promise<never> {
  const hook = loadBundle("hook");
  let rest: ReturnType<typeof loadBundle<"hook-with-ledger">> | undefined;
  const answered = await hook.hookProcess(host, async () => (rest ??= loadBundle("hook-with-ledger")));
  // Only functions that have run are compiled, so the hook's own code is worth keeping from a run which judged a call.
  if (answered === "call") hook.keepCode();
  rest?.keepCode();
  // Hosts read any other status as a fault or a denial. Exiting also ends whatever ran past its time limit.
  process.exit(0);
}
