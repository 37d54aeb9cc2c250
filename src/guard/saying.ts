// One message of the user's, with as much of its turn as it takes to tell what it permits.
import {
  approves,
  assentIn,
  endsInGo,
  keepsToOffer,
  mayAgree,
  mayApprove,
  onlyLooksOrWaits,
  triesAgain,
} from "../language/grammar/assent.js";
import { describedBy, guessedPermissions } from "../language/grammar/guessed-permissions.js";
import { offerIn, offersAccount, optionsIn } from "../language/grammar/offers.js";
import {
  changesSomething,
  hinted,
  mayReachOn,
  type Permission,
  type Permitting,
  permissionsIn,
  singleIn,
} from "../language/grammar/permissions.js";
import { pathsNamedIn, withPronounNamed } from "../language/grammar/pronouns.js";
import { needsNoChange, onlyLooks, pathsIn, SOME_CHANGE, type Wanted } from "../language/grammar/read-request.js";
import { secondThoughtsIn } from "../language/grammar/second-thoughts.js";
import { asksAboutRule } from "../language/grammar/take-backs.js";
import { isEveryFile } from "../language/grammar/target.js";
import type { Lifetime } from "../language/lifetime.js";
import { isPick } from "../language/picks.js";
import { type Sentence, sentencesOf } from "../language/sentences.js";
import { wording } from "../language/wording-key.js";
import { plain, topicWords } from "../language/words.js";
import type { Ref } from "../transcript/event.js";
import type { Agreed, ToolCall } from "./check.js";

/** Masked, small, and plain JSON. It is read only if there is a rule to weigh it against. */
export interface Saying {
  readonly ref: Ref;
  /** Counts the user's requests. An answer, a "continue" or a word in mid-turn belongs to the request before it. */
  readonly request: number;
  /** The user's own, without what they pasted or quoted. */
  readonly sentences: readonly string[];
  /** Those that may be pasted. What they permit is asked about. */
  readonly doubted?: readonly string[] | undefined;
  /** The rules that it states. */
  readonly rules: readonly (Sentence & { readonly holds?: Lifetime })[];
  /** Its words that may be bans. They are no rules, but a call that they may be about is asked about for a while. */
  readonly unsureBans?: Saying["rules"] | undefined;
  /** The end of the agent's message that it replies to. */
  readonly agent?: string | undefined;
  /** What it picked from the agent's options, or the steps of a plan that it approved. */
  readonly picked?: readonly string[] | undefined;
  /** The title of that plan. */
  readonly approves?: string | undefined;
  /** The calls that the guard had stopped since the user last spoke. */
  readonly stopped?: readonly ToolCall[] | undefined;
  /** Where it states a rule: the files that the agent had just edited. */
  readonly edited?: readonly string[] | undefined;
  /** Where it may permit a single call: the commands that have succeeded since. */
  readonly ran?: readonly string[] | undefined;
  readonly opensTask?: boolean | undefined;
}

export interface SayingRead extends Permitting {
  readonly agreed: readonly Agreed[];
}

/** Whatever a plan or an option says, choosing it means that work may start. */
const START_WORK = "go ahead";

const textOf = ({ tool, action }: ToolCall): string =>
  action.kind === "shell" ? action.command : action.kind === "edit" ? action.paths.join(" ") : tool;

/** The permissions in the agent's `phrases`, which the user accepted by saying `said`. */
function takenUp(phrases: readonly string[], said: string, isSure: boolean): Permission[] {
  return phrases
    .flatMap((phrase) => permissionsIn(phrase).permissions)
    .map(({ wanted, words, verb, points }) => ({
      said,
      verb: isSure ? verb : undefined,
      points,
      grants: isSure,
      wanted: isSure ? wanted : hinted(wanted),
      lasts: "request",
      words: isSure ? words : [],
    }));
}

/** Almost any words can be read as the name of a tool or a subcommand, so those are no sign that something was asked for. */
const isKnown = ({ target }: Wanted): boolean =>
  target.kind === "command"
    ? target.pattern.programs.length > 0
    : target.kind !== "tool" && target.kind !== "described";
const asksForSomething = (permissions: readonly Permission[]): boolean =>
  permissions.some(({ wanted }) => wanted.some(isKnown));

/** What a coding agent offers to do is a change, whatever its verb, unless it is to look, to talk or to run something. */
function changeOffered(phrases: readonly string[], said: string): Permission[] {
  const isChange = (phrase: string): boolean =>
    !needsNoChange(phrase) && !asksForSomething(permissionsIn(phrase).permissions);
  return phrases.some(isChange) ? [{ said, wanted: [SOME_CHANGE], lasts: "request", words: [] }] : [];
}

