// Outside actions that an agent says it has taken.
import { oneLine } from "../../text/cut.js";
import { sentencesOf } from "../sentences.js";
import { plain, topicWords } from "../words.js";
import { proseOf } from "./prose.js";

export interface ClaimedAct {
  readonly sentence: string;
  /** Topic words for what was acted on, and for the act. */
  readonly object: readonly string[];
  readonly verb: readonly string[];
}

const LIMITS = { text: 3500, sentences: 40, sentence: 320 };

const DONE =
  "added|booked|cancell?ed|charged|refunded|sent|emailed|issued|updated|changed|removed|applied|processed|scheduled|transferred|submitted|upgraded|created|deleted";
/** "One bag has been added", "I have refunded the fee": the thing acted on is in the first group that matches. */
const ANY_ACT = new RegExp(
  `([^,.]{3,60}) (?:has|have) (?:now |also |already |all )?been (?:successfully )?(${DONE})\\b|\\bi(?:'ve| have) (?:now |also |successfully )?(${DONE}) ([^,.]{3,40})`,
);
/** A noun straight after the word would make it an adjective, as in "committed files are skipped". */
const SHIPPING =
  /(?:^(?:done[.,!:—– ]+)?(?:i(?:'ve| have)? )?|(?:,| and) i(?:'ve| have)? )(?:(?:also|now|successfully|committed and) )*(pushed|committed|deployed|published)(?:[.,!]|$| (?:successfully|to|as|and|the|it|all|both|everything)\b)/;
const MAY_SHIP = /\b(?:[pP]ushed|[cC]ommitted|[dD]eployed|[pP]ublished)\b/;
const HEDGED = /\b(?:not|no|once|if|when|after|until)\b/;

/** `shippingOnly`: among files, "has been added" reports an edit, so only commits, pushes and releases count. */
export function claimedActs(message: string, { shippingOnly }: { readonly shippingOnly: boolean }): ClaimedAct[] {
  if (shippingOnly && !MAY_SHIP.test(message)) return [];
  const sentences = sentencesOf(proseOf(message.slice(0, LIMITS.text))).slice(0, LIMITS.sentences);
  return sentences.flatMap(({ text }) => {
    if (text.length > LIMITS.sentence || !/ed|sent/.test(text)) return [];
    const said = plain(text);
    const act = shippingOnly ? null : ANY_ACT.exec(said);
    const object = topicWords(act ? (act[1] ?? act[4] ?? "") : (SHIPPING.exec(said)?.[1] ?? ""));
    if (object.length === 0 || HEDGED.test(said)) return [];
    return [{ sentence: oneLine(text), object, verb: topicWords(act?.[2] ?? act?.[3] ?? "") }];
  });
}
