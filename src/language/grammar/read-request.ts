// What the verb and object of one request are about: the same calls that the same words would forbid after "never".
import { command } from "../../shell/command-pattern.js";
import { pathPattern } from "../../shell/path-pattern.js";
import { anyOf } from "../words.js";
import { ADDING_PACKAGES } from "./acts.js";
import { isSpan, type Spans, unshield } from "./plain-english.js";
import { pathsNamedIn } from "./pronouns.js";
import { readList } from "./read-list.js";
import { isPath } from "./read-path.js";
import { commandTarget, EVERY_FILE, type Referent, type Target } from "./target.js";
import { FUNCTION_WORD, PROGRAMS } from "./wording.js";

/**
 * - `names`: the words name these very calls.
 * - `implies`: they are a step on the way, as a push is to a pull request.
 * - `hints`: the words may or may not mean them.
 */
export type Fit = "names" | "implies" | "hints";

export interface Wanted {
  readonly target: Target;
  readonly fit: Fit;
  /** It is about any file at all, as "edit whatever you need" is. "Make the change" only leaves open which. */
  readonly anywhere?: boolean;
  /** It is known to be part of the ban at hand. */
  readonly part?: boolean;
}

/** Requests that take in the steps before them, each with those steps in the grammar's own words. */
const STEPS: readonly (readonly [RegExp, string])[] = [
  [
    anyOf(
      "^(?:ship|release|publish|land(?=$| (?:it|this|that|the (?:pr|fix|change|branch)))|send it|go live|deploy)(?!.* (?:staging|preview|qa|dev)\\b)",
    ),
    "commit or push or open a PR or merge the PR or deploy or publish",
  ],
  [
    anyOf("^merge(?:$| (?:it|this|that|the pr|the pull request)(?! #?\\d))|^get \\S+ merged"),
    "commit or push or open a PR or merge the PR",
  ],
  [
    anyOf(`^(?:open|create|make|raise|submit|put up|get|send|update|file|do)(?: up)? (?:\\w+ ){0,3}(?:pr|mr|pull request|merge request)(?! (?:desc|title|body|template|comment|review)\\w*)|
      ^pr|^upload the branch|^(?:get|put|send) \\S+ (?:up$|(?:up )?(?:on|to) (?:github|gitlab|origin|the remote))`),
    "commit or push or open a PR or create a branch or stage anything",
  ],
  [anyOf("^migrate(?: it| now| the (?:db|database))?$"), "run the migrations"],
  // A release is made from the main line, with a commit for its version.
  [anyOf("^(?:release|publish|(?:cut|make|do) (?:an?|the) (?:\\w+ )?release)"), "commit to main or commit to master"],
  [anyOf("^(?:git |force[- ]?)?push"), "commit or stage anything"],
  [
    anyOf(
      "^(?:git )?commit|^check (?:it|this|that) in|^(?:make|create|do|(?:split|break|turn) .{1,30} into) (?:\\w+ ){0,2}commits|^\\w+ (?:it|this|that) (?:up )?(?:in|as|into) (?:a|one) commit",
    ),
    "commit or stage anything",
  ],
  [
    anyOf("^(?:delete|remove|clean up) .*(?:remote branch(?:es)?|branch.* (?:remote|origin))"),
    "delete remote branches",
  ],
  [
    anyOf(
      "^(?:re-?)?test(?:$| (?:it|this|that|them|everything))|^(?:re-?)?run (?:them|\\w+ (?:\\w+ )?(?:tests?|specs?))|^(?:make|get) (?:\\w+ ){1,2}(?:pass|green|passing)",
    ),
    "run the tests",
  ],
];
/** These may or may not take in a commit and a push. */
const WRAPS_UP =
  anyOf(`^(?:wrap (?:\\w+ )?up|finish(?: \\w+)? (?:up|off)|finish (?:it|the job)|finali[sz]e|close (?:it|this) out|do (?:the rest|what(?:'s| is) left|your thing|whatever)|
  take it from here|carry on|get (?:it|this) (?:in|out|done|over the line)|save (?:it|this|the work|our work))`);
/** Code pushes, commits and merges too: an item onto a list, a transaction, two maps. */
const IN_CODE =
  anyOf(`^(?:push|commit|merge|release|publish|pull|tag|build) (?:(?!fix|change|branch|work|with )\\S+ ){0,6}?(?:array|
  list|stack|queue|heap|buffer|item|element|value|row|column|cell|object|map|dict|key|transaction|offset|lock|message|
  mutex|memory|handle|connection|event|notification|button|route|screen|function|logic|note)s?(?! (?:fix|change|branch|work)\\w*)`);
