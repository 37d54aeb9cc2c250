// What one verb and its object name: an act, a path, a command or a tool.

import { command } from "../../shell/command-pattern.js";
import { termsIn } from "../../shell/command-terms.js";
import { toolKey } from "../../shell/spelling.js";
import { escapeRegex } from "../../text/escape-regex.js";
import { ACTS, ADDING_PACKAGES, serviceCommands, sql } from "./acts.js";
import { isOperation } from "./operation-words.js";
import { isSpan, type Spans, unshield } from "./plain-english.js";
import { onBase, onBranch, readCommand } from "./read-command.js";
import { readContent } from "./read-content.js";
import { pathVerb, readEverything, readPath } from "./read-path.js";
import type { Target } from "./target.js";
import { commandTarget, isDefinite, isInDoubt, isUnderstood, type Referent, THE_PROJECT } from "./target.js";
import { EVERYDAY, FUNCTION_WORD, PROGRAMS, RUN_VERB, USE_VERB } from "./wording.js";

/** Objects that narrow no act: "push anything", "commit your changes", "commit this". */
const ANY_OBJECT =
  /^(?:anything(?: up)?|(?:things|stuff)$|(?:any |the |your |my |these )?(?:changes|code|work)|(?:any )?commits)(?: |$)|^(?:(?:any of )?(?:this|it|them)|th(?:is|at) one|(?:main|master|develop) in(?:to (?:this|my|the) branch)?|to (?:them|their branch)|(?:this|the|my|our|your) (?:branch|fix|change|release))$/i;
const ANY_PURPOSE = /^to install (?:stuff|things|anything)$/i;
/** A verb that leaves the meaning to its object, as in "issue a refund". */
const LIGHT_VERB = /^(?:issue|give|make|process|send|grant|offer)$/i;
const WELL_KNOWN_SERVICE =
  /^(?:nginx|apache2?|httpd|caddy|postgres(?:ql)?|mysql|mariadb|redis|mongod?b?|docker|sshd?|rabbitmq|elasticsearch)$/i;
const RUNS_FROM =
  /^(?:run|execut)(?:e|n?ing)? (?:anything|(?:(?:any|of|the|an?) )*(?:scripts?|files?)) (?:in|under|from|inside) (?:the )?(\S*\/\S*|\S+ (?:folder|dir\w*))$/i;
const SERVICE = /^(restart|stop|reload)(?:p?ing)? (?:the |my |our )?([\w.-]+)( container| service)?$/i;

function readAct(phrase: string, spans: Spans): Referent | undefined {
  for (const act of ACTS) {
    const found = act.phrase.exec(phrase);
    if (!found) continue;
    const { label, patterns, except, tools = [], loose } = act;
    const rest = phrase.slice(found[0].length).trim().replace(ANY_OBJECT, "").replace(ANY_PURPOSE, "");
    const flagged = /^(?:with |using )?(?:the )?(-.*)/.exec(unshield(rest, spans));
    if (flagged && patterns[0]?.programs[0] === "git")
      return readCommand(`git ${patterns[0].words[0] ?? ""} ${flagged[1]}`, spans, true);
    const flag = /^--[\w-]+$/.exec(flagged?.[1] ?? "")?.[0];
    if (flag) {
      const narrowed = patterns.map((pattern) => ({ ...pattern, flags: [...pattern.flags, [flag]] }));
      return {
        targets: narrowed.map((pattern) => commandTarget(pattern, except)),
        label: `${label} with ${flag}`,
        rest: "",
      };
    }
    const targets = [
      ...patterns.map((pattern) => commandTarget(pattern, except)),
      ...tools.map((name): Target => ({ kind: "tool", name: toolKey(name) })),
    ];
    // Where the commands are a guess, the words may as well name a tool: "send emails".
    const asTool = targets.every(isInDoubt) ? readAsTool(phrase) : undefined;
    const referent = { targets: asTool?.rest === "" ? [...targets, ...asTool.targets] : targets, label, rest, loose };
    return act.onBranch ? onBranch(referent, spans) : act.onBase ? onBase(referent, spans) : referent;
  }
  return undefined;
}

/** "Restart nginx". Only a command that names it is met, so "don't stop now" does no harm, and is not announced. */
function readService(phrase: string): Referent | undefined {
  const [, verb, name, noun] = SERVICE.exec(phrase) ?? [];
  if (!verb || !name || FUNCTION_WORD.test(name)) return undefined;
  const targets = serviceCommands(verb.toLowerCase(), name).map((pattern) => commandTarget(pattern));
  return {
    targets,
    label: `a ${verb.toLowerCase()} of ${name}`,
    tentative: !noun && !WELL_KNOWN_SERVICE.test(name),
    rest: "",
  };
}

/** A word of SQL in capitals: "no UPDATE or DELETE". */
function readSql(phrase: string): Referent | undefined {
  const verb =
    /^(?:an?y? )?(UPDATE|INSERT|DELETE|DROP|TRUNCATE|ALTER|GRANT|OPTIMIZE|REINDEX|VACUUM(?: FULL)?)(?:s| statements?| queries)?$/.exec(
      phrase,
    )?.[1];
  return verb ? { targets: [commandTarget(sql(verb))], label: `${verb} statements`, rest: "" } : undefined;
}

