// Questions that come of the user's recent words, though these made no rule: what may be a ban, and an offer turned down.
import type { Check } from "../../guard/check.js";
import { endedBy } from "../../guard/ends-rule.js";
import type { Saying } from "../../guard/saying.js";
import { DOUBTFUL_REQUESTS, waive } from "../../guard/waivers.js";
import { refuses } from "../../language/grammar/assent.js";
import { offerIn } from "../../language/grammar/offers.js";
import { closingQuestion } from "../../language/replies.js";
import { compiled } from "../rules/compiled-rules.js";

function mayBeBanned({ ref, unsureBans = [] }: Saying, since: readonly Saying[]): Check[] {
  return unsureBans.flatMap(({ text, holds }) => {
    const rule = { id: ref, text, temporary: holds === "hold" };
    const hasEnded = since.some((_, at) => at > 0 && endedBy(rule, since.slice(0, at + 1), { root: "/" }));
    const checks = hasEnded ? [] : compiled(rule).checks.filter(({ guessed }) => guessed);
    return waive(
      rule,
      checks.map((check) => ({ ...check, tentative: true, rule: { id: ref, text } })),
      since,
    ).checks;
  });
}

/** After "Shall I commit?" and "no", a commit is asked about for the rest of that request. */
function turnedDown({ ref, agent = "", sentences }: Saying, since: readonly Saying[]): Check[] {
  const { phrases = [], isChoice } = agent.includes("?") && refuses(sentences) ? offerIn(agent) : {};
  const rule = { id: ref, text: `${closingQuestion(agent)} ${sentences[0]}` };
  const checks = (isChoice ? [] : phrases)
    .flatMap((phrase) => compiled({ id: ref, text: `Don't ${phrase}.` }).checks)
    .filter(({ action, tentative, target }) => action === "deny" && !tentative && target.kind === "command")
    .map((check): Check => ({ ...check, action: "ask", tentative: true, rule }));
  const [reply, ...later] = since as [Saying, ...Saying[]];
  // The rest of the reply may ask for it after all: "no, fix the test and then commit".
  return waive({ text: rule.text, temporary: true }, checks, [{ ...reply, agent: undefined }, ...later]).checks;
}

export function unsureChecks(sayings: readonly Saying[]): Check[] {
  const request = sayings.at(-1)?.request ?? 0;
  return sayings.flatMap((saying, at) => [
    ...(saying.request + DOUBTFUL_REQUESTS >= request ? mayBeBanned(saying, sayings.slice(at)) : []),
    ...(saying.request === request ? turnedDown(saying, sayings.slice(at)) : []),
  ]);
}
