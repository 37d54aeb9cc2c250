// The agent's findings and doubts. Only recent ones are ever quoted, so a message is not read until a record is asked for.
import { type Finding, findingsIn } from "../../language/agent/findings.js";
import { coverage, topicWords } from "../../language/words.js";
import { detach } from "../../text/cut.js";
import type { Ref } from "../../transcript/event.js";
import { freshness, ranked, removeWhere } from "../bounded.js";
import type { Claim, Quote } from "../record.js";

interface Found extends Claim {
  readonly at: number;
  readonly words: readonly string[];
}

/** A masked message of the agent's. */
interface Remark extends Quote {
  readonly at: number;
}

export interface ClaimsState {
  /** The claims of each recent message that had any, oldest first. */
  readonly found: (readonly Found[])[];
  /** Later than all of those. */
  readonly unread: Remark[];
}

const LIMITS = { messages: 30, events: 1500, perMessage: 2, text: 3500, quoted: 8 };

/** What each kind is worth, and after how many events it has lost half of that. */
const WORTH: Record<Finding["kind"], { readonly weight: number; readonly halfLife: number }> = {
  diagnosis: { weight: 1, halfLife: 80 },
  "given-up": { weight: 0.9, halfLife: 250 },
  doubt: { weight: 0.7, halfLife: 50 },
  conclusion: { weight: 0.7, halfLife: 60 },
};
const LEAST_WORTH = 0.3;

function claimsIn({ ref, at, text: message }: Remark): Found[] {
  const findings = findingsIn(message);
  const best = ranked(findings, ({ kind }) => WORTH[kind].weight).slice(0, LIMITS.perMessage);
  return findings
    .filter((finding) => best.includes(finding))
    .map(({ kind, text }) => ({ ref, at, kind, text: detach(text), words: topicWords(text) }));
}

export function addRemark({ unread }: ClaimsState, { ref, at, text }: Remark): void {
  unread.push({ ref, at, text: text.length > LIMITS.text ? detach(text.slice(0, LIMITS.text)) : text });
  while (at - (unread[0] as Remark).at > LIMITS.events) unread.shift();
}

/** Reads the waiting messages, newest first, until there are enough. When this is done makes no difference to the result. */
export function readRemarks({ found, unread }: ClaimsState, now: number): void {
  const newest: Found[][] = [];
  for (const remark of unread.splice(0).reverse()) {
    const claims = newest.length < LIMITS.messages ? claimsIn(remark) : [];
    if (claims.length > 0) newest.unshift(claims);
  }
  found.push(...newest);
  found.splice(0, found.length - LIMITS.messages);
  removeWhere(found, ([first]) => now - (first?.at ?? 0) > LIMITS.events);
}

export function carryClaim(state: ClaimsState, quote: Quote, at: number): void {
  readRemarks(state, at);
  const kind = findingsIn(quote.text)[0]?.kind ?? "conclusion";
  state.found.push([{ ...quote, at, kind, words: topicWords(quote.text) }]);
}

export function withdrawClaims(state: ClaimsState, withdrawn: (ref: Ref) => boolean, now: number): void {
  readRemarks(state, now);
  removeWhere(state.found, (claims) => claims.some(({ ref }) => withdrawn(ref)));
}

/** Where the work stands, as far as claims are judged by it. */
interface Present {
  readonly now: number;
  /** The words of the current task, and when it began. Claims from before then must share them. */
  readonly inHand: ReadonlySet<string>;
  readonly since: number;
  /** When the user spoke. */
  readonly asks: readonly number[];
}

/** The claims that bear on the work in hand, the most telling first. */
export function rankClaims(state: ClaimsState, { now, inHand, since, asks }: Present): Claim[] {
  readRemarks(state, now);
  const claims = state.found.flat();
  // Each time that the user speaks again, what the agent said before is more likely to have been overtaken.
  const overtaken = (at: number): number => 0.85 ** Math.min(6, asks.filter((asked) => asked > at).length);
  const worth = ({ kind, words, at }: Found): number =>
    WORTH[kind].weight *
    overtaken(at) *
    (0.3 + freshness(at, now, WORTH[kind].halfLife)) *
    (at >= since ? 1 + coverage(words, inHand) : 1.5 * coverage(words, inHand));
  // The newest word on a subject wins.
  const replaces = (later: Found, old: Found): boolean =>
    later.text === old.text || (later.ref !== old.ref && coverage(old.words, new Set(later.words)) >= 0.6);
  const standing = claims.filter(
    (claim, i) => worth(claim) >= LEAST_WORTH && !claims.slice(i + 1).some((later) => replaces(later, claim)),
  );
  return ranked(standing, worth)
    .slice(0, LIMITS.quoted)
    .map(({ ref, kind, text }) => ({ ref, kind, text }));
}
