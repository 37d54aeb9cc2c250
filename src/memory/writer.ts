import { randomUUID } from "node:crypto";
import { HeldoverError } from "../error.js";
import type { Operation, Receipt } from "../kernel/proposal.js";
import type { Writer } from "../kernel/state.js";
import type { Entry } from "../ledger/data.js";
import type { Ledger } from "../ledger/ledger.js";
import { digest } from "../transcript/digest.js";
import type { Settings } from "./settings.js";
import type { Trace } from "./trace.js";

/** An agent's tools write in its name, so the kernel refuses them once it has handed the conversation over. */
export const asAgent = ({ ledger, agent }: Settings): Ledger => ledger.as({ kind: "tool", id: agent, session: agent });

async function writerOf({ ledger, conversation }: Settings): Promise<Writer | undefined> {
  return (await ledger.branches({ ids: [conversation] }))[0]?.writer;
}

/** The agent that holds the conversation. Until the first handoff, every agent may write. */
export async function holder(settings: Settings): Promise<string | undefined> {
  const writer = await writerOf(settings);
  return writer && "session" in writer ? writer.session : undefined;
}

export function refusal(agent: string, { code, check, reason }: Receipt): HeldoverError {
  if (code === "entry-exists" || code === "version-changed")
    return new HeldoverError(
      "conflict",
      `Agent ${agent} changed nothing: the fact was set since it last read it. Read the facts again, then decide.`,
    );
  return new HeldoverError(check === "writer" ? "fenced" : "refused", `Agent ${agent} changed nothing: ${reason}.`);
}

async function commit(
  settings: Settings,
  trace: Trace,
  operations: readonly Operation[],
  known?: Parameters<Trace["receipt"]>[1],
): Promise<Receipt> {
  const receipt = await asAgent(settings).propose({ id: randomUUID(), branch: settings.conversation, operations });
  trace.receipt(receipt, known);
  if (receipt.disposition === "commit") return receipt;
  throw refusal(settings.agent, receipt);
}

/** Prepare, then Fence and Activate together. `brief` runs in between, so a taker that may write has its handoff. */
export async function transfer(
  settings: Settings,
  trace: Trace,
  to: string,
  brief: () => Promise<void>,
): Promise<void> {
  const abandoned = (await writerOf(settings))?.phase === "prepared";
  const abort: Operation[] = abandoned ? [{ op: "writer", step: "abort" }] : [];
  await commit(settings, trace, [...abort, { op: "writer", step: "prepare", to }]);
  await brief();
  await commit(settings, trace, [
    { op: "writer", step: "fence" },
    { op: "writer", step: "retarget", to },
    { op: "writer", step: "activate" },
  ]);
}

/** A conversation's facts. An agent may replace only the version of one that it last read or wrote. */
export function openFacts(settings: Settings, trace: Trace) {
  const { ledger, conversation: branch } = settings;
  const read = new Map<string, number>();
  let position = 0;

  return {
    async facts(): Promise<Entry[]> {
      const entries = await ledger.entries({ branch, kinds: ["fact"] });
      for (const { id, version } of entries) {
        read.set(id, version);
        position = Math.max(position, version);
      }
      return entries;
    },

    async remember(text: string, key: string | undefined): Promise<void> {
      const id = key ?? `fact-${digest(text)}`;
      const [old] = await ledger.entries({ branch, ids: [id] });
      const replaces = old && { at: old.version, by: old.by.replace(/^tool:/, "") };
      const put = { op: "put", id, kind: "fact", text } as const;
      const operation = key === undefined ? { ...put, ifAbsent: true } : { ...put, replaces: read.get(id) };
      const { head } = await commit(settings, trace, [operation], {
        seen: Math.max(position, read.get(id) ?? 0),
        changes: [{ key: id, text, ...(key !== undefined && replaces && { replaces }) }],
      });
      if (head && key !== undefined) read.set(id, head.seq);
    },
  };
}
