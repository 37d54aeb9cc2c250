// What it costs to rewrite a request. A provider charges a tenth of its price for what it has cached, and more than its
// price to cache something new. So all that a rewrite keeps is paid for again, twelve times over.
import { type Context, tokensOf } from "../context.js";
import type { Settings } from "../settings.js";
import { lastCut } from "./boundaries.js";
import { bareShare } from "./provider-tokens.js";

/** As shares of the input price. Of all providers' rates, these make a rewrite dearest. */
const PRICE = { cacheRead: 0.1, cacheWrite: 1.25 };

const HANDOFF = { usual: 3500, least: 1200, share: 1 / 4, smallest: 180 };
/** Older messages that stay as they are get a share of the room. A small room gives more, to hold an exchange or two. */
const RECENT = { share: 1 / 32, least: 800, mostShare: 1 / 5 };
/** From this share of the room on, a long run is rewritten as soon as that pays. */
const PRESSURE = 2 / 3;
const SMALL_BUDGET = 25_000;
/** The tokens of a full page from `recall`. */
const A_RECALL = 5000;

export interface RewritePlan {
  /** The tokens that a handoff may take. */
  readonly handoff: number;
  /** The tokens of older messages that may stay beside it. */
  readonly recent: number;
  /** Whether to rewrite now, though the request still fits. */
  pays(): boolean;
}

export const usualHandoff = ({ handoffBudget, budget }: Settings): number =>
  handoffBudget ?? Math.min(HANDOFF.usual, Math.max(HANDOFF.smallest, Math.floor(budget * HANDOFF.share)));

/** The tokens that can be cached for the price of reading a history. */
const affordableIn = (history: number): number => (history * PRICE.cacheRead) / PRICE.cacheWrite;

/** What a rewrite changes, beside the older messages. */
export interface Circumstances {
  /** What the messages may take. */
  readonly room: number;
  /** The tokens of memory's tools, if this is the request that brings them in. */
  readonly tools: number;
  /** The tokens that were cut from the latest results, which the full history would have to cache. */
  readonly cut: number;
}

/** A rewrite keeps no more than that, so that even its own step costs no more than it would without memory. */
export function planRewrite(context: Context, { room, tools, cut }: Circumstances, settings: Settings): RewritePlan {
  const { slots, whole = 0 } = context;
  const size = tokensOf(slots);
  // The latest step is new either way.
  const latest = tokensOf(slots.slice(lastCut(slots)));
  const cached = Math.max(whole - cut, size) - latest;
  const affordable = (affordableIn(cached) + cut) * bareShare(context) - tools;
  const usual = usualHandoff(settings);
  const handoff = settings.handoffBudget ?? Math.floor(Math.min(usual, Math.max(HANDOFF.least, affordable)));
  const anExchange = Math.min(RECENT.least, room * RECENT.mostShare);
  const usualRecent = Math.max(room * RECENT.share, anExchange);
  // In a small budget, even the shortest handoff takes a few steps to pay for itself.
  const least = settings.budget < SMALL_BUDGET ? anExchange : 0;
  const recent = Math.max(least, Math.min(usualRecent, affordable - handoff));

  function pays(): boolean {
    // The tools cost the whole cache, so all that stays is paid for again even if nothing else changes.
    if (tools > 0 && cut > 0) return size - latest > Math.max(affordable, handoff + recent);
    // The first rewrite has no earlier savings to draw on, so it waits until it can pay for a recall too.
    const reserve = tools > 0 ? A_RECALL : 0;
    const halves = handoff + recent + latest < size / 2;
    return size > room * PRESSURE && affordable >= usual + usualRecent + reserve && halves;
  }
  return { handoff, recent, pays };
}
