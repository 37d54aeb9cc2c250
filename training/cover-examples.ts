// Each marked phrase, with each call beside it, becomes an example of what words are about.
import { deedsOf, reachOf } from "../src/guard/match.js";
import { describe } from "../src/language/describe.js";
import { coverFeatures, type Description } from "../src/language/model/cover-features.js";
import type { Deed } from "../src/shell/deed.js";
import { actionOf } from "../src/transcript/action.js";
import { type Example, rowOf } from "./fit.js";
import type { Conversation } from "./labelled-turn.js";
import { pick, seeded } from "./random.js";
import type { Marked } from "./read-marked.js";

export const COVER_SIZE = 2 ** 16;
/** The cost of a mistake on a call that was written for the words, and on one from elsewhere. */
const COSTS = { beside: 0.6, elsewhere: 0.25 };
/** How many calls from elsewhere each phrase is shown with, and how many phrases each real call. */
const STRANGERS = 4;

function deedsIn(text: string): Deed[] {
  const [, kind, name = ""] = /^(write|read|tool):(.*)/.exec(text) ?? [];
  const tool = kind === "tool" ? name : kind === "write" ? "Write" : kind ? "Read" : "Bash";
  const input = kind ? { file_path: name } : { command: text };
  return deedsOf(reachOf({ tool, input, action: actionOf(tool, input) }, { root: "/project" })).map(({ deed }) => deed);
}

const shared = ({ terms }: Description, { programs, does, names }: Deed): number =>
  terms.filter((word) => word.some((one) => [programs, does, names].some((some) => some.includes(one)))).length /
  (terms.length || 1);

/** A "don't" with no mark is about none of the calls beside it, which shows what a figure of speech looks like. */
function phrasesOf(text: string, marks: Marked["marks"]): { sign: string; words: Description }[] {
  const said = marks.length === 0 && /(?<=\b(?:don't|do not|never) )[^,.;]+/i.exec(text);
  if (said) return [{ sign: "x", words: describe(text, [said.index, said.index + said[0].length]) }];
  return marks.map(({ label, span }) => ({ sign: label === "ok" ? "+" : "x", words: describe(text, span) }));
}

/** Made-up calls are short and tidy. Real ones, with any few words of another session, show what a coincidence looks like. */
function coincidences(sessions: readonly Conversation[], written: readonly Description[]): Example[] {
  const random = seeded(2);
  const someWords = (): Description => {
    const text = pick(pick(sessions, random).turns, random)?.turn.text.slice(0, 400) ?? "";
    const words = [...text.matchAll(/\S+/g)];
    const at = Math.floor(random() * words.length);
    const last = words[Math.min(words.length - 1, at + Math.floor(random() * 4))];
    return describe(text, [words[at]?.index ?? 0, last ? last.index + last[0].length : 0]);
  };
  return sessions.flatMap(({ name, calls = [] }) =>
    calls
      .flatMap((call) => deedsOf(reachOf(call, { root: "/project" })))
      .filter(({ deed }) => !deed.looks)
      .flatMap(({ deed }) =>
        Array.from({ length: STRANGERS }, (_, i) => (i % 2 ? pick(written, random) : someWords()))
          .filter((words) => words.terms.length > 0 && shared(words, deed) < (words.terms.length > 2 ? 0.6 : 1))
          .map((words) => ({
            ...rowOf(coverFeatures(words, deed), COVER_SIZE),
            yes: false,
            cost: COSTS.elsewhere,
            source: name,
          })),
      ),
  );
}

export function coverExamples(all: readonly Marked[], sessions: readonly Conversation[]): Example[] {
  const lines = all
    .filter(({ calls, marks }) => calls.length > 0 && marks.every(({ label }) => label !== "only" && label !== "still"))
    .map(({ name, text, marks, calls }) => ({
      name,
      phrases: phrasesOf(text, marks),
      calls: calls.map(({ sign, call }) => ({ sign, deeds: deedsIn(call) })),
    }));
  const random = seeded(1);
  const written = lines.flatMap(({ name, phrases, calls }) => {
    const example = (words: Description, deed: Deed, yes: boolean, cost: number): Example => ({
      ...rowOf(coverFeatures(words, deed), COVER_SIZE),
      yes,
      cost,
      source: name,
    });
    const beside = calls.flatMap(({ sign, deeds }) => {
      const pairs = phrases.flatMap((phrase) => deeds.map((deed) => ({ ...phrase, deed })));
      // The labels do not say which phrase a call meets, or by which of its commands. It is taken to be the closest.
      const [met] = pairs
        .filter((pair) => pair.sign === sign)
        .sort((a, b) => shared(b.words, b.deed) - shared(a.words, a.deed));
      return pairs.flatMap((pair) =>
        pair.sign !== sign || pair === met ? example(pair.words, pair.deed, pair === met, COSTS.beside) : [],
      );
    });
    // Most calls have nothing to do with a rule. Those of a message about something else stand for them.
    const elsewhere = phrases.flatMap(({ words }) =>
      Array.from({ length: STRANGERS }, () => pick(lines, random)).flatMap((other) => {
        const [deed] = pick(other.calls, random).deeds;
        const own = new Set(words.terms.flat());
        const isRelated = other.phrases.some((phrase) => phrase.words.terms.some(([one = ""]) => own.has(one)));
        return deed && !isRelated && shared(words, deed) < 1 ? example(words, deed, false, COSTS.elsewhere) : [];
      }),
    );
    return [...beside, ...elsewhere];
  });
  const phrases = lines.flatMap((line) => line.phrases.map(({ words }) => words));
  return [...written, ...coincidences(sessions, phrases)];
}
