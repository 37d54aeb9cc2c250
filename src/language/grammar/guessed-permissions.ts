// Permissions in wordings that the grammar cannot parse. They end no rule, and waive only a ban that was guessed too.
import { describe } from "../describe.js";
import { stancesIn } from "../read-stances.js";
import type { Span } from "../sentences.js";
import type { Permission } from "./permissions.js";

const LEAST = 0.6;

/** Permission, given by saying `said`, for the calls that the words at `span` of `text` may be about. */
export const describedBy = (said: string, text: string, span?: Span): Permission => ({
  said,
  wanted: [{ target: { kind: "described", words: describe(text, span), except: [], looking: true }, fit: "implies" }],
  lasts: "request",
  words: [],
});

export const guessedPermissions = (sentence: string): Permission[] =>
  stancesIn(sentence)
    .filter(({ stance, chance }) => stance === "permits" && chance >= LEAST)
    .map(({ span }) => describedBy(sentence, sentence, span));