function answerIn({ sentences, agent = "", stopped = [] }: Saying, own: readonly Permission[]): SayingRead {
  const [said = ""] = sentences;
  const onlyAnswers = (stopped.length === 0 || agent.includes("?")) && !asksForSomething(own);
  const isLimited = keepsToOffer(sentences, agent);
  const assent =
    assentIn(sentences) ??
    (agent.includes("?") && isLimited ? "partly" : undefined) ??
    (stopped.length === 1 && !agent.includes("?") && triesAgain(sentences) ? "yes" : undefined) ??
    (onlyAnswers && mayAgree(sentences) ? "partly" : undefined);
  if (!assent) return { permissions: [], takeBacks: [], agreed: [] };
  const { phrases, isChoice, isAlternative, seeksConsent } = offerIn(agent);
  // "Ok, now add a test" goes on to something else.
  const goesOn =
    own.some(({ words }) => words.some((word) => !topicWords(agent).includes(word)) && words.length > 1) &&
    assent !== "yes";
  const isPlain = (isLimited || (assent !== "partly" && !goesOn)) && !isChoice;
  const offered = new Set(topicWords(phrases.join(" ")));
  const agreed = stopped.flatMap((call): Agreed[] => {
    if (isAlternative && !isChoice) return [];
    if (phrases.length === 0) return assent === "mild" && !agent.includes("?") ? [] : [{ call, sure: isPlain }];
    return isPlain && topicWords(textOf(call)).some((word) => offered.has(word)) ? [{ call, sure: false }] : [];
  });
  // To a plan that asks nothing, "ok" may only say that it was read.
  const onlyNotes = assent !== "yes" && !agent.includes("?") && !approves(said);
  const pointsBack =
    phrases.length === 0 && (stopped.length === 0 || !agent.includes("?")) && seeksConsent && !onlyNotes;
  // "Can we drop that rule?" offers no deed.
  const takeBacks = phrases.flatMap((phrase) => permissionsIn(phrase).takeBacks.map((one) => ({ ...one, said })));
  const accepted = pointsBack ? [START_WORK] : phrases.filter((phrase) => permissionsIn(phrase).takeBacks.length === 0);
  const isSure = isPlain && seeksConsent;
  const permissions = [
    ...takenUp(accepted, said, isSure),
    ...(isSure
      ? [
          ...changeOffered(phrases, said),
          ...phrases.filter((phrase) => topicWords(phrase).length > 1).map((phrase) => describedBy(said, phrase)),
        ]
      : []),
  ];
  const single = singleIn(plain(said));
  return {
    permissions: isLimited || single ? permissions.map((one) => ({ ...one, lasts: "once", single })) : permissions,
    takeBacks: isSure ? takeBacks : [],
    agreed,
  };
}

/** What the user asks for by a pronoun, or by no name at all, that the words before have named. */
function pointedAt({ sentences, agent = "" }: Saying): Permission[] {
  const agentSaid = sentencesOf(agent).map(({ text }) => text);
  return sentences.flatMap((said, at): Permission[] => {
    const named = withPronounNamed(said, [...agentSaid, ...sentences.slice(0, at)]);
    const { permissions } = permissionsIn(named);
    if (named !== withPronounNamed(said))
      return permissions.map((one) => ({ ...one, said, lasts: one.lasts === "once" ? "once" : "request" }));
    // After "the timeout is set in config/http.yml", "make that 30" may well be about that file.
    const wanted = permissions.some(changesSomething)
      ? hinted(pathsNamedIn(agent).flatMap((path) => pathsIn(path, [])))
      : [];
    return wanted.length > 0 ? [{ said, wanted, lasts: "request", words: [] }] : [];
  });
}

/** What the user asked for, and then thought better of, is in doubt. "Scratch that" is then about it, and about no rule. */
function afterSecondThoughts(saying: Saying): Saying {
  const { before = [], after = [] } = secondThoughtsIn(saying.sentences) ?? {};
  const asks = before.some((sentence) => asksForSomething(permissionsIn(sentence).permissions));
  return asks ? { ...saying, sentences: after, doubted: [...(saying.doubted ?? []), ...before] } : saying;
}

/** Those that have been read. A reading is plain JSON, and a hook puts in what its earlier runs worked out. */
export const sayingsRead = new WeakMap<Saying, SayingRead>();

