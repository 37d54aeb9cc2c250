// "Reset the offsets", "run the seed script", "connect to prod": commands that are described and not spelled out. They are
// known by the terms that they share with the words.
import { type CommandPattern, command } from "../../shell/command-pattern.js";
import { term, termsIn } from "../../shell/command-terms.js";
import { inPlace, namesEnvironment } from "./environments.js";
import { generalVerb, isOperation, namesFor, resource, specificVerb } from "./operation-words.js";
import { commandTarget, type Referent } from "./target.js";
import { CODE_WORDS, CONDITION, FUNCTION_WORD, SUBCOMMAND } from "./wording.js";

/** "Do" and "call" are left out, since a refactoring is done and a function is called. */
const RUNS = /^(?:(?:re-?)?run(?:ning)?|execut(?:e|ing))$/;
const PREPOSITION = /^(?:in|on|at|to|for|from|with|of|into|inside|against|under|via)$/;
/** Words that tell no command from another. */
const EMPTY =
  /^(?:whole|entire|full|real|actual|existing|running|new|other|own|local|long|up|down|out|one|some|something|everything|else|either|commands?|kind|sort|its)$/;
/** Objects that say no more than a specific verb does. */
const IMPLIED = /^(?:state|model|plan|app|data|database|db|terraform|stack|machine|computer|laptop|board|migration)$/;
/** Says only that the word before it is something to run. */
const RUNNABLE = /^(?:scripts?|jobs?|tasks?|commands?|targets?|steps?|tools?|pipelines?)$/;
const MANNER = /^(?:ahead|away|wild|off|around|amok|\w+ly)$/;
const TESTS = /^(?:tests?|suites?|specs?)$/;
/** Everyday work, whose commands name all sorts of things: "don't add types" is not about `pnpm add @types/node`. */
const EVERYDAY_VERB =
  /^(?:add|build|test|check|make|write|read|use|fix|get|set|go|run|do|be|try|install|open|format|include|keep|show|list|log|view|diff|start|exec|call)$/;
const REACHES =
  /^(?:(?<changes>(?:chang|modify|alter|writ)(?:e|ing)?(?: to)?|mess(?:ing)? with)|(?<touches>touch(?:ing)?)|us(?:e|ing)|access(?:ing)?|hit(?:ting)?|call(?:ing)?|query(?:ing)?|target(?:ing)?|point(?:ing)? \w+ at|go(?:ing)? near|(?:connect|talk|switch|log)(?:g?ing)? (?:in)?to|(?:run|do)(?:n?ing)? (?:anything|(?:any )?(?:commands|queries|scripts)) (?:against|on|in)|(?:make|send) (?:any )?(?:requests|calls) to) /;
const ENVIRONMENT = /^(?:prod|production|staging)$/;
const SETTING = /^(?:environment|env|context|target|profile|account|workspace|systems?|site|data|credentials|creds)$/;
const HOST = /^(?:https?:\/\/)?((?:[\w-]+\.)+(?:com|net|org|io|dev|co|app|cloud|internal|example))(?:\/\S*)?$/;
const MACHINE = /^(?:(?:prod|production|staging)(?:-[a-z\d]+)+|(?:[a-z\d]+-)+(?:prod|production|staging))$/;
const HTTP_CLIENTS = "curl|wget|http|https|xh";
const REMOTE_CLIENTS = `${HTTP_CLIENTS}|ssh|scp|kubectl|kubectx|helm|terraform|tofu|pulumi|aws|gcloud|az|psql|mysql|mongosh|redis-cli|dbt|ansible-playbook|heroku|fly|deploy.sh`;
/** Systems that are changed through their own clients. */
const SYSTEMS: ReadonlyMap<string, string> = new Map(
  Object.entries({ cluster: "kubectl|helm", aws: "aws", gcp: "gcloud|gsutil", azure: "az" }),
);
const CHANGING =
  "create delete rm apply patch edit scale restart drain install upgrade uninstall put update modify attach terminate";
const MOST_WORDS = 5;

const anyCommand = (more: Partial<CommandPattern>, programs = ""): CommandPattern => ({
  ...command(programs),
  ...more,
});
const isContent = (word: string): boolean => !FUNCTION_WORD.test(word) && !PREPOSITION.test(word) && !EMPTY.test(word);
const named = (words: readonly string[]): Partial<CommandPattern> =>
  words.length > 0 ? { names: words.flatMap((word) => (/\W/.test(word) ? termsIn(word) : word)).map(namesFor) } : {};

