// What a rule's words forbid, as structure. Chat, instruction files and `rules test` all come here.
import { type CommandPattern, fits } from "../../shell/command-pattern.js";
import { commandsOf } from "../../shell/commands.js";
import { type PathPattern, pathPattern } from "../../shell/path-pattern.js";
import { spell } from "../../shell/spelling.js";
import { longRegex } from "../../text/long-regex.js";
import { lazily, memo } from "../../text/memo.js";
import { topicWords } from "../words.js";
import { LOOKING } from "./acts.js";
import type { Clause } from "./ban-clause.js";
import { type Clauses, clausesOf } from "./clauses.js";
import { type Force, forceOf } from "./force.js";
import { guessedBans, type Parsed } from "./guessed-bans.js";
import { type Mentions, mentionsOf } from "./mentions.js";
import { type Order, ordersIn } from "./order.js";
import { type PlainEnglish, plainEnglish, type Spans, unshield, withoutFiller } from "./plain-english.js";
import { commandPattern, readCommand } from "./read-command.js";
import { itemsOf, listOf, readList } from "./read-list.js";
import { readPath, withinPlace } from "./read-path.js";
import { isEveryFile, isInDoubt, isUnderstood, type Referent, type Target } from "./target.js";
import { CONDITION, EVERYDAY, FUNCTION_WORD, PERMITTING, PROGRAMS } from "./wording.js";

export interface Ban extends Pick<Referent, "label" | "tentative"> {
  readonly target: Target;
  readonly force: Force;
  /** The topic words that it was said in, where its clause bans nothing else. */
  readonly said?: readonly string[];
  /** The tagger found it, and the grammar did not. */
  readonly guessed?: boolean;
  /** Topic words of the only work that it is for, as in "when reviewing a PR". */
  readonly during?: readonly string[] | undefined;
}

export interface RuleReading {
  readonly bans: readonly Ban[];
  /** The topic words of each clause that forbids, whether or not it names a call. */
  readonly subjects: readonly (readonly string[])[];
  readonly orders: readonly Order[];
  readonly mentions: Mentions;
}

const GATED = /\b(?:without|before|unless|until|with|while|if|when)\b/i;
const WHEN = `(?:when|whenever|if)(?:(?: (?:you|we)(?:'re| are))? asked| (?:i|the user) asks?(?: you)?) (?:to|for)|(?:when|whenever|while)(?: (?:you|we)(?:'re| are)?)?`;
/** What comes before the name of a kind of work: "doing a", "working on the", "asked for a". */
const DOING = `(?:(?:do|mak|cut|prepar|perform)(?:e|t?ing)?|write|work(?:ing)? on)(?: an?| the)?|(?<=for )(?:an?|the)`;
const ACTIVITY = longRegex(
  String.raw`^(?:only )?(?:(?:${WHEN}) (?:(?:${DOING}) (\w+(?: \w+)?)|(\w+))|during (?:an? |the )?(\w+(?: \w+)?)|in (\w+) mode|
  for (hotfix|release|review|refactor)\w*(?=,)|on (?:the |an? )?(\S+) branch(?:es)?(?=,)|if you(?:'re| are)(?: only| just)? (?:\w+ing) (?:an? |the )?(\w+))[^,]*,`,
  "i",
);

/** What the rest of a rule says, which may narrow each of its bans. */
interface Context {
  readonly spans: Spans;
  /** The paths that it permits changing. */
  readonly paths: readonly string[];
  readonly allowed: readonly CommandPattern[];
  /** What it chooses is no program, as in "use map, not find". */
  readonly choosesCode: boolean;
}

