// Stubs and previews in place of large results. Each says how `recall` reads the rest.
import { namesIn } from "../../record/work/names.js";
import type { ResultEvent } from "../../transcript/event.js";
import { mask } from "../../transcript/mask.js";
import { isTurn, type Slot, type SlotItem, type Turn, tokensOf } from "../context.js";
import type { Settings } from "../settings.js";
import { eventsOf, showing, unbound } from "../turn.js";
import { opensReply, roleAt } from "./boundaries.js";

/** What a stub may spend on identifiers, and on the start of an error, in characters. */
const STUB_NAMES = 240;
const STUB_ERROR = 160;

/** An id cannot be guessed or searched for again; a name in code can. */
const NAME_ORDER = ["id", "file", "identifier"] as const;

function stubOf({ ref, text, outcome }: ResultEvent, tokens: number): string {
  const masked = mask(text);
  const names: string[] = [];
  let room = STUB_NAMES;
  const found = namesIn(masked);
  for (const { text: name } of NAME_ORDER.flatMap((kind) => found.filter((name) => name.kind === kind))) {
    if (name.length >= room) continue;
    names.push(name);
    room -= name.length + 1;
  }
  const start = outcome === "failed" ? ` It failed: ${JSON.stringify(masked.trim().slice(0, STUB_ERROR))}.` : "";
  const named = names.length > 0 ? ` It named: ${names.join(" ")}` : "";
  return `[Cleared: ${tokens} tokens. Recall ${ref} to read them.${start}${named}]`;
}

/** A turn's results that pass a test, each with text to stand for it. */
function textsFor(turn: Turn, items: readonly SlotItem[], session: string, textOf: typeof stubOf): Map<string, string> {
  const results = eventsOf(turn.message, session, turn.n).filter((event) => event.kind === "result");
  return new Map(
    items.flatMap(({ call, ref, tokens }) => {
      const result = results.find((event) => event.call === call);
      return result ? [[result.call, textOf({ ...result, ref }, tokens)] as const] : [];
    }),
  );
}

const clearableIn = ({ items }: Slot, { keepTools }: Settings): SlotItem[] =>
  items.filter(({ clearable, tool = "" }) => clearable && !keepTools.includes(tool));

/** The fewest tokens that the slots could take with stubs. It is quick, and writing the stubs is not. */
export const leastWithStubs = (slots: readonly Slot[], settings: Settings): number =>
  slots.reduce((sum, slot) => {
    const cleared = clearableIn(slot, settings).reduce((tokens, item) => tokens + item.tokens, 0);
    return sum + (isTurn(slot) && !slot.sealed ? Math.max(0, slot.tokens - cleared) : 0);
  }, 0);

/** Puts stubs in place of the large results before `end`. The slots themselves, if there are none. */
export function clearBefore(slots: readonly Slot[], end: number, settings: Settings): readonly Slot[] {
  const first = slots.findIndex((slot, i) => i < end && clearableIn(slot, settings).length > 0);
  if (first < 0) return slots;
  const rest = slots.slice(first).map((slot, i) => {
    const items = first + i < end ? clearableIn(slot, settings) : [];
    if (!isTurn(slot) || items.length === 0) return slot;
    return showing(slot, textsFor(slot, items, settings.session, stubOf), "stub", settings);
  });
  return [...slots.slice(0, first), ...unbound(rest, settings)];
}

/** Clears the results that so many model calls have seen. */
export function clearSeen(slots: readonly Slot[], calls: number, settings: Settings): readonly Slot[] {
  const replies = slots.flatMap((_, i) => (opensReply(slots, i) ? i : []));
  return clearBefore(slots, replies.at(-calls) ?? 0, settings);
}

/** The start of each large result, in about `share` of its size. */
function previews(turn: Turn, share: number, settings: Settings): Turn {
  const large = turn.items.filter((item) => item.clearable);
  const texts = textsFor(turn, large, settings.session, ({ ref, text }) => {
    const whole = mask(text);
    const start = whole.slice(0, Math.floor(whole.length * share)).replace(/\p{Surrogate}$/u, "");
    return `${start}\n[Cut to fit. Recall ${ref} with offset ${start.length} to read on.]`;
  });
  return showing(turn, texts, "result", settings);
}

/** Cuts the results that the model has yet to see, if they take more than `tokens`. */
export function shortenLatest(slots: readonly Slot[], tokens: number, settings: Settings): readonly Slot[] {
  const start = slots.findLastIndex((_, i) => roleAt(slots, i) === "agent") + 1;
  const isResult = (slot: Slot): slot is Turn => isTurn(slot) && slot.role === "tool";
  const latest = slots.slice(start);
  let shortened = latest;
  // Tokens are not spread evenly through a text, so the first guess may be too long.
  for (let share = 1, tries = 0; tries < 4; tries++) {
    const size = tokensOf(shortened.filter(isResult));
    if (size <= tokens) break;
    share = tries === 3 ? 0 : (share * 0.9 * tokens) / size;
    shortened = latest.map((slot) => (isResult(slot) ? previews(slot, share, settings) : slot));
  }
  return shortened === latest ? slots : [...slots.slice(0, start), ...shortened];
}