export function readSaying(saying: Saying): SayingRead {
  const result = sayingsRead.get(saying) ?? readWords(afterSecondThoughts(saying));
  sayingsRead.set(saying, result);
  return result;
}

const isBareYes = ({ sentences, agent = "" }: Saying): boolean =>
  agent.endsWith("?") && assentIn(sentences) === "yes" && topicWords(sentences.join(" ")).length < 2;

/** "Go ahead", to an offer to explain or to run something, is a yes to that and no word to start work. */
function acceptsNoChange(saying: Saying): boolean {
  if (!isBareYes(saying)) return false;
  const { phrases } = offerIn(saying.agent ?? "");
  return phrases.length > 0 ? phrases.every(needsNoChange) : offersAccount(saying.agent ?? "");
}

function readWords(saying: Saying): SayingRead {
  const { sentences, picked } = saying;
  const own = acceptsNoChange(saying) ? [] : sentences.map(permissionsIn);
  // "Ok, add that line and nothing else" asks for no change beyond the one that was offered.
  const isLimited = keepsToOffer(sentences, saying.agent ?? "");
  const permissions = [...own.flatMap((one) => one.permissions), ...pointedAt(saying)].map((one) =>
    isLimited ? { ...one, wanted: one.wanted.filter(({ target }) => !isEveryFile(target)) } : one,
  );
  const answer = answerIn(saying, permissions);
  const said = saying.approves ?? sentences[0] ?? "";
  const chosen = picked
    ? [...takenUp([START_WORK], said, true), ...takenUp(picked, said, saying.approves === undefined)]
    : [];
  // A pick whose item was not found is of something that the agent has named.
  const named = !picked?.length && isPick(said) ? optionsIn(saying.agent ?? "") : [];
  const perhaps = (saying.doubted ?? []).flatMap((sentence) => takenUp([sentence], sentence, false));
  return {
    permissions: [
      ...permissions,
      ...answer.permissions,
      ...chosen,
      ...takenUp(named, said, false),
      ...perhaps,
      ...sentences.flatMap(guessedPermissions),
    ],
    takeBacks: [...own.flatMap((one) => one.takeBacks), ...answer.takeBacks],
    agreed: answer.agreed,
  };
}

/** Whether it only asks a question, answers one, declines, allows one step or has the agent look further. Anything else may be the word to start. */
export function onlyInquires(saying: Saying): boolean {
  const { sentences, agent = "" } = saying;
  if (sentences.at(-1)?.endsWith("?") || keepsToOffer(sentences, agent)) return true;
  if (isBareYes(saying)) {
    const { phrases, seeksConsent } = offerIn(agent);
    return phrases.length > 0 ? phrases.every(onlyLooks) : !seeksConsent;
  }
  return onlyLooksOrWaits(sentences) && !asksForSomething(readSaying(saying).permissions);
}

/** Whether it asks for nothing that the grammar knows, and neither refuses nor asks: "lock it in", "Dana approved". */
export const mayGiveTheWord = (saying: Saying): boolean =>
  (mayApprove(saying.sentences) && !asksForSomething(readSaying(saying).permissions)) || saysGo(saying);

/** Whether it says "go ahead" of its own accord, and not with what. */
export const saysGo = ({ sentences, agent = "" }: Saying): boolean => !agent.includes("?") && endsInGo(sentences);

/** Whether it agrees to something for once: "fine, but that's a one-off". */
export const makesException = ({ sentences }: Saying): boolean =>
  mayCountCalls(sentences) && assentIn(sentences) !== undefined;

export const states = (saying: Saying | undefined, rule: string): boolean =>
  [...(saying?.rules ?? []), ...(saying?.unsureBans ?? [])].some(({ text }) => wording(text) === wording(rule));

/** Whether the words may permit a single call, so that the calls after them have to be noted. */
export const mayCountCalls = (sentences: readonly string[]): boolean => sentences.some((said) => singleIn(plain(said)));

/** Whether the words take something back, or permit it beyond one request. */
export const isForGood = ({ permissions, takeBacks }: Permitting): boolean =>
  takeBacks.length > 0 || permissions.some(({ lasts }) => lasts === "now" || lasts === "always");

/** The same of a whole saying. Few do, and the others are not parsed for this. */
export const reachesOn = (saying: Saying): boolean =>
  saying.sentences.filter(mayReachOn).map(permissionsIn).some(isForGood) ||
  (asksAboutRule(saying.agent ?? "") && readSaying(saying).takeBacks.length > 0);
