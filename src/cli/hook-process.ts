import type { WithLedger } from "../hosts/hook/respond.js";
import { runHook } from "../hosts/hook/run.js";
import type { Moment } from "../hosts/host.js";

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    process.stdin.on("data", (chunk: Buffer) => chunks.push(chunk));
    process.stdin.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}

/** Answers the payload on standard input, and says what it was about. */
export async function hookProcess(host: string, withLedger: WithLedger): Promise<Moment["kind"] | undefined> {
  const { output, about } = await runHook(host, readInput(), withLedger);
  if (output) await new Promise((done) => process.stdout.on("error", done).write(output, done));
  return about;
}
