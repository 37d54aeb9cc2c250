// A model rarely sees refs, so it may also cite a result by its call's id or its tool's name.
import type { CallEvent, Ref } from "../../transcript/event.js";
import { makeRef, parseRef } from "../../transcript/ref.js";
import type { Settings } from "../settings.js";

/** A tool's result or a user's message, as the archive has it. */
export interface Cited {
  readonly ref: Ref;
  readonly text: string;
  readonly time: string;
  /** With a result: the call that gave it. */
  readonly call?: Pick<CallEvent, "tool" | "input">;
}

/** Stands for the user's latest message. */
const USER = "user";

/** How many events are searched: back from the newest, or from the one that a ref names. */
const WINDOW = 400;

export async function findCited(settings: Settings, name: string): Promise<Cited | undefined> {
  const { ledger, conversation: branch, session } = settings;
  // A handoff cites an event by its number alone.
  const number = parseRef(`${session}:${name.replace(/^\[|\]$/g, "")}`);
  const ref = number ? makeRef(session, number.n, number.part) : parseRef(name) && name;
  const named = ref ? await ledger.archive.get({ ref, branch }) : null;
  const end = named?.place ?? (await ledger.archive.read({ branch, limit: 0 })).size;
  const kept = [];
  for (let after = Math.max(0, end - WINDOW); after < end; ) {
    const page = await ledger.archive.read({ branch, after, limit: end - after });
    kept.push(...page.events.filter((found) => found.state === "kept"));
    after = Math.max(page.next, after + 1);
  }

  const calls = new Map<string, CallEvent>();
  let cited: Cited | undefined;
  for (const { event, time } of kept) {
    if (event.kind === "call") calls.set(event.id, event);
    const isNamed = event.ref === named?.ref;
    if (event.kind === "message" && event.author === "human" && (isNamed || name === USER))
      cited = { ref: event.ref, text: event.text, time };
    const call = event.kind === "result" && event.outcome === "ok" ? calls.get(event.call) : undefined;
    if (event.kind === "result" && call && (isNamed || name === call.id || name === call.tool))
      cited = { ref: event.ref, text: event.text, time, call };
  }
  return cited;
}
