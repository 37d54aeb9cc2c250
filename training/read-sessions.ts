// Real sessions. Their labels are in sessions/, and their text stays with its owners.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { ToolCall } from "../src/guard/check.js";
import { turnOf } from "../src/record/exact/turn.js";
import { createFold } from "../src/record/fold.js";
import { emptyState } from "../src/record/state.js";
import { mask } from "../src/transcript/mask.js";
import { readTranscript } from "../src/transcript/read-transcript.js";
import type { Conversation, LabelledTurn, Mark, Named } from "./labelled-turn.js";

/** `at` is a message's ref without its session. Spans count in its unmasked text. */
interface Labels {
  readonly session: string;
  readonly keep: readonly (Mark & { readonly at: string })[];
  readonly tasks: readonly { readonly from: string; readonly goal: readonly string[] }[];
  readonly notTyped: readonly string[];
}

/** Spans count in the masked text. */
interface Bans {
  readonly session: string;
  readonly at: string;
  readonly marks: readonly Named[];
}

/** So that a long session counts for no more than a short one. */
const MOST_CALLS = 30;

const linesOf = (file: string | URL): string[] => readFileSync(file, "utf8").trim().split("\n");
const ours = (file: string): string[] => linesOf(new URL(`sessions/${file}`, import.meta.url));

function labelsAt(labels: Labels, at: string, text: string): Omit<LabelledTurn, "turn"> {
  const masked = (offset: number): number => mask(text.slice(0, offset)).length;
  return {
    marks: labels.keep
      .filter((mark) => mark.at === at)
      .map(({ span, kind, holds }) => ({ span: [masked(span[0]), masked(span[1])], kind, holds })),
    mostlyPasted: labels.notTyped.includes(at),
    task: {
      opens: labels.tasks.some(({ from }) => from === at),
      goal: labels.tasks.some(({ goal }) => goal.includes(at)),
    },
  };
}

/** Folds the session as the product does, so that the model trains on the very turns that it will be given. */
async function read(
  file: string,
  labels: Labels,
  bans: readonly Bans[],
): Promise<Pick<Conversation, "turns" | "calls">> {
  const state = emptyState();
  const fold = createFold({ state });
  const found = [];
  const calls: ToolCall[] = [];
  for await (const events of readTranscript(gunzipSync(readFileSync(file)), { onWarning() {} })) {
    for (const event of events) {
      const said = event.kind === "message" && event.author === "human" ? event : undefined;
      const plan = event.kind === "plan" ? ({ text: event.text, via: "plan" } as const) : undefined;
      const source = said ?? plan;
      const turn = source && turnOf(state.conversation, mask(source.text), source);
      fold.add(event);
      if (event.kind === "call") calls.push(event);
      const candidate = state.conversation.candidates.at(-1);
      // A bare "continue" or "thanks" is not read any further.
      if (!turn || candidate?.ref !== event.ref) continue;
      const at = event.ref.split(":").at(-1) ?? "";
      found.push({
        turn,
        pending: candidate.task,
        bans: bans.find((one) => one.at === at)?.marks ?? [],
        ...labelsAt(labels, at, source.text),
      });
    }
  }
  return {
    turns: found.map(({ pending, ...turn }) => ({ ...turn, sequel: "odds" in pending ? pending.sequel : undefined })),
    calls: calls.filter((_, i) => i % Math.ceil(calls.length / MOST_CALLS) === 0),
  };
}

/** The labelled sessions, from a folder that holds each as `NAME.jsonl.gz`, and may hold more labels. Those of the owners in `without` are left out. */
export async function readSessions(folder: string, without: ReadonlySet<string>): Promise<Conversation[]> {
  const owners = new Map(ours("manifest.tsv").map((line) => line.split("\t", 2) as [string, string]));
  const bans: Bans[] = ours("bans.jsonl").map((line) => JSON.parse(line));
  const sessions: Conversation[] = [];
  const more = join(folder, "labels.jsonl");
  for (const line of [...(existsSync(more) ? linesOf(more) : []), ...ours("labels.jsonl")]) {
    const labels: Labels = JSON.parse(line);
    const name = labels.session;
    const [file, owner] = [join(folder, `${name}.jsonl.gz`), owners.get(name) ?? name];
    const own = bans.filter(({ session }) => session === name);
    if (without.has(owner)) continue;
    if (existsSync(file)) sessions.push({ name, owner, ...(await read(file, labels, own)) });
    else console.warn(`Going on without ${file}, which is missing.`);
  }
  return sessions;
}