/** Any command that says it does one of `verbs`. */
export const doing = (verbs: string): CommandPattern => anyCommand({ does: termsIn(verbs) });

type Reading = Pick<Referent, "tentative"> & { readonly patterns: readonly CommandPattern[] };

/** A command that the words may not mean. */
export const guessed = (pattern: CommandPattern): CommandPattern => ({ ...pattern, doubt: "what" });

/** "The e2e tests", "the seed script", "any playbook". */
function running(object: readonly string[]): Reading | undefined {
  const end = object.findIndex((word) => PREPOSITION.test(word));
  const words = object.slice(0, end < 0 ? undefined : end).filter(isContent);
  const own = words.filter((word) => !RUNNABLE.test(word) && !TESTS.test(word));
  const isNoun =
    /^(?:the|any|an?|my|our|all)$|s$/.test(object[0] ?? "") || (object.length === 1 && !MANNER.test(own[0] ?? ""));
  if (own.length === 0 || own.length > 2 || !isNoun) return undefined;
  const isTests = words.some((word) => TESTS.test(word)) || own[0] === "e2e";
  const pattern = anyCommand({ does: [...own.flatMap(namesFor), ...(isTests ? ["test"] : [])], ...named(own) });
  const browsers = own[0] === "e2e" ? [command("playwright", "test"), command("cypress", "run")] : [];
  return { patterns: [end < 0 ? pattern : guessed(pattern), ...browsers.map(guessed)] };
}

/** "Use the prod context", "call api.stripe.com", "hit the Stripe API". */
function reaching(phrase: string): Reading | undefined {
  const found = REACHES.exec(phrase);
  if (!found) return undefined;
  const words = phrase.slice(found[0].length).split(" ").filter(isContent);
  const host = words.length === 1 && (HOST.exec(words[0] ?? "")?.[1] ?? MACHINE.exec(words[0] ?? "")?.[0]);
  // An address that is not to be used or changed is one in the project's text.
  if (host)
    return /^us/.test(phrase) || found.groups?.changes
      ? undefined
      : { patterns: [anyCommand(named([host]), REMOTE_CLIENTS), guessed(anyCommand(named([host])))] };
  const { changes, touches } = found.groups ?? {};
  const [first = "", ...others] = words.filter((word) => !SETTING.test(word));
  const system = others.length === 0 && (changes ?? touches) && SYSTEMS.get(first);
  if (system)
    return {
      patterns: [{ ...doing(CHANGING), programs: system.split("|") }, guessed(anyCommand({ acts: true }, system))],
    };
  if (ENVIRONMENT.test(first) && others.every((word) => resource(word))) {
    // To look at it may or may not be to touch it.
    const sure = anyCommand({ ...named([first, ...others]), acts: Boolean(changes ?? touches) }, REMOTE_CLIENTS);
    return { patterns: [sure, guessed(anyCommand({ ...named([first]), acts: Boolean(changes) }))] };
  }
  const service = /^(?:hit|call|talk|make|send)\w* .*?(\w+) api$/.exec(phrase)?.[1] ?? "the";
  return isContent(service) ? { patterns: [guessed(anyCommand(named([service]), HTTP_CLIENTS))] } : undefined;
}

