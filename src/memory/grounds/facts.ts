import type { Entry } from "../../ledger/results.js";
import { digest } from "../../transcript/digest.js";
import type { RememberOptions } from "../memory.js";
import type { Settings } from "../settings.js";
import type { Trace } from "../trace.js";
import { commit, later, requireWriter } from "../writer.js";
import { dependenciesOn } from "./dependencies.js";

/** A conversation's facts. An agent may replace only the version of one that it last read or wrote. */
export function openFacts(settings: Settings, trace: Trace) {
  const { ledger, conversation: branch } = settings;
  const read = new Map<string, number>();
  let position = 0;

  async function facts(): Promise<Entry[]> {
    const entries = await ledger.entries({ branch, kinds: ["fact", "decision"] });
    for (const { id, version } of entries) {
      read.set(id, version);
      position = Math.max(position, version);
    }
    return entries.filter(({ kind }) => kind === "fact");
  }

  return {
    facts,
    async remember(text: string, { key, kind = "fact", dependsOn = [], ttlMs }: RememberOptions): Promise<void> {
      const id = key ?? `${kind}-${digest(text)}`;
      const [old] = await ledger.entries({ branch, ids: [id] });
      const replaces = old && { at: old.version, by: old.by.replace(/^tool:/, "") };
      const grounds = await dependenciesOn(settings, dependsOn);
      const put = { op: "put", id, kind, text, dependsOn: grounds, until: later(settings, ttlMs) } as const;
      if (key !== undefined && old?.status === "retracted" && !old.erased && old.text !== text) {
        // Only the application may bring a retracted key back, and it says something new under it.
        await requireWriter(settings);
        const revived = { ...put, author: "tool", replaces: old.version, revives: true } as const;
        const receipt = await ledger.branch(branch).commit([revived]);
        trace.receipt(receipt);
        if (receipt.head) read.set(id, receipt.head.seq);
        return;
      }
      // `facts()` does not list one that has fallen, so nobody could have read its version, and nobody relies on it.
      const fallen = old?.status === "expired" || old?.status === "suspect" ? old.version : undefined;
      const isNew = key === undefined && fallen === undefined;
      const operation = isNew ? { ...put, ifAbsent: true } : { ...put, replaces: fallen ?? read.get(id) };
      const { head } = await commit(settings, trace, [operation], {
        seen: Math.max(position, read.get(id) ?? 0),
        changes: [{ key: id, text, ...(key !== undefined && replaces && { replaces }) }],
      });
      if (head && key !== undefined) read.set(id, head.seq);
    },
  };
}