export const readRule = memo(2000, (text): RuleReading => {
  const english = plainEnglish(text);
  const clauses = clausesOf(english);
  // Most sentences that are read forbid nothing, and need neither.
  const mentions = lazily(() => mentionsOf(english));
  const context = lazily(() => contextOf(english, clauses, mentions()));
  // "Never push without running the tests" bans no push. It sets an order.
  const each = clauses.bans.map((clause) =>
    GATED.test(clause.phrase) && ordersIn({ ...english, sentences: [clause.sentence] }).length > 0
      ? []
      : bansOf(clause, context()),
  );
  const subjects = clauses.bans.map(({ phrase }) => topicWords(unshield(withoutFiller(phrase), english.spans)));
  const parsed = each.flatMap((bans, at) => {
    const labels = new Set(bans.flatMap(({ label, tentative }) => (tentative ? [] : label)));
    return labels.size > 1 ? bans : bans.map((ban) => ({ ...ban, said: subjects[at] ?? [] }));
  });
  const orders = ordersIn(english);
  const said = (words: string): string => unshield(words, english.spans);
  const stopsOf = (bans: readonly Ban[]): boolean => bans.some(({ force }) => force !== "advises");
  const found = clauses.bans.map(({ phrase, hedged, exception, within }, at): Parsed => {
    const definite = (each[at] ?? []).filter(
      ({ tentative, target }) => !tentative || (target.kind === "path" && isInDoubt(target)),
    );
    return {
      phrase: said(`${phrase} ${exception ?? ""}`),
      items: itemsOf(phrase, english.spans).map((item) => said(item.text)),
      isQualified:
        hedged ||
        (CONDITION.test(withoutFiller(phrase)) && !stopsOf(definite)) ||
        (exception ?? within) !== undefined ||
        definite.some(({ during }) => during),
      targets: definite.map(({ target }) => target),
      stops: stopsOf(definite),
    };
  });
  const guesses = orders.length > 0 ? [] : guessedBans(text, found, clauses.chosen.map(said));
  return {
    bans: [
      ...parsed,
      ...guesses.flatMap(({ targets, label, tentative }) =>
        targets.map(
          (target): Ban => ({ target, label, force: "depends", guessed: true, ...(tentative && { tentative }) }),
        ),
      ),
    ],
    orders,
    subjects,
    get mentions() {
      return mentions();
    },
  };
});

