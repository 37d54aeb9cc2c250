import { detach, oneLine } from "../../text/cut.js";
import { memo } from "../../text/memo.js";
import { sentencesOf } from "../../text/sentences.js";
import { anyOf, coverage, plain, topicWords } from "../../text/words.js";
import type { Ref } from "../../transcript/event.js";
import { freshness, removeWhere, trim } from "../bounded.js";
import type { Effect, Quote } from "../record.js";

interface Claim extends Quote {
  readonly at: number;
  readonly words: readonly string[];
  readonly weight: number;
}

export interface ClaimsState {
  readonly claims: Claim[];
  /** Actions that the agent said it had taken, with no call to show for them. */
  readonly unbacked: (Quote & { readonly words: readonly string[] })[];
}

const LIMITS = { claims: 40, perMessage: 3, shortest: 30, longest: 320, text: 3500, unbacked: 4 };

/** What makes a sentence of the agent's worth passing on. */
const MARKS: readonly (readonly [weight: number, pattern: RegExp])[] = [
  // A diagnosis: the dearest thing to work out again.
  [
    1,
    anyOf(`root cause|(?:the|real|actual|main|likely) (?:issue|problem|bug|cause|culprit|reason|catch)(?: here)?(?: is| was|(?=[:.!]))|caused by|comes from|turns out|
    that'?s (?:why|the (?:bug|problem|issue))|which (?:is why|explains)|found (?:it|the \\w+)|(?:happens|fails|failed|failing|breaks) (?:because|when)`),
  ],
  [0.9, /根本原因|原因是|问题(?:是|在于|出在)|原因は/],
  // A doubt, or work left undone.
  [
    0.85,
    anyOf(`not (?:sure|certain|yet|verified|tested)|i (?:haven'?t|have not|didn'?t|did not|couldn'?t|could not|wasn'?t able to|was unable to)|untested|unverified|caveat|
    still (?:needs?|fail\\w*|missing|open)|remaining|pre-?existing|follow-up|known (?:issue|limitation)|you(?:'ll| will) need to|i was wrong|i suspect`),
  ],
  // A way that was tried or weighed, and given up.
  [
    0.75,
    anyOf(
      "(?:won'?t|doesn'?t|didn'?t|wouldn'?t|can'?t|cannot|does not|did not) (?:work|help|be (?:used|changed|modified))|dead end|reverted|ruled out|not (?:possible|supported|eligible|allowed)",
    ),
  ],
  // A conclusion.
  [
    0.7,
    anyOf(
      "the (?:fix|solution)(?: is)?(?=:| )|i recommend|my recommendation|key (?:insight|finding|difference)|this means|confirm(?:s|ed) that|the (?:total|cheapest|fastest|answer)|because",
    ),
  ],
];
/** The opening of a turn's last message is its answer, whatever its wording. */
const ANSWER = 0.65;
const NARRATES = anyOf(
  "^(?:now |first,? |next,? |ok(?:ay)?,? )?(?:let me|let's|i'll|i will|i'm going|i need to|you're (?:absolutely )?(?:right|correct)|i understand|thank|i apologi[sz]e|if you|please|here(?:'s| is| are))",
);

