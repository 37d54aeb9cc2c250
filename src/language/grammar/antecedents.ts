// What "it", "there" and "anything else" stand for in a ban, going by the words before it.
import { isOrder } from "./ban-extent.js";
import { isSpan, type Spans } from "./plain-english.js";
import { readList } from "./read-list.js";
import { isPath } from "./read-path.js";
import { isDefinite, isUnderstood } from "./target.js";
import { EVERYDAY, FUNCTION_WORD, PROGRAMS, SUBCOMMAND } from "./wording.js";

export interface Resolved {
  readonly phrase: string;
  /** The pronoun may stand for something else. */
  readonly guessed: boolean;
}

const CHANGE = "touch|(?:hand[- ])?edit|modify|change|alter|rewrite|mess with|delete|remove";
const ON_FILES = `${CHANGE}|read|open|move|rename|overwrite|write to`;
const ON_PATH = new RegExp(
  `(?<=^(?:(?:${ON_FILES})(?:,|,? or) )*(?:${CHANGE}|read|open|cat|look at|(?<=or )(?:${ON_FILES})|write(?= \\w+ by hand))(?:ing)? )(?:any of )?(?:it|them|which|(?<=or \\w+ )anything in (?:it|there)|those|that one|(?:those|these) \\w+s|that(?=$| by ))(?![\\w'])`,
  "i",
);
const IN_PLACE = /^(manual |hand[- ])?(?:edits|editing|changes)(?: (?:in |to )?(?:there|it|them|those))/i;
const RUNS_IT = /(?<=^(?:run|execute|apply)(?:n?ing)? )(?:it|them|that$)\b/i;
const ALL_ELSE = new RegExp(
  `^(?:(?:${CHANGE})(?:ing)?(?<!delete|remove) (?:(?:any|every)thing else|any other files?|other files|the rest)|(?:changes|edits) (?:anywhere else|elsewhere))(?=$|,)`,
  "i",
);
/** The path is itself the topic. In "the helper in a.ts", the helper is. */
const IS_TOPIC = /(?:^|[.,;:] |\b(?:read|see|look at|check|and|but|except(?: in| for)?) )(?:the )?$/i;
/** The job is to change that very path. */
const IS_WORKPLACE =
  /\b(?:(?:edit|change|update|fix|modify|refactor|stick to|work (?:in|on))|(?:fix|change|update|rename|correct|bump) [^,.;]+ in)(?: only| just)? $/i;

/** After these, "don't fix it" is about the whole job, and not one fault among others. */
const ONLY_ASKS = /^(?:just |please )?(?:tell me|explain|diagnose|investigate|(?:find|figure|work) out)\b/i;

function pathsWithLeadIn(text: string): { readonly name: string; readonly before: string }[] {
  return [...text.matchAll(/[^\s,;()]+/g)]
    .map(({ 0: word, index }) => ({ name: word.replace(/[.:]$/, ""), before: text.slice(0, index) }))
    .filter(({ name }) => isPath(name));
}

function runnableIn(text: string): string | undefined {
  const named = text
    .split(/[\s,;]+/)
    .map((word) => word.replace(/\.$/, ""))
    .filter((word) => isSpan(word) || /^migrations?$|\.(?:sh|py|rb)$|^(?:scripts?|bin)\//i.test(word));
  // "Terraform apply goes straight to production, so never run it."
  const command = [...text.matchAll(/(?=\b(([a-z][\w-]*) ([a-z]+))\b)/g)].find(
    ([, , program = "", second = ""]) => PROGRAMS.has(program) && !EVERYDAY.test(program) && SUBCOMMAND.test(second),
  );
  if (command && named.length === 0) return command[1];
  return named.length === 1 ? named[0]?.replace(/^migration/i, "the $&") : undefined;
}

/** `phrase` with a name for its pronoun. `earlier` has the ban's own sentence up to it, then the sentence before. */
export function withAntecedent(phrase: string, earlier: readonly string[], spans: Spans): Resolved {
  if (/^fix(?:ing| it| anything)$/i.test(phrase) && ONLY_ASKS.test(earlier[0] ?? ""))
    return { phrase: "fix", guessed: true };
  const paths = earlier.map(pathsWithLeadIn).find(({ length }) => length > 0) ?? [];
  const [path] = paths;
  const between =
    earlier
      .toReversed()
      .join(". ")
      .split(path?.name ?? "")
      .at(-1) ?? "";
  // In "read a.md, fix the bug and touch nothing else", the job is not in the file.
  const isJob =
    path &&
    (IS_WORKPLACE.test(path.before) ||
      !between
        .split(/[,.] (?:and )?| and /)
        .slice(1)
        .some(isOrder));
  if (isJob && ALL_ELSE.test(phrase))
    return {
      phrase: `touch anything except ${paths.map(({ name }) => name).join(" or ")}`,
      guessed: !IS_WORKPLACE.test(path.before),
    };
  const general = phrase.replace(IN_PLACE, (_, byHand) => (byHand ? "hand-edit it" : "touch it"));
  // In "a.ts has a retry loop, don't change it", something nearer comes between.
  if (path && paths.length === 1 && ON_PATH.test(general) && !/\ban? \w/i.test(between)) {
    const isSure = IS_TOPIC.test(path.before) || /\b(?:hand|manually)\b/i.test(general);
    // "Update a.json, but don't change it" cannot be about the file.
    if (isSure || !IS_WORKPLACE.test(path.before))
      return { phrase: general.replace(ON_PATH, () => path.name), guessed: !isSure };
  }
  const runnable = RUNS_IT.test(phrase) && earlier.map(runnableIn).find(Boolean);
  return runnable
    ? { phrase: phrase.replace(RUNS_IT, () => runnable), guessed: isSpan(runnable) }
    : withThing(phrase, earlier, spans);
}

const ANY_PRONOUN =
  /(?<=^[\w-]+(?: or [\w-]+)? )(?:(?:any of )?(?:it|them|those)|(?:another |a second )?one|new ones)(?=$|,| yet| again| for now| until)/i;
const NOUN_PHRASE = /\b(?:the|my|our|this|an?) (?=([\w-]+)( [\w-]+)?)/gi;

/** The nearest thing that was named and that the verb can act on: "the dev server is up, so don't start one". */
function withThing(phrase: string, earlier: readonly string[], spans: Spans): Resolved {
  if (!ANY_PRONOUN.test(phrase) || ON_PATH.test(phrase) || readList(phrase, spans).some(isDefinite))
    return { phrase, guessed: false };
  const named = earlier
    .flatMap((text) => [...text.matchAll(NOUN_PHRASE)].reverse())
    .flatMap(([, first = "", second = ""]) => [
      `the ${first}${FUNCTION_WORD.test(second.trim()) ? "" : second}`,
      `the ${first}`,
      `a ${first}`,
    ])
    .map((thing) => phrase.replace(ANY_PRONOUN, thing))
    .find((text) => readList(text, spans).some(isUnderstood));
  return { phrase: named ?? phrase, guessed: named !== undefined };
}
