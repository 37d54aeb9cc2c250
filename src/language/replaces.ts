// A later value replaces an earlier one for the same thing. A rule that is ended by mistake is lost unseen, so both
// must be understood whole: the same thing, in the same scope, and nothing else that the earlier one asks for.
import { memo } from "../text/memo.js";
import { choicesIn, preferenceIn } from "./conventions/choices.js";
import type { Setting } from "./conventions/setting.js";
import { conventionsIn } from "./conventions/stated.js";
import { anyOf, plain } from "./words.js";

/** The later words add to the earlier ones, make one exception, or only wonder. */
const ADDS = anyOf(`(?:can|may) also|(?:is|are) (?:also )?(?:fine|ok|okay|allowed)|either|what if|should (?:we|i)|maybe|
  (?:for|in|on|just|only) (?:this|that)(?! (?:\\w+ )?(?:repo|project|codebase|point|reason|end|note|team|company))|this once|(?<!(?:chang|again).*)this time|for once|for now|temporarily`);
/** The earlier words ask for something more, which still stands. */
const ASKS_MORE =
  /(?:[.;,]| and| but) (?:also |please )?(?:never|always|(?:don'?t|do not)(?! (?:ask|worry|panic|blame|laugh))|keep|make sure|no(?! exceptions))\b/g;

const settingsIn = memo(1000, (text): readonly Setting[] => {
  const [conventions, choices] = [conventionsIn(text), choicesIn(text)];
  // "Google-style docstrings" chooses a style, and does not just ask for docstrings.
  const isNamed = conventions.some(({ value }) => value !== "yes" && value !== "no");
  return [isNamed ? conventions : choices, conventions].find((some) => some.length > 0) ?? preferenceIn(text);
});

function overrides(later: readonly Setting[], earlier: Setting): boolean {
  // Words that turn the old value down, with no scope of their own, reach it wherever it held.
  const namesIt = later.some(({ value, refused }) => refused && value === earlier.value);
  const same = later.filter(
    ({ thing, scope }) => thing === earlier.thing && (scope === earlier.scope || (scope === "" && namesIt)),
  );
  if (same.some(({ value, refused }) => value === earlier.value && !refused)) return false;
  return same.some(({ value, refused, adds }) => (refused ? value === earlier.value : !adds));
}

/** Whether the rule `later` gives a new value to everything that the rule `earlier` sets. */
export function replaces(later: string, earlier: string): boolean {
  const now = settingsIn(later);
  if (now.length === 0) return false;
  const was = settingsIn(earlier);
  const wanted = was.filter(({ refused }) => !refused);
  if (wanted.length === 0 || !wanted.every((setting) => overrides(now, setting))) return false;
  const more = [...plain(earlier).matchAll(ASKS_MORE)].some(({ index }) => {
    const rest = plain(earlier).slice(index);
    return conventionsIn(rest).length === 0 && !was.some(({ value }) => rest.includes(value.toLowerCase()));
  });
  return !more && !ADDS.test(plain(later));
}