/** "Never cancel a reservation" names the tool `cancel_reservation`, and "never refund" the tool `refund`, if there is one. */
function readAsTool(phrase: string): Referent | undefined {
  const [, verb, noun, rest = ""] = /^([a-z]+)(?: (?:(?:an?|any|the) )?([a-z]+)(?: (.*))?)?$/i.exec(phrase) ?? [];
  if (!verb) return undefined;
  if (noun && FUNCTION_WORD.test(noun) && !/^anything$/i.test(noun)) return undefined;
  const names = !noun || /^any(?:thing|one|body)$/i.test(noun) ? [verb] : [`${verb} ${noun}`];
  if (noun && LIGHT_VERB.test(verb)) names.push(noun);
  const targets = names.map((name): Target => ({ kind: "tool", name: toolKey(name), guessed: true }));
  return {
    targets,
    label: `calling ${toolKey(names[0] ?? "")}`,
    tentative: true,
    rest,
    loose: /^\w+ the /i.test(phrase),
  };
}

/** Reads what follows "never": a verb and its object, or a bare command. A name in backticks may be a program or code. */
export function readPhrase(phrase: string, spans: Spans): Referent | undefined {
  const [call, content] = [readCall(phrase, spans), readContent(phrase, spans)];
  if (!content || isUnderstood(call)) return call;
  return {
    ...content,
    targets: [...content.targets, ...(call?.rest === "" && /^us/i.test(phrase) ? call.targets : [])],
  };
}

function readCall(phrase: string, spans: Spans): Referent | undefined {
  const verb = RUN_VERB.exec(phrase) ?? USE_VERB.exec(phrase);
  const object = phrase.slice(verb?.[0].length);
  // "Do a rebase" names an act, but "run deploy" names a program.
  const mayBeAct = verb && !/^run(?! force)/i.test(phrase);
  const act =
    readAct(
      phrase.replace(
        /^(?:the|any|all|every|each|git(?= \w+s$)) (?=(?:push|commit|deploy|merg|rebas)(?:e|s|es|t?ing|ments?)?(?:$| (?:to|on|into) ))/i,
        "",
      ),
      spans,
    ) ?? (mayBeAct ? readAct(object.replace(/^(?:an?|any|the) /i, ""), spans) : undefined);
  if (act?.rest === "") return act;
  const everything = readEverything(phrase) ?? readSql(object);
  if (everything) return everything;

  const folder = RUNS_FROM.exec(unshield(phrase, spans))?.[1];
  if (folder) return readPath(folder, "run", spans);

  const onPath = pathVerb(phrase.replace(/^(?:any|all|every) (?=changes? |edits? )/i, ""));
  const path = onPath && readPath(onPath.object, onPath.access, spans);
  // "The project" names a place only as the edge of a boundary.
  if (path?.targets.some((one) => one.kind === "path" && one.pattern.glob === THE_PROJECT)) return act;
  if (isDefinite(path) && !(act && path.targets.some(isInDoubt))) return path;
  if (act) return act;
  // "Delete a customer" is no path, though "delete build" may be.
  if (onPath) return path && !/^an? /i.test(onPath.object) ? path : readAsTool(phrase);

  // A task such as `db:wipe` has one name, whichever program runs it.
  const task = /^[a-z][\w-]*(?::[a-z][\w-]*)+$/.exec(unshield(object, spans))?.[0];
  if (task && (RUN_VERB.test(phrase) || termsIn(task).some(isOperation)))
    return { targets: [commandTarget(command("", task))], label: `\`${task}\``, rest: "" };

  const [first = ""] = phrase.split(" ");
  const isProse =
    !verb &&
    EVERYDAY.test(first) &&
    !/ -|\w:\w|^(?:gem|bundle|fly|mix) (?:push|install|update|deploy)\b|^go (?:get(?: anything)?$|mod )|^php artisan /.test(
      phrase,
    );
  const line = isProse ? undefined : readCommand(object, spans, RUN_VERB.test(phrase));
  if (line && (verb || isDefinite(line) || PROGRAMS.has(first) || isSpan(phrase))) return line;
  // "Don't dvc push" names a program that no list has.
  if (line && /^\S+ (?:push|pull|apply|destroy|deploy|publish|prune|sync)$/.test(phrase)) return line;
  const [, dependency] = /^install(?:ing)? ([@a-z][\w@./-]*)$/.exec(unshield(phrase, spans)) ?? [];
  if (dependency && !FUNCTION_WORD.test(dependency)) {
    const containing = `^${escapeRegex(dependency)}(?:$|[@=<>[])`;
    const targets = ADDING_PACKAGES.map((pattern) => commandTarget({ ...pattern, containing }));
    return { targets, label: `installing ${dependency}`, rest: "" };
  }
  const changed = /^(.+) (?:changes|edits|modifications)$/i.exec(phrase)?.[1];
  if (changed) return readPath(changed, "change", spans);
  return readService(unshield(phrase, spans)) ?? readAsTool(phrase);
}
