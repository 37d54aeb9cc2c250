// One of the caller's messages, with what memory works out about it once.
import { canonical } from "../ledger/canonical-json.js";
import { digest } from "../transcript/digest.js";
import type { Event } from "../transcript/event.js";
import { eventText } from "../transcript/event-text.js";
import { printed } from "../transcript/json.js";
import { messageEvents } from "../transcript/message-events.js";
import { isTurn, messageOf, type Slot, type SlotItem, type Turn } from "./context.js";
import { REASONING_LEFT_OUT, withoutBoundReasoning } from "./messages/bound-reasoning.js";
import { messageTokens, sizeOf } from "./messages/count-tokens.js";
import { type Replacement, resultIn } from "./messages/results.js";
import { isGemini, roleOf, serverCallsOf } from "./messages/shapes.js";
import type { Settings } from "./settings.js";

/** The events of one message, as the `n`th of a session. */
export const eventsOf = (message: unknown, session: string, n: number): Event[] =>
  messageEvents([message], { session, first: n }).filter((event) => event.kind !== "session");

/**
 * Calls and results count by their ids alone: a stub changes a result's text, and a database may reorder an input's
 * keys. Gemini's calls need not have ids, so their input counts too.
 */
export function messageDigest(message: unknown): string {
  const marks = eventsOf(message, "-", 2).flatMap((event) => {
    if (event.kind === "call")
      return isGemini(message) ? event.id + canonical([JSON.parse(printed([event.input]))]) : event.id;
    if (event.kind === "result") return event.call;
    return event.kind === "message" && event.text !== REASONING_LEFT_OUT ? event.text : [];
  });
  return digest(JSON.stringify([roleOf(message), marks]));
}

const lengthOf = (events: readonly Event[]): number => events.reduce((sum, event) => sum + eventText(event).length, 0);

/** `tools` holds the tool of each call so far, and gains this message's. */
export function makeTurn(message: unknown, n: number, tools: Map<string, string>, settings: Settings): Turn {
  const { session, countTokens, smallResult } = settings;
  const events = eventsOf(message, session, n);
  const role = roleOf(message);
  const { tokens: total, media, sealed } = sizeOf(message, countTokens);
  const length = lengthOf(events);
  const serverCalls = serverCallsOf(message);
  const items = events.flatMap((event): SlotItem[] => {
    const { ref } = event;
    const tokens = length > 0 ? Math.round((total * eventText(event).length) / length) : total;
    if (event.kind === "message")
      return [{ ref, tokens, kind: event.author === "human" || event.author === "agent" ? event.author : "system" }];
    if (event.kind === "call") {
      tools.set(event.id, event.tool);
      const call = { ref, tokens, kind: "call", call: event.id, tool: event.tool } as const;
      return [serverCalls.includes(event.id) ? { ...call, server: true } : call];
    }
    if (event.kind !== "result") return [];
    // A result in the agent's own message came from the provider, which may have signed it.
    const result = role === "tool" ? resultIn(message, event.call) : undefined;
    // Text says nothing of how much media takes.
    const own = media && result ? messageTokens(result, countTokens) : tokens;
    const item = { ref, tokens: own, kind: "result", call: event.call, tool: tools.get(event.call) } as const;
    return [result && own > smallResult ? { ...item, clearable: true } : item];
  });
  const turn = {
    kind: "turn",
    n,
    role,
    message,
    digest: messageDigest(message),
    length,
    tokens: total,
    items,
  } as const;
  return { ...turn, ...(media && { media }), ...(sealed && { sealed }) };
}

/** The turn with other results in place of some. A `stub` is final, and any other can still be cleared. */
export function showing(
  turn: Turn,
  replacements: ReadonlyMap<string, Replacement>,
  kind: "stub" | "result",
  { countTokens }: Settings,
): Turn {
  const shown = [...new Map([...(turn.shown ?? []), ...replacements])];
  const items = turn.items.map((item): SlotItem => {
    const shows = item.kind === "result" && item.call !== undefined ? replacements.get(item.call) : undefined;
    if (shows === undefined) return item;
    const tokens = typeof shows === "string" ? countTokens(shows) : messageTokens(shows, countTokens);
    return { ...item, kind, tokens, clearable: kind === "result" };
  });
  return { ...turn, shown, items, tokens: messageTokens(messageOf({ ...turn, shown }), countTokens) };
}

/** For slots that follow a change: the same, without the reasoning that a provider bound to what stood before them. */
export function unbound<Each extends Slot>(slots: readonly Each[], { countTokens }: Settings): Each[] {
  return slots.map((slot) => {
    if (!isTurn(slot) || slot.role !== "agent" || slot.unbound) return slot;
    const message = withoutBoundReasoning(slot.message);
    if (message === slot.message) return slot;
    return {
      ...slot,
      unbound: true,
      sealed: false,
      tokens: messageTokens(message, countTokens),
      items: [...slot.items],
    };
  });
}

/** The turn as the caller now has it. The caller's own object is what gets sent, whatever it has changed. */
export function refreshed(turn: Turn, message: unknown, settings: Settings): Turn | undefined {
  if (message === turn.message) return turn;
  const events = eventsOf(message, settings.session, turn.n);
  const edited = messageDigest(message) !== turn.digest;
  if (edited && (roleOf(message) !== turn.role || turn.items.some((item) => item.call !== undefined))) return undefined;
  const length = lengthOf(events);
  if (length === turn.length && !edited) return { ...turn, message };
  const tokens = messageTokens(messageOf({ ...turn, message }), settings.countTokens);
  return { ...turn, message, length, tokens, items: [...turn.items] };
}
