// A ban may be a list, whose items share verbs and objects: "edit or delete a/, b/ or c/".
import { isFlag } from "../../shell/arguments.js";
import { inPlace, mayBeElsewhere } from "./environments.js";
import { isOperation } from "./operation-words.js";
import { isSpan, type Spans, unshield, withoutFiller } from "./plain-english.js";
import { forPurpose } from "./purposes.js";
import { readOperation } from "./read-operation.js";
import { isPath, pathVerb } from "./read-path.js";
import { readPhrase } from "./read-phrase.js";
import { withSideEffects } from "./side-effects.js";
import type { Target } from "./target.js";
import { isDefinite, isInDoubt, isUnderstood, type Referent } from "./target.js";
import { FUNCTION_WORD, PROGRAMS, RUN_VERB, SUBCOMMAND, USE_VERB } from "./wording.js";

interface ListMember {
  readonly text: string;
  /** What came before it. */
  readonly joint: "," | "and" | "or";
}

export function listOf(phrase: string): ListMember[] {
  const parts = phrase.split(/(,? (?:and\/or|and|or|nor|&) |, ?|(?<! -\w+) \/ )/i);
  return parts.flatMap((text, at) => {
    const joint = /or|\//i.test(parts[at - 1] ?? "or") ? "or" : /and|&/i.test(parts[at - 1] ?? "") ? "and" : ",";
    return at % 2 === 0 ? [{ text: text.trim(), joint }] : [];
  });
}

/** Besides "commit" and "push", which also take paths, these can share a branch: "merge or push to main". */
const GIT_VERB = /^(?:merg(?:e|ing)|force[- ]?push(?:es|ing)?)(?![\w-])/i;
/** After a comma these open another thought, and no item. */
const NEW_THOUGHT = /^(?:just|only|i|we|you|it|they|\w+ (?:with|using|via|is|are|was|has))\b/i;

function verbOf(phrase: string): string | undefined {
  const onPath = pathVerb(phrase);
  if (onPath) return phrase.slice(0, phrase.length - onPath.object.length).trim() || undefined;
  return (RUN_VERB.exec(phrase) ?? USE_VERB.exec(phrase) ?? GIT_VERB.exec(phrase))?.[0].trim();
}

/** "npm/yarn", "edit/delete" and "kubectl delete/apply" are lists, not paths. */
function slashesAsLists(phrase: string): string {
  const isAlternative = (word: string): boolean => (PROGRAMS.has(word) && word !== "go") || verbOf(word) === word;
  return phrase.replace(/(?<=^|(\S*)\s)[a-z]+(?:\/[a-z]+)+(?=\s|$)/g, (all, before = "") => {
    const words = all.split("/");
    const areSubcommands = PROGRAMS.has(before) && words.every((word) => SUBCOMMAND.test(word));
    return areSubcommands || words.every(isAlternative) ? words.join(" or ") : all;
  });
}

/** In "--force or -f with git push", the command goes with each flag. */
function withSharedOwner(items: readonly ListMember[], spans: Spans): ListMember[] {
  const endsInFlag = (text: string): boolean => /^(?:\w+ )?-\S+$/.test(unshield(text, spans));
  const [, flag = "", owner] = /^(\S+)( (?:with|on|to|in|for) .+)/.exec(items.at(-1)?.text ?? "") ?? [];
  return items.map((item) => (endsInFlag(flag) && endsInFlag(item.text) ? { ...item, text: item.text + owner } : item));
}

/** In "reload or restart nginx", the object goes with each verb. */
function withSharedObject(items: readonly ListMember[]): ListMember[] {
  const [, verb = "", object] = /^(\w+)( .+)/.exec(items.at(-1)?.text ?? "") ?? [];
  const waits = (text: string): boolean =>
    (isOperation(text) || /^install$|^\w+ (?:on|to|into)$/i.test(text)) &&
    isOperation(verb) &&
    !(verbOf(text) && verbOf(verb)) &&
    !/^(?:deploy|publish|migrat)/i.test(text);
  // So does "files" in ".meta or .prefab files".
  const noun = /(?<=(?:^| )\.\w+) files$/.exec(items.at(-1)?.text ?? "")?.[0];
  return items.map((item) => {
    if (noun && /(?:^| )\.(?!env$|git)\w+$/.test(item.text)) return { ...item, text: item.text + noun };
    return waits(item.text) ? { ...item, text: item.text + object } : item;
  });
}

