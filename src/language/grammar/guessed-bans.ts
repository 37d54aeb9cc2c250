// What a text may forbid beyond what the grammar is sure of. The tagger finds the words that name it, and a learned model
// says which calls they are about. Either may be wrong, so such a ban asks and never denies.
import { longRegex } from "../../text/long-regex.js";
import { describe } from "../describe.js";
import type { Phrase } from "../read-stances.js";
import type { Span } from "../sentences.js";
import { looseCoverage, topicWords } from "../words.js";
import { believedIn } from "./believed-phrases.js";
import { isOperation } from "./operation-words.js";
import { inActiveVoice, PARTICIPLES } from "./passive.js";
import { plainEnglish, withoutFiller } from "./plain-english.js";
import { readList } from "./read-list.js";
import { pathVerb, readEverything, readPath } from "./read-path.js";
import { type Access, isEveryFile, isUnderstood, type Referent, type Target } from "./target.js";
import { PROGRAMS } from "./wording.js";

/** A clause that the grammar has found to turn something down. */
export interface Parsed {
  /** What follows its "never", and the same as the items of a list. */
  readonly phrase: string;
  readonly items: readonly string[];
  /** It has a condition or an exception, which a guess would know nothing of. */
  readonly isQualified: boolean;
  /** What it surely names, and whether that stops calls. */
  readonly targets: readonly Target[];
  readonly stops: boolean;
}

/** From this probability up, what the grammar can name in a phrase is announced and kept as a rule. */
const SURE = 0.9;

/** "The comments in a.ts" leaves the rest of the file open, and no call shows which part it changes. */
const PART_OF_FILE = /\w (?:in|to|from|of) \S+\.\w{1,5}$/;