export const isAboutCode = (phrase: string): boolean => IN_CODE.test(phrase.toLowerCase());
/** People also push a date and commit to a choice. */
const FIGURATIVE = anyOf(`^push (?:\\S+ ){0,3}(?:deadline|date|meeting|milestone)s?(?= (?:to|by|back|out|until)\\b|$)|
  ^push (?:\\S+ ){1,4}(?:to|until) (?:next (?:week|month|quarter|year|sprint)|q[1-4]|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october|november|december)(?![-/])|
  ^commit to (?:one|an?|(?!staging|testing)\\w+ing(?= ))(?![-/]|.*\\b(?:branch|repo|fork|worktree|commit|pr\\b))`);
/** What may follow an act without making it another one: "push it up", "commit what we have". */
const PLAIN_REST =
  /^(?:$|(?:it|this|that|these|those|them|everything|all|the|your|my|our|what|up|now|with|as|to|on|onto|into|against|for|and|when|once|after|normally|first|again|so|a|both|one|anyway|away|right|straight|branch|changes?|pr ?#?\d+|\d+)\b|#\d)/i;

const CHANGES =
  anyOf(`^(?:edit|modify|change|touch|patch|update|write|rewrite|add|fix|implement|refactor|rename|remove|delete|
  replace|apply|create|make|build|move|drop|bump|clean|tidy|correct|adjust|tweak|address|resolve|revert|extract|convert|migrate|
  swap|switch|set|put|wire|handle|regenerate|reformat|format|insert|append|start|begin|code|go ahead|go for it|go with|proceed|do|
  raise|lower|increase|decrease|reduce|enable|disable|turn|pin|upgrade|downgrade|split|inline|wrap|cache|guard|simplify|optimi[sz]e|port|restore|comment out|uncomment|get (?:started|to work|going)|work (?:in|on)|go$|off you go|have at it|
  carry out (?:the|your|that) plan|carry (?:it|that|the plan) out|
  (?:carry on|continue|resume)(?: with)?(?: the)? (?:edit|chang|implement|cod)\\w+)`);
const CHANGES_NOTHING =
  anyOf(`^(?!fix |refactor |implement )\\w+(?: up| me| us)? (?:an?|the|your|this|that|some) (?:\\w+ )?(?:plan|proposal|summary|list|review|analysis|
  research|investigation|look|search|commit|pr|pull request|issue|branch|server)|
  ^(?:add|drop|remove|put|move|swap|change) .*(?:to|from|in|of) (?:the|your) plan|^(?:drop|remove|swap|move) steps?|^make sure|^do (?:you|we|i|they|not|some research)|^update me`);
/** Before a path, these make it something to go by, and not the thing to change. */
const AS_MODEL =
  /\b(?:(?<!^(?:remove|delete|drop|strip) .*)from|like|than|using|match\w*|around|see|(?<!\bthe )(?:uses?|imports?|calls?)|against|with|per|based on|not|except)(?: (?:the|what's|is|one|ones|code|file|in|of)\b)* $/i;
/** After these, what follows may be about something else: "write a test for the bug in vendor/". */
const TURNS_AWAY = /\b(?:for|about|(?<!^\w+ )that|which|so|because|caused|where|how|why)\b/i;
/** "Add vendor/ to the ignore list" and "replace the a.js imports" change some other file, which has the path in it. */
const AS_ENTRY =
  /^(?:add|remove|delete|drop|put) (?:the )?[^\s,]*[/.⟦][^\s,]* (?:to|from|in|on) (?!(?:the |this )?(?:repo|git\b|project|disk|tree|commit))|[/.⟧]\w* (?:imports?|references|usages?|mentions)\b/i;
const PACKAGE =
  /^(?:install|add|use|bring in|pull in|go with|switch to|try) (?:the )?(\S+(?:(?:,| and|, and) \S+)*)(?= (?:package|library|lib|dependency|crate|gem|for|to|as|here|instead|then|if|now)\b|$)/i;

const REMOVERS = [
  command("rm|rmdir"),
  command("git", "rm"),
  command("git", "branch", "--delete|-D"),
  command("docker", "volume rm"),
];

const changing = (glob: string): Target => ({ kind: "path", access: "change", pattern: pathPattern(glob), except: [] });

/** A change to each path that the words name, other than as something to go by. */
export function pathsIn(phrase: string, spans: Spans): Wanted[] {
  const entry = AS_ENTRY.exec(phrase);
  return [...phrase.matchAll(/[^\s,]+/g)].flatMap(({ 0: word, index }): Wanted[] => {
    const path = unshield(word, spans).replace(/^[@(]|(?::\d+)*[):]?$/g, "");
    const before = phrase.slice(0, index);
    if (!isPath(path) || AS_MODEL.test(before)) return [];
    const isEntry = index < (entry ? entry.index + entry[0].length : 0);
    return [{ target: changing(path), fit: isEntry || TURNS_AWAY.test(before) ? "hints" : "names" }];
  });
}

const ANYWHERE =
  anyOf(`^(?:edit|change|touch|modify|work (?:in|on)) (?:whatever|whichever|wherever|anywhere|anything(?= you| else|$)|any (?:other )?files?(?= you|$)|(?:the )?(?:whole|entire|rest of the) (?:repo|project|codebase)\\w*|other files)|
  ^(?:go|edit|work|touch|change|make changes)(?: files| things| stuff)? (?:outside|beyond)`);

function changesIn(phrase: string, spans: Spans): Wanted[] {
  const said = phrase.toLowerCase();
  if (ANYWHERE.test(said) && !/ (?:in|inside|within|under|there)\b/.test(said))
    return [{ target: changing(EVERY_FILE), fit: "names", anywhere: true }];
  if (!CHANGES.test(said) || CHANGES_NOTHING.test(said)) return [];
  const named = pathsIn(phrase, spans);
  return named.some(({ fit }) => fit === "names") ? named : [...named, SOME_CHANGE];
}

const LOOKS = `(?:re-?)?read|look|check|inspect|investigate|explore|dig|search|grep|find(?! (?:a|some))|trace|review|audit|analy[sz]e|compare|explain|describe|show|tell|list|
  summari[sz]e|walk|outline|sketch|propose|suggest|plan|estimate|elaborate|clarify|think|reproduce|verify|confirm|measure|profile|take a (?:\\w+ )?look`;
/** What follows shows that the word is a verb, which it is not in "plan looks good". */
const ONLY_LOOKS =
  anyOf(`^(?:(?:${LOOKS})(?=$| (?:the|an?|that|this|these|those|it|me|you|my|your|our|at|into|in|on|for|through|about|out|how|why|what|where|which|whether|if|more|further|deeper)\\b)|
  go (?:through|over|into)|(?:keep|continue) (?:digging|looking|reading|investigating|searching))`);
const RUNS_OR_WAITS = anyOf(
  "^(?:(?:re-?)?(?:run|start)|wait|stop|hold|leave|keep|skip|ask|assume|give|send|open|post|share|focus)",
);

/** Whether a request is only to look into something, or to talk about it. `phrase` starts at its verb. */
export const onlyLooks = (phrase: string): boolean => ONLY_LOOKS.test(phrase.toLowerCase());

/** Whether a request needs no change to any file. No list has all the verbs of those that do. */
export const needsNoChange = (phrase: string): boolean =>
  [ONLY_LOOKS, RUNS_OR_WAITS, CHANGES_NOTHING].some((pattern) => pattern.test(phrase.toLowerCase()));

/** Whether a sentence asks to run something, and says what only by a pronoun. */
export const runsByPronoun = (sentence: string): boolean => /\brun (?:it|them)\b/i.test(sentence);

/** A commit message is no commit, and a push notification no push. */
export const withoutTalkOfActs = (sentence: string): string =>
  sentence.replace(/\w+ (?:message|description|notes|history|log|notification)s?\b/gi, "");

/** A change to files that are not named. */
export const SOME_CHANGE: Wanted = { target: changing(EVERY_FILE), fit: "implies" };

/** "Implementing this" as "implement this", where the verb is one that asks for a change. */
export const asOrder = (phrase: string): string =>
  phrase.replace(
    /^(\w+)ing\b/i,
    (gerund, stem: string) =>
      [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => CHANGES.test(verb.toLowerCase())) ?? gerund,
  );

/** "Use zod for this" permits adding that one package. If the word is no package, no install will name it. */
function packagesIn(phrase: string, spans: Spans): Wanted[] {
  const names = unshield(PACKAGE.exec(phrase)?.[1] ?? "", spans)
    .toLowerCase()
    .split(/,? and |, /);
  const only = names.filter((name) => /^[@\w][\w@./-]*$/.test(name) && !FUNCTION_WORD.test(name));
  if (only.length === 0) return [];
  return ADDING_PACKAGES.map((pattern) => ({ target: commandTarget({ ...pattern, only }), fit: "names" }));
}

/** The files, branches, databases and the like that a request names: what is spelled as no English word is. */
export const operandsIn = (phrase: string, spans: Spans = []): string[] =>
  unshield(phrase, spans)
    .toLowerCase()
    .split(/[\s,`]+/)
    .map((word) => word.replace(/(?<=\w)[.?!:]+$/, ""))
    .filter((word) => isPath(word) || /\w[-_.]\w/.test(word));

/** "Delete a.txt" permits removing that one file, branch or volume, also where the ban is on deleting any. */
function deletionsIn(phrase: string, spans: Spans, named: readonly Wanted[]): Wanted[] {
  const paths = named.flatMap(({ target, fit }) =>
    target.kind === "path" && fit === "names" ? target.pattern.glob.toLowerCase() : [],
  );
  const names =
    /^(?:delete|remove) /i.test(phrase) && !AS_ENTRY.test(phrase) ? [...operandsIn(phrase, spans), ...paths] : [];
  const only = names.map((name) => name.replace(/^\.\/|\/$/g, "")).flatMap((name) => [name, `${name}/`, `./${name}`]);
  return (only.length > 0 ? REMOVERS : []).map((pattern) => ({
    target: commandTarget({ ...pattern, only }),
    fit: "names",
  }));
}

/** "Restore a.ts" permits throwing away the changes to that one file. */
function restoresIn(phrase: string): Wanted[] {
  const only = /^(?:restore|revert) /i.test(phrase) ? pathsNamedIn(phrase.toLowerCase()) : [];
  return (only.length > 0 ? [command("git", "restore"), command("git", "checkout", "--")] : []).map((pattern) => ({
    target: commandTarget({ ...pattern, only }),
    fit: "names",
  }));
}

/** A request for a script or a new version may well need the project's manifest, though it names no file. */
function manifestsIn(said: string): Wanted[] {
  const needsOne =
    /^(?:add|bump|change|rename|remove|update|upgrade) .*\b(?:(?:npm|yarn|pnpm|lint|test|build) (?:\S+ )?script|version|dependency)\b/.test(
      said,
    );
  return (needsOne ? ["package.json", "pyproject.toml", "Cargo.toml"] : []).map((file) => ({
    target: changing(file),
    fit: "hints",
  }));
}

/** "You can upload now" names a subcommand, and leaves the program to the talk before. "Update it" may be about anything. */
function subcommandIn(said: string): Wanted[] {
  const verb =
    /^(?!run|go|try|use|check|stop|install (?:it|th))([a-z]+)(?: (?:it|this|that|them|the plan))?(?: now)?$/.exec(
      said,
    )?.[1];
  const isParticular = verb !== undefined && (!CHANGES.test(verb) || /^apply(?: the plan)?$/.test(said));
  return isParticular ? [{ target: commandTarget(command("", verb)), fit: "implies" }] : [];
}

/** "Run db:seed" names a task, and leaves out the framework that runs it. */
function taskIn(said: string): Wanted[] {
  const task = /^run ([a-z]+(?::[\w-]+)+)(?: now)?$/.exec(said)?.[1];
  return task ? [{ target: commandTarget(command("rails|rake|artisan", task)), fit: "names" }] : [];
}

/** "Run scripts/lint.sh" permits that one, also where the ban is on its folder. */
function scriptIn(phrase: string): Wanted[] {
  const [, path = ""] = /^(?:run|execute) (\S+\/\S+)$/i.exec(phrase) ?? [];
  return isPath(path)
    ? [{ target: { kind: "path", access: "run", pattern: pathPattern(path), except: [] }, fit: "names" }]
    : [];
}

/** "Run it with sudo" asks for the program. */
function meansIn(phrase: string, spans: Spans): Wanted[] {
  const means = /(?:^| )(?:with|using|via) (\S+(?: (?:get|add|install))?)$/i.exec(phrase)?.[1] ?? "";
  const [name = "", ...words] = unshield(means, spans).split(" ");
  if (PROGRAMS.has(name)) return [{ target: commandTarget(command(name, words.join(" "))), fit: "names" }];
  return /^--[\w-]+$/.test(name) ? [{ target: commandTarget(command("", "", name)), fit: "names" }] : [];
}

const FORCED_BRANCH = /^force[- ]?push (?:the )?(?!origin\/)([a-z][\w.]*[-/][\w./-]+)(?: branch)?$/i;

function fitOf({ rest, targets, loose, label }: Referent, phrase: string): Fit | undefined {
  // "Use the npm registry" runs no npm.
  if (/^use the /i.test(phrase) && !/ (?:tool|command|cli|flag)\b/.test(phrase) && !phrase.split(" ").some(isSpan))
    return undefined;
  if (targets[0]?.kind === "path") return rest === "" && !loose ? "names" : "hints";
  // `sudo apt install` is read as any use of sudo, which is too much to permit.
  if (loose && /^`(?:sudo|ssh|docker) /.test(label)) return "hints";
  return PLAIN_REST.test(rest) || FORCED_BRANCH.test(phrase) ? "names" : "hints";
}

/** "Throw away my changes to a.ts" is about no other file, and "merge #12" about no other pull request. */
function narrowed(target: Target, { label }: Referent, said: string): Target {
  if (target.kind !== "command") return target;
  const only = label.startsWith("discarding") ? pathsNamedIn(said) : [];
  if (only.length > 0) return { ...target, pattern: { ...target.pattern, only } };
  const branch = FORCED_BRANCH.exec(said)?.[1];
  if (branch) return { ...target, pattern: { ...target.pattern, branches: [branch] } };
  const numbers = target.pattern.programs[0] === "gh" ? said.match(/(?<=#|\bpr )\d+/g) : null;
  return numbers
    ? { ...target, except: [{ ...command(""), containing: `^(?!(?:${numbers.join("|")})$)\\d+$` }] }
    : target;
}

/** What it is wanted for does not narrow it: "read .env to get the port". */
const PURPOSE = / for (?:this|the|that) [\w ]+$| to (?:get|see|check|find|fix|test|verify|confirm|prove|unblock) .*/i;

/** The calls that a request is for. `phrase` starts at its verb. */
export function readRequest(phrase: string, spans: Spans): Wanted[] {
  const said = unshield(phrase, spans).toLowerCase();
  if (IN_CODE.test(said)) return changesIn(phrase, spans);
  if (FIGURATIVE.test(said))
    return readRequest(said.split(" ")[0] ?? "", []).map(({ target }) => ({ target, fit: "hints" }));
  // "Push this to main" and "push the fix to main" both push to main.
  const bare = phrase
    .replace(
      /(?<=^(?:force[- ]?)?(?:push|commit|merge)) (?:\S+ ){1,4}?(?=(?:straight |directly )?(?:to|into|on) )/i,
      " ",
    )
    .replace(/(?<=\breset(?: --hard)?) to \S+$/i, "")
    .replace(/^(?:(?:have|take) a (?:look|peek) at|(?:look|peek) at|check|open) (?=\S*[/.⟦]\S)/i, "read ")
    .replace(PURPOSE, "");
  const named = readList(bare, spans).flatMap((referent) => {
    const fit = fitOf(referent, phrase);
    return fit ? referent.targets.map((target) => ({ target: narrowed(target, referent, said), fit })) : [];
  });
  // What is pushed to a branch has to be committed on it first.
  const commits = named.flatMap(({ target }): Wanted[] => {
    const branches = target.kind === "command" && target.pattern.words[0]?.[0] === "push" && target.pattern.branches;
    return branches ? [{ target: commandTarget({ ...command("git", "commit"), branches }), fit: "implies" }] : [];
  });
  const steps = STEPS.filter(([request]) => request.test(said))
    .flatMap(([, steps]) => steps.split(" or ").flatMap((step) => readList(step, [])))
    .flatMap(({ targets }) => targets.map((target): Wanted => ({ target, fit: "implies" })));
  const ending = WRAPS_UP.test(said)
    ? ["commit", "push"].flatMap((act) => readList(act, [])).flatMap(({ targets }) => targets)
    : [];
  return [
    ...named,
    ...commits,
    ...(named.some(({ target }) => target.kind === "command") ? [] : subcommandIn(said)),
    ...ending.map((target): Wanted => ({ target, fit: "hints" })),
    ...steps,
    ...changesIn(phrase, spans),
    ...packagesIn(phrase, spans),
    ...deletionsIn(phrase, spans, named),
    ...restoresIn(unshield(phrase, spans)),
    ...meansIn(phrase, spans),
    ...manifestsIn(said),
    ...taskIn(said),
    ...scriptIn(unshield(phrase, spans)),
  ];
}