/** "Don't touch docs/, edit src/" gives an order after its comma, in a verb of the same kind. */
function isOrder(text: string, previous: string): boolean {
  const [verb, earlier] = [verbOf(text), verbOf(previous)];
  if (verb === undefined || verb === text || earlier === previous) return false;
  const access = pathVerb(text)?.access;
  return USE_VERB.test(text) || verb === earlier || (access !== undefined && access === pathVerb(previous)?.access);
}

/** The items of a ban, up to the comma that starts another thought. */
export function itemsOf(phrase: string, spans: Spans): ListMember[] {
  const listed = listOf(
    slashesAsLists(phrase)
      .replace(
        /\b(?:this|that|it|these)(?: changes)?(?= (?:just )?(?:yet|for now|until))|(?<=^push )(?:it|this)(?=$|,| (?:to|up|or|and|yet|any|with|un)|\b(?<=it))/gi,
        "",
      )
      .replace(/(?<= (?:to|on) .{1,60} (?:or|and) \S+) branches\b/i, "")
      .replace(/ +/g, " ")
      .replace(/ until i\b.* and (?:say|tell|give)\b.*/i, ""),
  );
  const items: ListMember[] = [];
  for (const [at, { text: said, joint }] of listed.entries()) {
    const text = withoutFiller(said);
    if (text === "") continue;
    const goesOn = listed.slice(at + 1).some((later) => later.joint !== ",");
    const isName = !text.includes(" ") && (text.startsWith("⟦") || isPath(text) || PROGRAMS.has(text));
    const isItem = (goesOn || isName) && !NEW_THOUGHT.test(said) && !isOrder(text, items.at(-1)?.text ?? "");
    // "Don't wait, commit and push" has nothing before its comma that a list could start with.
    const isListed = (): boolean =>
      items.some(
        (item) =>
          verbOf(item.text) ?? ([item.text, text].every(isOperation) || isDefinite(readPhrase(item.text, spans))),
      );
    if (joint === "," && !(isItem && isListed())) break;
    items.push({ text, joint });
  }
  return items;
}

/** The phrases for an item with no verb. It ends the one before it, as in "git stash drop or clear", or takes its verbs. */
function withEarlierVerbs(text: string, previous: string, verbs: readonly string[], spans: Spans): string[] {
  const word = unshield(text, spans);
  if (isOperation(/^(\w+) (?:the|any|an?|my|our) /.exec(word)?.[1] ?? "")) return [text];
  // A quoted word is a subcommand only if it is a well-known one, or a flag.
  const isEnding = isSpan(text)
    ? SUBCOMMAND.test(word) || isFlag(word)
    : !(PROGRAMS.has(word) || (word.endsWith("ing") && isOperation(word)));
  const before = isSpan(text) ? unshield(previous, spans) : previous;
  const endsCommand =
    isEnding &&
    /^[\w-]+(?:[.:][a-z]+)*$/.test(word) &&
    !isPath(word) &&
    before.split(" ").length > (verbOf(before) ? 2 : 1) &&
    !pathVerb(before.replace(/^(?:push|commit)\w*/, ""));
  // In "terraform state rm or state mv", the item repeats all but the start of the one before.
  const [first = "", ...others] = word.split(" ");
  const shared = others.length === 1 && !FUNCTION_WORD.test(first) ? before.split(" ").indexOf(first) : -1;
  if (shared > 0 && PROGRAMS.has(before.split(" ")[shared - 1] ?? ""))
    return [[...before.split(" ").slice(0, shared), word].join(" ")];
  const alone = readPhrase(text, spans);
  // "mix ecto.reset or ecto.drop" names two tasks of one family.
  const isSibling = /[.:]/.test(word) && before.includes(` ${word.split(/[.:]/)[0]}`);
  if (
    endsCommand &&
    (!isDefinite(alone) || isSibling || isFlag(text) || /\bgit /.test(previous) || SUBCOMMAND.test(word))
  ) {
    const ended = before.replace(/\S+$/, () => word);
    return verbs.length > 1 ? verbs.map((verb) => verb + ended.slice(verbOf(ended)?.length)) : [ended];
  }
  // Alone, a name in backticks reads as code. After "call `a` or", it is something else that is called.
  const isRun = (kind: Target["kind"] | undefined): boolean => kind === "content" && RUN_VERB.test(`${verbs[0]} `);
  const needsVerb =
    verbs.length > 0 && (!isDefinite(alone) || alone.targets[0]?.kind === "path" || isRun(alone.targets[0]?.kind));
  return needsVerb ? verbs.map((verb) => `${verb} ${text}`) : [text];
}