/** What is not to be done to a path, going by the words around it. */
function accessIn(text: string): Access {
  if (/(?:\bnot|n'?t|never|\bno|without)(?: even| ever)? (?:read|open|cat|print|look|peek)/i.test(text)) return "any";
  if (/\b(?:edit|chang|touch|modif)/i.test(text)) return "change";
  return /\b(?:run|execut|ran\b)/i.test(text)
    ? "run"
    : /\b(?:commit|staged?\b|git add)/i.test(text)
      ? "stage"
      : "change";
}

const GETS_DONE = longRegex(`^(?:(.+) (?:gets?|is|are|be) )?(${PARTICIPLES})$`, "i");

/** The words as they would follow "never": "a package gets installed" is "install a package". */
const asBanned = (phrase: string): string =>
  phrase
    .replace(GETS_DONE, (_, subject = "anything", participles) => inActiveVoice(subject, participles))
    .replace(/^(?:(?:anything )?(?:that|which) (\w+?)(?:(?<=ch|sh)es|s)|(touch)es) /i, "$1$2 ")
    .replace(/^an? (?=\w+$)/i, "");

/** What the grammar makes of a phrase by itself, if it understands all of it. */
function named({ text: words, chance }: Phrase, text: string): Referent[] {
  const { sentences, spans } = plainEnglish(words);
  const phrase = asBanned(withoutFiller(sentences[0] ?? ""));
  const path = readPath(phrase, accessIn(text), spans);
  const referents = readList(phrase, spans).filter((one) => isUnderstood(one) && !one.loose);
  const isFile = path && isUnderstood(path) && !path.loose;
  return (referents.length === 0 && isFile ? [path] : referents)
    .filter(({ targets }) => !targets.some((target) => target.kind === "content" || isEveryFile(target)))
    .map((referent) => ({ ...referent, tentative: chance < SURE }));
}

/** Whether the grammar has the very commands, files or tool, and need not be helped. */
function isExact(target: Target, _: number, all: readonly Target[]): boolean {
  if (target.kind !== "command") return target.kind !== "tool" || (all.length === 1 && !target.guessed);
  const { programs, flags, words, does, names, pipedFrom } = target.pattern;
  const isKnown = pipedFrom !== undefined || programs.some((one) => PROGRAMS.has(one));
  return !does && !names && (isKnown || flags.length + words.length > 0);
}

/** A ban on the calls that the words at `span` may be about. `targets` are those that the grammar has for them. */
function described(text: string, span: Span, targets: readonly Target[], permitted: readonly Phrase[]): Referent[] {
  const said = text.slice(...span);
  const words = describe(text, span);
  const runs = targets.some((one) => one.kind === "command");
  const target: Target = {
    kind: "described",
    words,
    except: permitted.map((phrase) => describe(text, phrase.span)),
    ...(runs && { elsewhere: true }),
    ...((accessIn(text) === "any" || /^(?:read|open|cat|print|look|grep|search)/i.test(said)) && { looking: true }),
  };
  return words.terms.length > 0 && !PART_OF_FILE.test(said)
    ? [{ targets: [target], label: `calls that may be "${said}"`, tentative: true, rest: "" }]
    : [];
}

/** A freeze, or a limit on where changes may be made. */
function onEveryFile(phrases: readonly Phrase[]): Referent[] {
  const confining = phrases.filter(({ stance }) => stance === "confines");
  const all = readEverything(confining.length > 0 ? "change anything" : "change any code");
  const [target] = all?.targets ?? [];
  const places = confining.map(({ text }) =>
    readPath(text.replace(/`|^(?:\w+ )?(?:changes|edits) (?:to|in) /gi, ""), "change", []),
  );
  if (phrases.length === 0 || !all || target?.kind !== "path" || places.some((one) => !one || one.loose)) return [];
  const tentative = phrases.every(({ chance }) => chance < SURE);
  if (places.length === 0) return [{ ...all, tentative }];
  const except = places.flatMap((one) => one?.targets ?? []).flatMap((one) => (one.kind === "path" ? one.pattern : []));
  const label = `${all.label} outside ${except.map(({ glob }) => glob).join(", ")}`;
  return [{ targets: [{ ...target, except }], label, tentative, rest: "" }];
}

const isIn = ({ text }: Phrase, words: string): boolean => looseCoverage(topicWords(text), topicWords(words)) >= 0.5;

/** Words that stand between "don't" and its verb, and change nothing. */
const opens = ({ text }: Phrase, item: string): boolean =>
  topicWords(item.replace(/^(?:\w+ly|use|using|run|running|touch|edit|change|modify|do|make) /i, ""))
    .slice(0, 1)
    .concat(topicWords(item).slice(0, 1))
    .some((word) => looseCoverage([word], topicWords(text)) === 1);

/** `chosen`: the words for what the text says to use. */
export function guessedBans(text: string, parsed: readonly Parsed[], chosen: readonly string[]): Referent[] {
  // "Npm update" is not chosen with "npm install".
  const isChosen = ({ text: said }: Phrase): boolean =>
    chosen.some((words) => looseCoverage(topicWords(said), topicWords(words)) > 0.5);
  const phrases = believedIn(text).filter((phrase) => phrase.stance === "permits" || !isChosen(phrase));
  const permitted = phrases.filter(({ stance }) => stance === "permits");
  const forbidden = phrases.filter(({ stance }) => stance === "forbids");
  const guess = (phrase: Phrase, known: readonly Target[] = []): Referent[] => {
    const referents = named(phrase, text);
    const targets = [...known, ...referents.flatMap((one) => one.targets)];
    const isNew = (one: Referent): boolean =>
      !known.some((target) => JSON.stringify(target) === JSON.stringify(one.targets[0]));
    return [
      ...referents.filter(isNew),
      ...(targets.some(isExact) ? [] : described(text, phrase.span, targets, permitted)),
    ];
  };
  const inClauses = parsed.flatMap(({ phrase, items, isQualified, targets, stops }) => {
    // The grammar may have reasons that the tagger cannot see: "don't push so often", "don't remove the comments in a.ts".
    if (
      isQualified ||
      (targets.some(isExact) && (!stops || items.length === 1 || targets.some(({ kind }) => kind === "content")))
    )
      return [];
    // In "don't assume that the push worked", what is forbidden is the assuming.
    const tagged = forbidden.filter((one) => isIn(one, phrase) && items.some((item) => opens(one, item)));
    // Of a list, the grammar may have missed the later items.
    if (targets.some(isExact))
      return tagged
        .filter((one) => !opens(one, items[0] ?? ""))
        .flatMap((one) => guess(one).filter(({ targets: [first] }) => first?.kind === "described"));
    const acts = items.some((item) => pathVerb(item) ?? isOperation(item.split(" ")[0] ?? ""));
    return tagged.length > 0 || !(stops || (acts && forbidden.some((one) => isIn(one, phrase))))
      ? tagged.flatMap((one) => guess(one, targets))
      : items.flatMap((item) => described(item, [0, item.length], targets, []));
  });
  const outside = (phrase: Phrase): boolean => !parsed.some((clause) => isIn(phrase, clause.phrase));
  const isBound = parsed.some(({ targets }) => targets.some(isEveryFile));
  const wide = parsed.some(({ stops, isQualified }) => stops || isQualified)
    ? []
    : phrases.filter(({ stance }) => stance === "confines" || stance === "freezes");
  return [
    ...inClauses,
    ...(isBound ? [] : forbidden.filter(outside).flatMap((phrase) => guess(phrase))),
    ...onEveryFile(wide),
  ];
}

const LONGEST_STATEMENT = 120;

/**
 * Whether a guess is about a known command or path, in a short statement. The learned models know what people type, and on
 * an instruction file their other guesses are wrong too often.
 */
export const isNarrowGuess = (statement: string, target: Target): boolean =>
  statement.length <= LONGEST_STATEMENT && target.kind !== "described" && !isEveryFile(target);
