import { withAntecedent } from "./antecedents.js";
import { extentOf, governing } from "./ban-extent.js";
import { afterLeads, type Sentence } from "./clause-openings.js";
import { isSpan } from "./plain-english.js";
import { isPath } from "./read-path.js";
import { HEDGE_AFTER, HEDGE_BEFORE, PROGRAMS, WELL_KNOWN_BRANCH, WITHOUT_CONSENT } from "./wording.js";

/** Something that a rule turns down, as what would follow "never". */
export interface Clause {
  readonly phrase: string;
  /** A condition, an exception or a softening goes with it. */
  readonly hedged: boolean;
  /** It is unsure what a pronoun in it stands for. */
  readonly guessed?: boolean;
  /** It may be done once the user agrees. */
  readonly asksFirst: boolean;
  readonly sentence: string;
  /** The part of the sentence that bears on it, for the kind of hedge. */
  readonly extent: string;
  /** What follows "except". */
  readonly exception?: string | undefined;
  /** The place that it is limited to: "in legacy/, never…". */
  readonly within?: string | undefined;
}
/** "Don't commit, ask me first." */
const THEN_ASK = /^\W*(?:always |just |please )?(?:ask|check with me)(?: me)?(?: first| before\w*)?$/i;

/** "Files in gen/ are generated, so never edit them", and "main is protected, never push to it". */
const STATED_SUBJECT =
  /^(?:(?:the |all )?(?:files|everything|code|\w+s(?= \w+ [^\s.⟦]+ )) (?:in|under) )?(?:the |my |our )?((?<=the )[\w-]+ (?:folder|directory|dir)|(?:(?:local|dev) )?(?:database|db)|\S+)(?:(?: (?:files?|folder|directory|dir|branch))? (?:is|are|belongs?|gets?|comes?|(?<=(?:database|db) )(?:has|holds|contains)) |: )/i;
const PRONOUN_OBJECT =
  /(?<=^(?:touch|(?:hand[- ])?edit|modify|change|use|reach for|run|delete|remove|wipe|erase|destroy|reset|drop|overwrite|read|open|commit|(?:push|commit)(?:t?ing)?(?: directly)? to) )(?:it|them|(?:those|these) files|(?:that|this) file)\b/i;
/** "proto/ is generated. Do not edit", and "… and must not be edited". */
export const NO_OBJECT =
  /^(?:(?:hand-)?edit|modify|touch|be (?:edited|modified|changed|touched)|(?:make (?:any )?(?=\w+ there))?(?:manual |hand[- ])?(?:edits|changes))(?: there| to it)?(?=$| by hand| manually)/i;
const PLACE_OBJECT =
  /(?<=^\w+ )(?:anything (?:in (?:it|there)|there)|(?:that|this) (?:file|folder|directory)|(?<=^write )to it)\b/i;
/** Says only when a flag would be used anyway. */
const FLAG_OCCASION = /(?<= --[\w-]+| ⟦\d+⟧) when (?:installing|committing|pushing)(?=,|$)/i;
const OUTSIDE_IT = /(?<= outside(?: of)? )(?:it|that|there|of it)\b/i;
const OUTSIDE =
  /(?<=\b(?:anything|files?|code|changes|edits))(?: else)? (?:outside(?: of)?|but(?= \S*[/.⟦])|besides) /i;
const THAT_PLACE = /^(?:(?:in )?there|th(?:at|is) (?:file|folder|directory))$/i;
/** "Don't change anything else" mostly limits a job. With these, it halts the work. */
const STOPS = /^(?:(?:wait|no|ok),? )?stop\W*$/i;
const ELSE_FOR_NOW = /(?<=^\w+ anything) else(?= until| yet| for now)/i;
const LAST_GIT_VERB = /.*\b(push|commit|merge|deploy)\b/i;
const EXCEPTION = /^\W*(?:except|other than|apart from)(?: for)? ([^;()]+)/i;

export function subjectOf(sentence: string): string | undefined {
  // In "pnpm is faster than npm, so don't use it", the subject is the wrong one.
  const tools = sentence.split(/[\s,;]+/).filter((word) => PROGRAMS.has(word) || WELL_KNOWN_BRANCH.test(word));
  const isNamed = (name: string): boolean =>
    /[./⟦ ]|^(?:database|db)$/.test(name) || (tools.length === 1 && tools[0] === name);
  const openings = afterLeads(sentence);
  const stated = openings.flatMap((text) => STATED_SUBJECT.exec(text)?.[1] ?? []).find(isNamed);
  // "vendor/ mirrors upstream and must not be edited" has one subject for both verbs.
  const opening = /^(?:the |our |my )?(\S+) [^,;]+ and (?:must|should)/i.exec(openings[0] ?? "")?.[1] ?? "";
  return (
    stated ??
    (opening === placeOf(sentence) ? opening : /\bin (?:this|the|my|our) (database|db)\b/i.exec(sentence)?.[1])
  );
}