function contextOf({ sentences, spans }: PlainEnglish, { bans, chosen }: Clauses, mentions: Mentions): Context {
  // In "never commit, run make or push", what reads as a choice is an item of the ban.
  const listed = bans.flatMap(({ phrase }) => itemsOf(phrase, spans).map((item) => ` ${item.text} `));
  const allowed = chosen
    .flatMap((phrase) => phrase.split(/ or | and /))
    .filter((phrase) => !listed.some((item) => item.includes(` ${phrase} `)))
    .flatMap((phrase) => allowedCommand(phrase, spans));
  const isCode = (word: string): boolean => /^[\w.()]+$/.test(word) && !PROGRAMS.has(word.toLowerCase());
  const choosesCode = chosen.length > 0 && chosen.every((phrase) => isCode(unshield(withoutFiller(phrase), spans)));
  const permitting = sentences.flatMap((it) => it.split(/[,;(—–]| -+ /)).filter((it) => PERMITTING.test(it.trim()));
  const paths = mentions.paths.filter((path) => unshield(permitting.join(" "), spans).includes(path));
  return { spans, paths, allowed, choosesCode };
}

function bansOf(clause: Clause, context: Context): Ban[] {
  // In "avoid code duplication", "code" is no verb, so the two words are not a tool's name.
  const isThing =
    /^(?!\w+ing )\w+ \w/.test(clause.phrase) &&
    /\b(?:avoid|no|no more) $/i.test(clause.sentence.split(clause.phrase)[0] ?? "");
  const referents = readList(clause.phrase, context.spans).filter(
    ({ targets: [first] }) => !(isThing && first?.kind === "tool" && first.guessed),
  );
  // In "don't use npm or yarn in the client", the last words narrow the whole list.
  const narrowing = referents.find(({ rest }) => rest.split(" ").some((word) => FUNCTION_WORD.test(word)));
  const place = clause.within && unshield(clause.within, context.spans);
  return referents
    .map((referent) => ({
      ...(place ? withinPlace(referent, place) : referent),
      rest: referent.rest || (narrowing?.rest ?? ""),
    }))
    .flatMap((referent) => referent.targets.flatMap((target) => banOn(target, referent, clause, context) ?? []));
}

/** The topic words of the only work that a ban is for. A command does not show which folder it is for, but the request may. */
function workOf({ sentence, within }: Clause, target: Target, spans: Spans): string[] {
  if (within && target.kind === "command") return topicWords(unshield(within, spans)).slice(-1);
  return topicWords(ACTIVITY.exec(sentence)?.slice(1).join(" ") ?? "");
}

function banOn(target: Target, referent: Referent, clause: Clause, context: Context): Ban | undefined {
  const { label, tentative } = referent;
  const during = workOf(clause, target, context.spans);
  const exceptions = exceptionsTo(target, clause, context.spans);
  const isVagueFreeze = clause.hedged && during.length === 0 && !/\byet\b/i.test(clause.phrase);
  // "Only change the wording" leaves no path that could be told from the others.
  if (isEveryFile(target) && (!exceptions || isVagueFreeze)) return undefined;
  const mayBeCode = context.choosesCode && target.kind === "command" && EVERYDAY.test(label.replaceAll("`", ""));
  // "Never run bare `git push`" allows some other form, and does not say which.
  const inOneForm = /\b(?:bare|plain) /i.test(clause.phrase) && context.allowed.length === 0;
  const outside = (exceptions ?? []).flatMap((one) =>
    one.kind === "path" && isEveryFile(target) ? one.pattern.glob : [],
  );
  return {
    target: exempting(target, exceptions ?? [], context),
    label: outside.length > 0 ? `${label} outside ${outside.join(", ")}` : label,
    force: mayBeCode
      ? "advises"
      : forceOf({ ...clause, hedged: clause.hedged || inOneForm || !exceptions }, referent, target),
    ...(tentative && { tentative }),
    ...(during.length > 0 && { during }),
  };
}

/** What a ban's "except …" names. Nothing, unless all of it is paths, for a path, or uses of a forbidden program. */
function exceptionsTo(target: Target, { exception }: Clause, spans: Spans): Target[] | undefined {
  if (exception === undefined) return [];
  // "No new packages except zod" names what the command may be given.
  const operand = /^(?:for )?([@a-z][\w@./-]*)(?=$|,| which)/.exec(unshield(exception, spans))?.[1];
  if (operand && target.kind === "command" && target.pattern.withOperand)
    return [{ ...target, pattern: { ...target.pattern, only: [operand] } }];
  const referents = listOf(
    exception
      .replace(/, (?![^\s,]*[/.⟦]|and |or )[a-z']+ .*/i, "")
      .replace(/(?: (?:only|then|instead)|, please)+$/i, ""),
  ).map(({ text }) =>
    target.kind === "path"
      ? readPath(withoutFiller(text), "change", spans)
      : readCommand(withoutFiller(text), spans, false),
  );
  const targets = referents.flatMap((referent) => referent?.targets ?? []);
  const programOf = (one: Target): string | undefined => (one.kind === "command" ? one.pattern.programs[0] : one.kind);
  return referents.every(isUnderstood) && targets.every((one) => programOf(one) === programOf(target))
    ? targets
    : undefined;
}

/** The target without its exceptions, and without what the rule allows elsewhere. */
function exempting(target: Target, exceptions: readonly Target[], { paths, allowed }: Context): Target {
  if (target.kind === "command") {
    const named = exceptions.flatMap((one) => (one.kind === "command" ? [one.pattern] : []));
    const looking = target.pattern.programs.includes("git") ? LOOKING : [];
    const exempt = [...named, ...allowed, ...looking].filter((one) => isException(one, target.pattern));
    return { ...target, except: [...target.except, ...exempt] };
  }
  if (target.kind !== "path") return target;
  const named = exceptions.flatMap((one) => (one.kind === "path" ? [one.pattern] : []));
  const beneath = paths.map(pathPattern).filter((one) => isBeneath(one, target.pattern));
  return { ...target, except: [...target.except, ...named, ...beneath] };
}

/** In "don't edit src/gen/, the rest of src/ is fine", the path that is allowed lies above, and is no exception. */
function isBeneath(inner: PathPattern, outer: PathPattern): boolean {
  const covers = ({ regex }: PathPattern, { glob }: PathPattern): boolean =>
    new RegExp(regex).test(glob.replace(/^\.\/|\/$/g, ""));
  return !outer.glob.includes(inner.glob) && covers(outer, inner) && !covers(inner, outer);
}

/** In "use `uv run pytest`, not pytest" and "run pytest through uv", the wrapper is what makes a call right. */
function allowedCommand(phrase: string, spans: Spans): CommandPattern[] {
  const said = unshield(withoutFiller(phrase.replace(/ instead$/i, "")), spans);
  const means = / (?:via|through|with) (.+)/i.exec(said)?.[1] ?? "";
  const words = (PROGRAMS.has(means.split(" ")[0] ?? "") ? means : said).replace(/^the /i, "").split(" ");
  const end = words.findIndex((word) => FUNCTION_WORD.test(word));
  const line = words.slice(0, end < 0 ? undefined : end).join(" ");
  const [command] = commandsOf(line);
  const wrapper = command?.wrappers[0]?.program;
  const pattern = commandPattern(wrapper ?? line);
  if (!pattern) return [];
  // People leave the dashes off a flag that they name in passing.
  if (/^[a-z]+(?:-[a-z]+)+$/.test(line) && !PROGRAMS.has(line))
    return [{ programs: [], words: [], flags: [[`--${line}`]] }];
  return [wrapper || !command || pattern.programs.length === 0 ? pattern : { ...pattern, typed: command.program }];
}

/** An allowed command that covers the forbidden one, as `git push` does `git push --force`, is no exception to it. */
function isException({ typed, ...allowed }: CommandPattern, forbidden: CommandPattern): boolean {
  // "Use pip3, not pip" sets one spelling against another.
  if (typed && JSON.stringify(allowed) === JSON.stringify(forbidden)) return true;
  const args = [...forbidden.words, ...forbidden.flags].map(([first = ""]) => first);
  return !fits(allowed, spell({ program: forbidden.programs[0] ?? allowed.programs[0] ?? "", args }));
}
