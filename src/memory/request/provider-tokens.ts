// Providers count differently from us and from each other, and also count the tools' definitions. The usage that one
// reports for a request corrects our count of the next.
import { fields, num, sum } from "../../transcript/json.js";
import { type Calibration, type Context, type Counts, isTurn, type Slot, tokensOf } from "../context.js";
import { bodyOf } from "../messages/shapes.js";
import type { Settings } from "../settings.js";
import { lastReply } from "./boundaries.js";
import { wordsIn } from "./names-seen.js";

interface Usage {
  /** The whole request, cached or not. */
  readonly input: number;
  /** The reply, with its reasoning. */
  readonly output: number;
}

/** Reads any provider's or framework's usage. Undefined if it has no count of input tokens. */
function usageOf(value: unknown): Usage | undefined {
  const u = fields(value);
  const stated = u.input_tokens ?? u.inputTokens ?? u.prompt_tokens ?? u.promptTokenCount ?? u.prompt_token_count;
  const input = num(typeof value === "number" ? value : stated);
  if (input === undefined) return undefined;
  const output = u.output_tokens ?? u.outputTokens ?? u.completion_tokens;
  const gemini = [u.candidatesTokenCount, u.thoughtsTokenCount, u.candidates_token_count, u.thoughts_token_count];
  // Anthropic leaves cached tokens out of `input_tokens`. A proxy that adds its fields to `prompt_tokens` does not.
  const cached = u.input_tokens === undefined ? 0 : sum(u.cache_read_input_tokens, u.cache_creation_input_tokens);
  return { input: input + cached, output: sum(output, ...gemini) };
}

/** Until requests have differed by about this much, a provider is taken to count as high as Claude does. */
const PRIOR = { tokens: 200, scale: 1.4 };
const SCALE = { least: 0.5, most: 3 };
/** How much of the earlier changes still counts after each request. */
const MEMORY = 0.8;
/** The next result may be denser than those before it. */
const MARGIN = 1.15;

/** In a shorter addition, what a provider puts around each message hides how it counts text. */
const LONG_ADDITION = 200;
const USUAL_BARE_SHARE = 0.8;
const NONE: Counts = { ours: 0, theirs: 0 };

/** The provider's tokens for each of ours. */
function scaleOf({ ours, theirs }: Counts = NONE): number {
  const scale = (theirs + PRIOR.tokens * PRIOR.scale) / (ours + PRIOR.tokens);
  return Math.min(SCALE.most, Math.max(SCALE.least, scale));
}

/**
 * The most that each of our tokens may come to in what the provider has not counted yet. Our count includes JSON's keys
 * and escapes, which are half of a short message and almost none of a long one. So new text is taken to have none.
 */
const mostScale = ({ changes, text }: Calibration): number => Math.max(scaleOf(changes), scaleOf(text)) * MARGIN;

/** The most that a request may take by our count, for the provider's to be within `budget`. */
export function budgetInOurTokens({ calibration }: Context, budget: number): number {
  if (!calibration) return budget;
  const { last, changes } = calibration;
  const spare = budget - last.theirs;
  return Math.floor(last.ours + (spare > 0 ? spare / mostScale(calibration) : (spare * MARGIN) / scaleOf(changes)));
}

/** The same for a request that is rewritten, of which the last one's count tells only what is outside the messages. */
export function rewrittenBudget({ calibration }: Context, budget: number): number {
  if (!calibration) return budget;
  const { last, changes } = calibration;
  const outside = Math.max(0, last.theirs - last.ours * scaleOf(changes));
  return Math.floor((budget - outside) / mostScale(calibration));
}

/** How much of our count of the history is text, and not the JSON around it. A handoff is nearly all text. */
export function bareShare({ calibration }: Context): number {
  if (!calibration) return USUAL_BARE_SHARE;
  const { last, changes, text } = calibration;
  return Math.min(1, Math.min(last.theirs / last.ours, scaleOf(changes)) / scaleOf(text));
}

