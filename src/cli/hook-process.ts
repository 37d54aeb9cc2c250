import type { WithLedger } from "../hosts/hook/respond.js";
import { runHook } from "../hosts/hook/run.js";
import type { Moment } from "../hosts/host.js";

/** Answers the payload on standard input, and says what it was about. */
export async function hookProcess(host: string, withLedger: WithLedger): Promise<Moment["kind"] | undefined> {
  const { output, about } = await runHook(host, process.stdin, withLedger);
  if (output) await new Promise((done) => process.stdout.on("error", done).write(output, done));
  return about;
}
