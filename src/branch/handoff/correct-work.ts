import { randomUUID } from "node:crypto";
import { HeldoverError } from "../../error.js";
import type { Operation } from "../../kernel/proposal.js";
import type { Ledger } from "../../ledger/ledger.js";
import { digest } from "../../transcript/digest.js";
import { commit, dataOf, type EntryData } from "../entries.js";
import { branchSize } from "../fold/archived-events.js";

/** Records the user's own goal or next action for a branch, as their decision. Returns that entry's id. */
export async function correct(ledger: Ledger, branch: string, what: "goal" | "next", words: string): Promise<string> {
  const text = words.trim();
  if (!text)
    throw new HeldoverError("invalid-correction", `Say what the ${what === "goal" ? "goal" : "next action"} is.`);
  const data: EntryData = { corrects: what, after: await branchSize(ledger, branch) };
  const id = `d${digest(randomUUID())}`;
  const earlier = (await ledger.entries({ branch, kinds: ["decision"] })).filter((it) => dataOf(it).corrects === what);
  await commit(ledger, branch, [
    { op: "put", id, kind: "decision", author: "human", text, data },
    ...earlier.map((entry): Operation => ({ op: "retract", id: entry.id, replacedBy: id })),
  ]);
  return id;
}