/** Each item as a phrase that stands alone. `mayOrder` marks one that may be no part of the ban. */
function phrasesOf(items: readonly ListMember[], spans: Spans): { text: string; mayOrder?: boolean }[] {
  const phrases: { text: string; mayOrder?: boolean }[] = [];
  /** The verbs that govern the last object, and those that wait for the next. */
  let verbs: string[] = [];
  const waiting: string[] = [];
  const add = (...texts: string[]): unknown => phrases.push(...texts.map((text) => ({ text })));
  for (const { text, joint } of items) {
    const verb = verbOf(text);
    if (verb === text) waiting.push(verb);
    else if (verb === undefined) {
      if (waiting.length > 0) verbs = [...waiting];
      add(...waiting.splice(0));
      const previous = phrases.at(-1)?.text;
      add(...(previous === undefined ? [text] : withEarlierVerbs(text, previous, verbs, spans)));
    } else {
      const object = text.slice(verb.length);
      const isOwn = (other: string): boolean =>
        RUN_VERB.test(text) ||
        USE_VERB.test(text) ||
        (isUnderstood(readPhrase(text, spans)) && !isUnderstood(readPhrase(other + object, spans)));
      // "Commit or push to main" shares its object, and "push or open a PR" does not.
      verbs = [...waiting.filter((other) => !isOwn(other)), verb];
      add(...waiting.splice(0).map((other) => (verbs.includes(other) ? other + object : other)));
      // After "and", a new verb with an object may be an order: "don't push and run the tests".
      phrases.push({ text, mayOrder: joint === "and" && verbs.length === 1 });
    }
  }
  add(...waiting);
  return phrases;
}

/** A file that must not be edited by hand is one that a tool makes, and deleting it is how one starts afresh. */
function asEdit(referent: Referent): Referent {
  const targets = referent.targets.map(
    (target): Target => (target.kind === "path" && target.access === "change" ? { ...target, access: "edit" } : target),
  );
  return { ...referent, targets, label: referent.label.replace(/^changing/, "editing") };
}

const NARROWS = /^(?:in|on|to|for|from|with|without|against|as|if|when|while|unless|until|before|after|during)\b/i;

/** Words that name no known command may yet describe one. They still name the program or the tool that is called just that. */
function withOperation(referent: Referent | undefined, text: string): Referent[] {
  const kind = referent?.targets[0]?.kind;
  // In "uninstall the app", the object shows that no package is meant. A place or a condition shows nothing.
  const hasOtherObject = kind === "command" && referent?.rest !== "" && !NARROWS.test(referent?.rest ?? "");
  const isKnown = isDefinite(referent) && !hasOtherObject && !(kind === "content" && /^call/i.test(text));
  const operation =
    isKnown && !referent.loose && !(kind === "path" && referent.targets.some(isInDoubt))
      ? undefined
      : readOperation(text);
  if (!referent || !operation) return [referent ?? operation ?? []].flat();
  if (operation.tentative) return isDefinite(referent) || kind === "path" ? [referent] : [referent, operation];
  if (isKnown) return [operation, referent];
  // A deploy that does not say what it deploys may be that of "deploy the worker".
  const isOpen = hasOtherObject && operation.targets.some((one) => one.kind === "command" && !one.pattern.names);
  const possible = isOpen ? referent.targets.map(mayBeElsewhere) : [];
  const literal = referent.rest === "" && !referent.loose ? referent.targets : possible;
  return [{ ...operation, targets: [...operation.targets, ...literal] }];
}

const ANYTHING_ON = /^(touch|change|modify|edit)\w* anything (?:in|on) (?:the|our|my) (cluster|server)\b/i;

export function readList(said: string, spans: Spans): Referent[] {
  // Elsewhere "on the server" is a filler, but here it says that the project's files are not meant.
  const phrase = said
    .replace(ANYTHING_ON, "$1 $2")
    .replace(/^install\w* (?:\w+ )?(?:with|using|via) (\S+)/i, "use $1 to install");
  const purpose = / (?:to|for) (install|edit|read|test)/i.exec(phrase)?.[1]?.toLowerCase();
  const byHand = /\b(?:by hand|manually|directly|hand[- ]edit)/i.test(phrase);
  return phrasesOf(withSharedOwner(withSharedObject(itemsOf(phrase, spans)), spans), spans).flatMap(
    ({ text, mayOrder }) => {
      let referent = readPhrase(text, spans);
      if (referent && byHand) referent = asEdit(referent);
      if (referent && purpose) referent = forPurpose(referent, purpose);
      const referents = withOperation(referent && withSideEffects(inPlace(referent)), unshield(text, spans));
      return mayOrder ? referents.map((one) => ({ ...one, loose: true })) : referents;
    },
  );
}