/** The one path that a sentence names. */
export function placeOf(sentence: string): string | undefined {
  const paths = sentence.split(/[\s,;]+/).filter((word) => isPath(word) || isSpan(word));
  return paths.length === 1 ? paths[0] : undefined;
}

/** A phrase with the names that its pronouns stand for. */
function resolved(phrase: string, { subject, place }: Sentence): string {
  const named = phrase.replace(PLACE_OBJECT, (words) => place ?? words);
  return subject
    ? named
        .replace(/(?<=^(?:push|commit)(?:t?ing)?(?: directly)? )there\b/i, "to it")
        .replace(PRONOUN_OBJECT, () => subject)
        .replace(NO_OBJECT, () => `touch ${subject}`)
    : named;
}

/** The ban on what `text` opens with, in the clause that opens at `at`. */
export function ban(sentence: Sentence, at: number, text: string, hedged = false): Clause {
  const unconditional = text
    .replace(WITHOUT_CONSENT, "")
    .replace(/^hand edit/i, "hand-edit")
    // "Commit it, never with --no-verify" and "push it, never to main" leave the verb out.
    .replace(/^(?:with|via)(?= -| ⟦)/i, "use")
    .replace(/^(?:anywhere )?near (?=\S*[/.⟦])/i, "touch ")
    .replace(/^by (?=\w+ing )|^just (?!.*\b(?:also|too|as well|but)\b)/i, "")
    .replace(STOPS.test(sentence.previous) ? /(?<=^\w+ anything) else/i : ELSE_FOR_NOW, "")
    .replace(
      /^(?=(?:straight |directly )?(?:to|on|onto) )/i,
      () => LAST_GIT_VERB.exec(`${sentence.previous} ${sentence.text.slice(0, at)}`)?.[1]?.concat(" ") ?? "",
    )
    .replace(/^(?:go|stray|wander|step|venture) (?:outside|beyond)\b/i, "touch anything outside")
    .replace(OUTSIDE_IT, (word) => sentence.place ?? word)
    .replace(OUTSIDE, " except ");
  const { phrase: said, tail } = extentOf(unconditional);
  const { phrase: named, guessed } = withAntecedent(
    resolved(said, sentence).replace(FLAG_OCCASION, ""),
    [sentence.text.slice(0, at), sentence.previous],
    sentence.spans,
  );
  const [phrase = "", others] = named.split(" except ");
  const asksFirst = WITHOUT_CONSENT.test(text) || THEN_ASK.test(tail || phrase.replace(/^[^,]*/, ""));
  const [earlier = ""] = afterLeads(`${sentence.text.slice(0, at).replace(/^\W+/, "").replaceAll(":", ",")} `);
  const before = governing(earlier, sentence.text.slice(at));
  const excepted = EXCEPTION.exec(tail)?.[1];
  const exception = (others ?? (excepted && extentOf(excepted).phrase))
    ?.replace(/,$/, "")
    .replace(THAT_PLACE, (word) => sentence.place ?? word);
  const afterComma = phrase.replace(/^[^,]*/, "");
  const within = /^(?:in|inside|under|within) (?:the )?(\S*\/\S*?|⟦\d+⟧)(?: folder| directory)?,? $/i.exec(before)?.[1];
  const softened = /\btry (?:not to|to avoid)/i.exec(sentence.text)?.[0] ?? "";
  hedged ||= (!within && HEDGE_BEFORE.test(before)) || softened !== "";
  hedged ||= !asksFirst && (HEDGE_AFTER.test(afterComma) || (!exception && HEDGE_AFTER.test(tail)));
  // "Don't commit yet: run the tests, then commit" only sets an order.
  const verb = /^\w+/.exec(phrase)?.[0];
  hedged ||= new RegExp(`\\b(?:then|go ahead and) ${verb}(?: it)?(?:$|[,;])`, "i").test(text);
  const extent = `${before}${softened} ${said}${tail}`;
  // "Don't just delete it" may ask for more, and not for less.
  const isGuess = guessed || /^just /i.test(text);
  return {
    phrase: phrase.trim(),
    hedged,
    guessed: isGuess,
    asksFirst,
    sentence: sentence.text,
    extent,
    exception,
    within,
  };
}
