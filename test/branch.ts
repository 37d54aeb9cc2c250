import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { captureTranscript } from "../src/branch/capture/capture.js";
import { branchHandoff } from "../src/branch/handoff/branch-handoff.js";
import { rulesInForce } from "../src/branch/rules/rules-in-force.js";
import { openLedger } from "../src/ledger/open.js";
import { scratch } from "./cli.js";

export const sessionId = (digit) => `${String(digit).repeat(8)}-0000-4000-8000-000000000000`;

/** A ledger and a folder of transcripts. Each call takes a new handle, so that it starts cold, as a hook does. */
export async function workplace(where = ":memory:", options = {}) {
  const root = scratch();
  const ledger = await openLedger(where, { root, ...options });
  onTestFinished(() => ledger.close());
  const cold = () => ledger.as(ledger.principal);
  const save = (session) => {
    const path = join(root, `${session.lines[0].sessionId}.jsonl`);
    writeFileSync(path, session.jsonl());
    return path;
  };
  return {
    root,
    ledger,
    save,
    capture: (session, more) => captureTranscript(cold(), save(session), more),
    rules: async (branch, more) => (await rulesInForce(cold(), { branch, ...more })).map(({ text }) => text),
    handoff: async (branch, more) => (await branchHandoff(cold(), branch, more)).text,
  };
}