function prose(markdown: string): string {
  return markdown.slice(0, LIMITS.text).replace(/```[\s\S]*?(?:```|$)|^[|#].*/gm, "");
}

function keep(state: ClaimsState, claim: Claim): void {
  const words = new Set(claim.words);
  // The newest word on a subject wins.
  removeWhere(
    state.claims,
    (old) => old.text === claim.text || (old.ref !== claim.ref && coverage(old.words, words) >= 0.6),
  );
  state.claims.push(claim);
  trim(state.claims, LIMITS.claims, (old) => old.weight * freshness(old.at, claim.at, 200));
}

export function carryClaim(state: ClaimsState, quote: Quote, at: number): void {
  keep(state, { ...quote, at, words: topicWords(quote.text), weight: 0.5 });
}

/** Keeps the findings and doubts in a masked message. `answers` says that it ended the agent's turn. */
export function addClaims(state: ClaimsState, ref: Ref, at: number, message: string, answers: boolean): void {
  const lower = answers ? "" : message.slice(0, LIMITS.text).toLowerCase().replaceAll("’", "'");
  if (!answers && !MARKS.some(([, pattern]) => pattern.test(lower))) return;
  const text = prose(message);
  const sentences = sentencesOf(text);
  const found: Claim[] = [];
  for (let i = 0; i < sentences.length; i++) {
    const { text: sentence, span } = sentences[i] as (typeof sentences)[number];
    const said = plain(sentence);
    if (NARRATES.test(said) || /[?？]$/.test(said)) continue;
    const marked = MARKS.find(([, pattern]) => pattern.test(said))?.[0] ?? 0;
    const weight = Math.max(marked, answers && i < 3 && found.length === 0 ? ANSWER : 0);
    if (weight === 0) continue;
    // "Found it." and "The cause is this:" only announce the sentence that follows.
    const next = sentences[i + 1];
    const announces = sentence.length < 60 || said.endsWith(":");
    const joined =
      announces &&
      next &&
      next.span[0] - span[1] < 6 &&
      !NARRATES.test(plain(next.text)) &&
      !/[:?]\**$/.test(next.text);
    const quoted = oneLine(text.slice(span[0], joined ? next.span[1] : span[1]));
    if (joined) i++;
    const words = topicWords(quoted);
    const whole = quoted.length >= LIMITS.shortest && quoted.length <= LIMITS.longest && !/:\**$/.test(quoted);
    if (whole && words.length >= 4) found.push({ ref, at, text: detach(quoted), words, weight });
  }
  const best = found.toSorted((a, b) => b.weight - a.weight).slice(0, LIMITS.perMessage);
  for (const claim of found) if (best.includes(claim)) keep(state, claim);
}

const DONE =
  "added|booked|cancell?ed|charged|refunded|sent|emailed|issued|updated|changed|removed|applied|processed|scheduled|transferred|submitted|upgraded|created|deleted";
/** "One bag has been added", "I have refunded the fee": the thing acted on is in the first group that matches. */
const CLAIMED_ACT = new RegExp(
  `([^,.]{3,60}) (?:has|have) (?:now |also |already |all )?been (?:successfully )?(${DONE})\\b|\\bi(?:'ve| have) (?:now |also |successfully )?(${DONE}) ([^,.]{3,40})`,
);
const CLAIMED_SHIPPING =
  /^(?:done[.,!:—– ]+)?(?:i(?:'ve| have)? )?(?:(?:also|now|successfully|committed and) )*(pushed|committed|deployed|published)\b/;

const wordsOfKey = memo(200, topicWords);

/** Notes each outside action that `message` reports and that no call among `effects` could have been. */
export function checkClaimedActs(
  state: ClaimsState,
  ref: Ref,
  message: string,
  effects: readonly Effect[],
  editsFiles: boolean,
): void {
  if (editsFiles && !/\b(?:[pP]ushed|[cC]ommitted|[dD]eployed|[pP]ublished)\b/.test(message)) return;
  const done = (): Set<string> =>
    new Set(
      effects
        .filter((effect) => effect.state !== "failed")
        .slice(-40)
        .flatMap(({ key }) => wordsOfKey(key)),
    );
  for (const { text } of sentencesOf(prose(message)).slice(0, 40)) {
    if (text.length > LIMITS.longest) continue;
    if (!text.includes("ed") && !text.includes("sent")) continue;
    const said = plain(text);
    // Among files, "has been added" is an edit, and the edits are on record.
    const act = editsFiles ? null : CLAIMED_ACT.exec(said);
    const words = topicWords(act ? (act[1] ?? act[4] ?? "") : (CLAIMED_SHIPPING.exec(said)?.[1] ?? ""));
    const verb = topicWords(act?.[2] ?? act?.[3] ?? "");
    if (
      words.length === 0 ||
      /\b(?:not|no|once|if|when|after|until)\b/.test(said) ||
      backs(done(), [...words, ...verb])
    )
      continue;
    state.unbacked.push({ ref, text: detach(oneLine(text)), words });
    trim(state.unbacked, LIMITS.unbacked);
  }
}

/** "bag" is backed by `update_baggages`. */
function backs(done: ReadonlySet<string>, words: readonly string[]): boolean {
  return words.some(
    (word) => done.has(word) || (word.length >= 3 && [...done].some((other) => other.startsWith(word))),
  );
}

export function backClaims(state: ClaimsState, effectKey: string): void {
  if (state.unbacked.length === 0) return;
  const done = new Set(topicWords(effectKey));
  removeWhere(state.unbacked, ({ words }) => backs(done, words));
}

/** The claims that bear on the work in hand, the most telling first. Those from before `since` must share its words. */
export function rankClaims(
  state: ClaimsState,
  inHand: ReadonlySet<string>,
  since: number,
  asks: readonly number[],
  now: number,
): Quote[] {
  // Each time that the user speaks again, what the agent said before is more likely to have been overtaken.
  const overtaken = (at: number): number => 0.75 ** Math.min(6, asks.filter((asked) => asked > at).length);
  const worth = ({ weight, words, at }: Claim): number =>
    weight *
    overtaken(at) *
    (0.3 + freshness(at, now, 60)) *
    (at >= since ? 1 + coverage(words, inHand) : 1.5 * coverage(words, inHand));
  return state.claims
    .filter((claim) => worth(claim) >= 0.2 && !state.unbacked.some(({ text }) => claim.text.includes(text)))
    .sort((a, b) => worth(b) - worth(a))
    .slice(0, 12)
    .map(({ ref, text }) => ({ ref, text }));
}
