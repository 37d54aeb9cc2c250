// Which of the tagger's phrases the guard goes by. It has learned from few real messages, so a phrase also needs plain signs.
import { type Phrase, stancesIn } from "../read-stances.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, isEnglish, plain, topicWords } from "../words.js";
import { permissionsIn } from "./permissions.js";
import { wantsAsking } from "./rule-terms.js";
import { ASKS_FOR_FEATURE, RIVALS, SELECTS_FILES } from "./wording.js";

/** The least probabilities. A wrong guess about every file is asked about at once, so it takes more. */
const LEAST = { forbids: 0.6, permits: 0.6, confines: 0.75, freezes: 0.8 };

const SAYS_ONLY = anyOf(
  "only|just|(?:limit|restrict|confin)\\w*|(?:nothing|nowhere) else|within|inside|scope|all you|that'?s (?:it|all)|outside|no other|stick|stay",
);
const LIMITS_CHANGES = anyOf(
  "(?:limit|restrict|confin)\\w*(?: \\w+){0,2} to|(?:change|edit|touch|modify) only|only (?:change|edit|touch|modify)",
);
const SAYS_STILL = anyOf(
  "(?:chang|edit|modif|touch|implement|cod(?:e|ing)|fix|writ|read|look|review|plan|discuss|talk|think|assess|analy|investigat|diagnos|expla|propos|brainstorm|files|hands)\\w*",
);
/** These deny that something happens, and do not forbid it: "I can't run docker", "the push didn't work". */
const TELLS_BEFORE =
  /(?:\bi (?:can'?t|cannot|don'?t)|\bdon'?t you think|^you never|^an? \w+|^(?:the )?(?!pls|yes|guys|always|agents)\w+s (?:don'?t|do not|never)|not a problem to|(?:was|were)(?: never| not|n'?t) allowed to)(?: use| run| edit| touch)?(?: the)?$|(?:that|which) do not run:/;
const TELLS_AFTER =
  /^(?:(?:does|did|wo)(?: not|n'?t) (?!get|belong|count|happen)|never \w+s\b(?<!happens|gets|goes)|only\b|(?:is|are) (?:\w+ly |quite )?(?:fine|ok|okay|no trouble|all right)\b|can change)/;
/** These take a "not" and turn it into a permission or a reminder. */
const RELEASES = /(?:(?:n'?t|not|dont) (?:forget|hesitate|be (?:afraid|shy)|have to|need)|no need to ask)\b[^,;]*$/;
const NO_BAN = /no need to ask\W*$|\bi (?:don'?t|do not) want to .*(?:manually|by hand)/;
/** Without these, "before pushing" only says when to do something else. */
const WANTS_A_SAY = anyOf("i|i'\\w+|me|my|we|ask\\w*|approv\\w+|permission|confirm\\w*|wait");
const HOLDS_BACK = anyOf(
  "no|not|\\w+n'?t|dont|never|nothing|only|just|first|yet|let'?s|wait|stop|hold|without|i|i'\\w+|me|stay|hands",
);
const POINTS_BACK = anyOf("its?|they|that'?s?|this|them|those|these|there|one|again|don'?t|not to");

/** Whether the words are inside a longer quotation, such as the text of a warning. It may have opened before the text does. */
function isQuoted(text: string, [start, end]: Phrase["span"]): boolean {
  const isOpen = (part: string): boolean => (part.match(/["“”]/g) ?? []).length % 2 === 1;
  return (isOpen(text.slice(0, start)) || isOpen(text.slice(end))) && !/["“]/.test(text[start - 1] ?? "");
}

/** Whether the "it" of a later ban has something nearer to stand for: "a.ts has a retry loop, don't change it". */
function hasRival(after: string): boolean {
  const between = /^(.*?)\b(?:don'?t|do not|never) \w+ it\b/is.exec(after)?.[1] ?? "";
  return (
    /\b(?:has|there(?:'s| is)(?: also)?) an? /i.test(between) ||
    between.split(/\W+/).some((word) => RIVALS.flat().includes(word))
  );
}

/** Whether the grammar reads the sentence as asking for that very thing, or allowing it. */
function isAskedFor({ text }: Phrase, sentence: string): boolean {
  const opening = topicWords(text).slice(0, 2);
  return permissionsIn(sentence).permissions.some(
    ({ wanted, words, grants, ifAsked }) =>
      !ifAsked &&
      (grants ? opening.every((word) => words.includes(word)) : words[0] === opening[0] && !wantsAsking(sentence)) &&
      wanted.some(({ fit, target }) => fit === "names" && target.kind !== "tool"),
  );
}

export function believedIn(text: string): Phrase[] {
  const sentences = sentencesOf(text);
  return (isEnglish(text) ? stancesIn(text) : []).flatMap((phrase): Phrase | [] => {
    const at = sentences.findIndex(({ span }) => span[1] > phrase.span[0]);
    const { text: sentence = "", span: [start] = [0] } = sentences[at] ?? {};
    const before = text.slice(text.includes(":\n") ? 0 : start, phrase.span[0]);
    const limits =
      phrase.stance === "forbids" &&
      LIMITS_CHANGES.test(
        plain(before + phrase.text)
          .split(/[,;]/)
          .at(-1) ?? "",
      ) &&
      !/n'?t|not|never/i.test(before);
    const stance = limits ? "confines" : phrase.stance;
    const hasSigns = {
      permits: () => true,
      confines: () => SAYS_ONLY.test(plain(text)) && !SELECTS_FILES.test(before),
      freezes: () =>
        SAYS_STILL.test(plain(sentence)) && HOLDS_BACK.test(plain(sentence)) && !/\b(?:else|other)\b/i.test(sentence),
      // What is forbidden stands in the sentence that forbids it, in its list, or in one that the next points back at.
      forbids: () =>
        !(
          TELLS_BEFORE.test(plain(before)) ||
          RELEASES.test(plain(before)) ||
          NO_BAN.test(plain(sentence)) ||
          TELLS_AFTER.test(plain(text.slice(phrase.span[1])))
        ) &&
        !ASKS_FOR_FEATURE.test(before) &&
        !(/\b(?:before|after|per)\b[^,;]*$/i.test(before) && !WANTS_A_SAY.test(plain(text))) &&
        !hasRival(text.slice(phrase.span[1])) &&
        !isAskedFor(phrase, sentence) &&
        (sentences.length === 1 ||
          text.includes(":\n") ||
          POINTS_BACK.test(plain(sentences[at + 1]?.text ?? "")) ||
          stancesIn(sentence).some((alone) => alone.stance !== "permits" && alone.chance >= LEAST.forbids)),
    }[stance];
    return phrase.chance >= LEAST[phrase.stance] && !isQuoted(text, phrase.span) && hasSigns()
      ? { ...phrase, stance }
      : [];
  });
}
