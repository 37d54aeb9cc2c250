// Which words of a text name something that the speaker forbids or permits. This is learned, and so only ever a guess.
import { memo } from "../text/memo.js";
import { piecesOf } from "./model/pieces.js";
import { shippedTagger } from "./model/shipped-tagger.js";
import { TAGS, type Tagger, tag } from "./model/tagger.js";
import type { Sentence } from "./sentences.js";

/** `confines`: only these places may change. `freezes`: nothing may. */
export type Stance = Exclude<(typeof TAGS)[number], "none">;

export interface Phrase extends Sentence {
  readonly stance: Stance;
  /** From 0 to 1. */
  readonly chance: number;
}

const BANS = ["forbids", "confines", "freezes"] as const;
/** A word from this probability up belongs to the phrase beside it. */
const JOINS = 0.3;
const MOST_PIECES = 400;

export function readStances(text: string, tagger: Tagger): Phrase[] {
  const pieces = piecesOf(text).slice(0, MOST_PIECES);
  const chances = tag(
    tagger,
    pieces.map(({ features }) => features),
  );
  const chanceOf = (at: number, stances: readonly Stance[]): number =>
    stances.reduce((sum, stance) => sum + (chances[at]?.[TAGS.indexOf(stance)] ?? 0), 0);
  return [BANS, ["permits"] as const].flatMap((stances) => {
    const runs: number[][] = [];
    for (const [at, { form }] of pieces.entries()) {
      if (chanceOf(at, stances) < JOINS || /^(?:[,;:.!?()"-]|<line>|n?or|and)$/.test(form)) continue;
      if (runs.at(-1)?.at(-1) === at - 1) runs.at(-1)?.push(at);
      else runs.push([at]);
    }
    return runs.map((run): Phrase => {
      const span = [pieces[run[0] ?? 0]?.span[0] ?? 0, pieces[run.at(-1) ?? 0]?.span[1] ?? 0] as const;
      const weight = (stance: Stance): number => run.reduce((sum, at) => sum + chanceOf(at, [stance]), 0);
      const [stance = "forbids"] = [...stances].sort((a, b) => weight(b) - weight(a));
      return { text: text.slice(...span), span, stance, chance: Math.max(...run.map((at) => chanceOf(at, stances))) };
    });
  });
}

export const stancesIn = memo(500, (text) => readStances(text, shippedTagger()));
