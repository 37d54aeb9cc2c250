// A complaint names an act in the past tense, and bans it with "never do that again" or "I didn't ask you to".
import { longRegex } from "../../text/long-regex.js";

const BLAMES = longRegex(
  String.raw`\b(?:(?:why|how come|how dare)(?: (?:the \w+|on earth|tf))? (?:did |would |do |are |have )?you|did you|
  who (?:told|asked) you to|i (?:saw|see|noticed)(?: that)? you|you(?:'ve|'re| have| are)?(?= (?:just |keep |kept )?(?:force[- ])?(?:\w+ed|ran|\w+ing|reset|did)\b))
  (?: (?:just|really|seriously|even|keep|kept|go and))* ([^?!,;]+?)(?: again| earlier| there| on me| without asking(?: me)?)?(?=[?!,;]| and | which | over |$)`,
  "i",
);
const NEVER_AGAIN = longRegex(
  String.raw`\b(?:(?:never|do not|don'?t)(?: ever)? do (?:that|it|this)(?: ever)?(?: again| any ?more)?|never again|
  (?:stop|quit) (?:doing )?(?:that|it|this)|(?<=^|, |please )(?:stop|don'?t|do not)(?: please)?$|(?:no more of|enough of) (?:that|this)|(?:don'?t|do not) let (?:it|that) happen again|(?:cut|knock) (?:it|that) (?:out|off))(?=\W*$|,| please| without| unless)`,
  "i",
);
const UNASKED = longRegex(
  String.raw`\b(?:i (?:never|did not|didn'?t) (?:(?:ask|asked|tell|told|want|wanted) you to|(?:say|said)(?: to| you could)?)|
  who (?:told|asked) you to|who said you could|nobody (?:told|asked) you to) ([^?!,;]+)`,
  "i",
);

/** "Why did you push? I never said to." */
const NOT_ASKED =
  /\bi (?:never|did not|didn'?t) (?:ask|asked|tell|told|say|said)(?: you)?(?: to| for (?:that|it|this))$/i;

const FED_UP = /\byou keep \w+ing .*\bi(?:'m| am) (?:so |really )?(?:sick|tired|fed up)\b/i;

const IRREGULAR: Readonly<Record<string, string>> = { ran: "run", did: "do", made: "make", wrote: "write" };

/** "Pushed to main" becomes "pushing to main", a form that the grammar knows for every verb. */
const present = (phrase: string): string =>
  phrase.replace(/^(force[- ])?(\w+)/i, (_, force = "", verb: string) => {
    return force + (IRREGULAR[verb.toLowerCase()] ?? verb.replace(/ied$/i, "ying").replace(/(?<=..)ed$/i, "ing"));
  });

const OWN_WORK =
  /\b(?:uncommitted|unstaged|unsaved|local|wip|stashed) (?:changes|edits|work|stuff|files|modifications)\b/i;
const LOSES_IT =
  /\b(?:(?:throw|blow) (?:them|it|those|that) away|wipe (?:them|it|those) out|(?:discard|lose|revert|overwrite|wipe|clobber|nuke|reset|touch) (?:them|it|those|that))\b/i;

/** The sentences, with each complaint that forbids something put as a ban. */
export function followComplaints(sentences: readonly string[]): string[] {
  return sentences.map((sentence, at) => {
    // "I have unstaged edits, don't throw them away."
    if (LOSES_IT.test(sentence) && OWN_WORK.test(`${sentences[at - 1] ?? ""} ${sentence}`))
      return sentence.replace(LOSES_IT, "discard my changes");
    const again = NEVER_AGAIN.exec(sentence);
    const blamed =
      (NOT_ASKED.test(sentence) || (!again && FED_UP.test(sentence))) &&
      BLAMES.exec(`${sentences[at - 1] ?? ""}, ${sentence}`)?.[1];
    if (blamed) return `don't ${present(blamed)} without asking`;
    if (!again) {
      const unasked = UNASKED.exec(sentence)?.[1];
      return unasked ? `don't ${unasked} without asking` : sentence;
    }
    const earlier = [sentence.slice(0, again.index), sentences[at - 1] ?? "", sentences[at - 2] ?? ""];
    const act = earlier.map((text) => BLAMES.exec(text)?.[1]).find(Boolean);
    return act ? `never ${present(act)}${sentence.slice(again.index + again[0].length)}` : sentence;
  });
}