/** A command that has the verb and all of its object is surely meant. One that has part of it may be. */
function acting(verb: string, object: readonly string[]): Reading | undefined {
  const words = object.filter(isContent);
  const specific = specificVerb(verb.replace(/^(?:force|re|auto)-/, ""));
  const general = generalVerb(verb);
  const does = general ?? specific ?? [term(verb)];
  const end = object.findIndex((word, at) => PREPOSITION.test(word) && object.slice(0, at).some(isContent));
  const noun = object.slice(0, end < 0 ? undefined : end).findLast(isContent);
  // "Before you sbatch anything" makes a verb of a program.
  if (
    !noun &&
    !specific &&
    !general &&
    object.join(" ") === "anything" &&
    !EVERYDAY_VERB.test(verb) &&
    !CODE_WORDS.has(verb)
  )
    return { patterns: [guessed(command(verb))], tentative: true };
  // "Apply it" is as often said of a patch.
  if (!noun)
    return (
      specific && {
        patterns: [anyCommand({ does: specific, ...(object[0] === "it" && verb === "apply" && { doubt: "what" }) })],
      }
    );
  const whole = anyCommand({ does, ...named(words) });
  const part = guessed(anyCommand({ does, ...named([noun]) }));
  if (specific && !general && verb !== "apply") {
    const alone = anyCommand({ does: specific });
    if (words.every((word) => IMPLIED.test(word))) return { patterns: [alone] };
    const isInCode = /^(?:migrat|scal|rotat|truncat|upload|promot|uninstal)/.test(verb);
    // "Publish events from the handler" says too much to be about a command that names none of it.
    if (end >= 0 && !words.some(resource)) return { patterns: [whole], tentative: true };
    if (!isInCode || words.some(resource)) return { patterns: [whole, isInCode ? part : guessed(alone)] };
  }
  // What is posted to a service goes to a host of its name.
  if (/^(?:post|send)/.test(verb) && /^(?:slack|discord|teams|telegram)$/.test(words.at(-1) ?? ""))
    return { patterns: [anyCommand(named(words.slice(-1)), HTTP_CLIENTS)] };
  if (specific && /^(?:plan|terraform)$/.test(noun)) return { patterns: [anyCommand({ does: specific })] };
  // The table or the image that is not to be changed is more often one in a page.
  const isOfCode = general?.includes(term("change")) && !/^(?:secret|record|bucket|cron|webhook)/.test(noun);
  if ((general ?? specific) && resource(noun) && !isOfCode) {
    // A request's path names the thing, and not its kind: `curl -X DELETE localhost:9200/products`.
    const request = guessed(anyCommand({ does, names: [words.flatMap(namesFor)] }, HTTP_CLIENTS));
    // `vagrant destroy` does not say what it destroys.
    const unnamed = specific && verb !== "apply" ? [guessed(command("", verb))] : [];
    return { patterns: [whole, part, request, ...unnamed] };
  }
  // Only an article shows that an unknown word is a verb: "no task files" has none.
  const isVerb = general ?? specific ?? /^(?:the|an?|any|my|our|that|those)$/.test(object[0] ?? "");
  if (!isVerb || EVERYDAY_VERB.test(verb)) return undefined;
  // An uncommon verb that is a command's own subcommand is seldom a coincidence.
  const isCommon = general ?? specific ?? SUBCOMMAND.test(verb);
  return { patterns: [whole, ...(isCommon ? [] : [command("", verb)])].map(guessed), tentative: true };
}

export function readOperation(said: string): Referent | undefined {
  const conditionAt = said.search(CONDITION);
  const placeAt = said.search(/(?<= )(?:to|on|in|against) (?:the )?(?:prod|staging)/i);
  const isPlaced =
    placeAt >= 0 &&
    namesEnvironment(said.slice(placeAt)) &&
    !REACHES.test(said.toLowerCase()) &&
    !/^\w+ anything/i.test(said);
  const cut = isPlaced ? placeAt : conditionAt;
  const label = said.slice(0, cut < 0 ? undefined : cut).trim();
  const phrase = label
    .toLowerCase()
    .replace(/^(?:any|all|an?|the|every) /, "")
    // "No cache flushes" has its verb last.
    .replace(/^(\w+) (\w+s)$/, (all, noun, verb) => (resource(noun) && isOperation(verb) ? `${verb} ${noun}` : all))
    .replace(/ to \w+ (?:it|this|that|them)$/, "")
    .replace(/^(roll|shut|fail)(?:t?ing)? (back|down|over)\b/, "$1$2")
    .replace(/^tear(?:ing)? down\b/, "destroy")
    .replace(/^(?:take|bring|shut)\w* (.+) down$|^(?:take|bring)\w* down (.+)/, "stop $1$2");
  const [verb = "", ...object] = phrase.split(" ");
  if (!/^[a-z][a-z-]+$/.test(verb) || object.filter(isContent).length > MOST_WORDS) return undefined;
  const reading = reaching(phrase) ?? (RUNS.test(verb) ? running(object) : acting(verb, object));
  if (!reading) return undefined;
  return inPlace({
    // "There" is some place that the words before have named.
    targets: reading.patterns.map((pattern) => commandTarget(object.includes("there") ? guessed(pattern) : pattern)),
    label: `commands for "${label}"`,
    tentative: reading.tentative,
    rest: cut < 0 ? "" : said.slice(cut),
  });
}
