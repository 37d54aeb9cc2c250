import type { Deed } from "../shell/deed.js";
import { lazily } from "../text/memo.js";
import { coverFeatures, type Description } from "./model/cover-features.js";
import { COVER } from "./model/cover-weights.js";
import { logOdds, probability, unpacked } from "./model/linear.js";

const classifier = lazily(() => unpacked(COVER));

/** From 0 to 1: how surely the words are about the deed. This is learned, so it may raise a question and never a denial. */
export const chanceAbout = (words: Description, deed: Deed): number =>
  probability(logOdds(classifier(), coverFeatures(words, deed)));