/** For requests that from now on hold so many of our tokens more beside their messages. */
export function withMoreInEachRequest(context: Context, tokens: number): Context {
  const { calibration } = context;
  if (!calibration) return context;
  const theirs = calibration.last.theirs + Math.ceil(tokens * scaleOf(calibration.changes));
  return { ...context, calibration: { ...calibration, last: { ...calibration.last, theirs } } };
}

/** The provider ran a tool of its own, and reports the sum of the requests that this took. */
const usedServerTool = (reply: readonly Slot[]): boolean =>
  reply.some(
    (slot) =>
      isTurn(slot) && slot.role === "agent" && slot.items.some(({ kind, server }) => server || kind === "result"),
  );

/** Encrypted reasoning is billed again as input, at what it took as output. */
function withReasoningBilled(reply: readonly Slot[], output: number): readonly Slot[] {
  const spoken = reply.filter(isTurn).filter(({ role }) => role === "agent");
  const holder = spoken.find(({ sealed }) => sealed);
  const hidden = Math.round(output - tokensOf(spoken));
  if (!holder || hidden <= 0) return reply;
  return reply.map((slot) =>
    slot === holder ? { ...slot, tokens: slot.tokens + hidden, items: [...slot.items] } : slot,
  );
}

/** The tokens of a slot's bare text. JSON takes half of a message at most, so any more is content that has no words. */
function textTokens(slot: Slot, settings: Settings): number {
  if (!isTurn(slot) || slot.media || slot.sealed) return slot.tokens;
  return Math.max(settings.countTokens(wordsIn([slot], settings)), slot.tokens / 2);
}

const summed = (earlier: Counts | undefined, latest: Counts): Counts => ({
  ours: Math.round((earlier?.ours ?? 0) * MEMORY + Math.abs(latest.ours)),
  theirs: Math.round((earlier?.theirs ?? 0) * MEMORY + Math.abs(latest.theirs)),
});

/** Learns from a request that was the one before it and a long addition. */
function textCounts(request: readonly Slot[], change: Counts, old: Calibration, settings: Settings) {
  const from = request.findIndex((slot) => isTurn(slot) && slot.n === old.reply);
  const added = request.slice(from);
  if (from < 0 || change.ours < LONG_ADDITION || change.theirs <= 0 || tokensOf(added) !== change.ours) return old.text;
  const ours = added.reduce((tokens, slot) => tokens + textTokens(slot, settings), 0);
  return ours < LONG_ADDITION ? old.text : summed(old.text, { ours, theirs: change.theirs });
}

/** Takes in the usage of the last reply: the one that is `given`, or else the one that its message carries. */
export function calibrated(context: Context, given: unknown, settings: Settings): Context {
  const { slots, calibration: old } = context;
  const { start } = lastReply(slots);
  const first = slots[start];
  if (!first || !isTurn(first) || first.n === old?.reply) return context;
  const { usage_metadata, usage: own } = bodyOf(first.message);
  const usage = usageOf(given ?? usage_metadata ?? own);
  const reply = slots.slice(start);
  const ours = (context.system ?? 0) + tokensOf(slots.slice(0, start));
  // A count far below ours is not of this request: a stand-in model made it up, or a proxy left the cached part out.
  if (!usage || usage.input < ours / 4 || usedServerTool(reply)) return context;

  const last = { ours, theirs: usage.input };
  const change = { ours: ours - (old?.last.ours ?? ours), theirs: last.theirs - (old?.last.theirs ?? last.theirs) };
  const changes = summed(old?.changes, change.ours * change.theirs > 0 ? change : NONE);
  const text = old && textCounts(slots.slice(0, start), change, old, settings);
  const calibration = { reply: first.n, last, changes, text };
  const billed = withReasoningBilled(reply, usage.output / scaleOf(calibration.changes));
  const whole = (context.whole ?? 0) + tokensOf(billed) - tokensOf(reply);
  return { ...context, calibration, whole, slots: [...slots.slice(0, start), ...billed] };
}
