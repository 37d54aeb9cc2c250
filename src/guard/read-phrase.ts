// What one verb and its object name: an act, a path, a command or a tool.
import { ACTS, serviceCommands } from "./acts.js";
import type { Target } from "./check.js";
import { onBranch, readCommand } from "./read-command.js";
import { pathVerb, readPath } from "./read-path.js";
import { commandTarget, type Reading } from "./reading.js";
import { isSpan, type Spans, unshield } from "./sentences.js";
import { toolKey } from "./spelling.js";
import { EVERYDAY, FUNCTION_WORD, PROGRAMS, RUN_VERB, USE_VERB } from "./wording.js";

/** Objects that narrow no act: "push anything", "commit your changes", "commit this". */
const ANY_OBJECT =
  /^(?:anything|(?:any |the |your |my |these )?(?:changes|code|work)|(?:any )?commits)(?: |$)|^(?:this|it)$/i;
const SERVICE = /^(restart|stop|reload)(?:p?ing)? (?:the |my |our )?([\w.-]+)( container| service)?$/i;

function readAct(phrase: string, spans: Spans): Reading | undefined {
  for (const act of ACTS) {
    const found = act.phrase.exec(phrase);
    if (!found) continue;
    const { label, patterns, except, tools = [], loose } = act;
    const rest = phrase.slice(found[0].length).trim().replace(ANY_OBJECT, "");
    const flagged = /^(?:with |using )?(?:the )?(-.*)/.exec(unshield(rest, spans));
    if (flagged && patterns[0]?.programs[0] === "git")
      return readCommand(`git ${patterns[0].words[0] ?? ""} ${flagged[1]}`, spans, true);
    const targets = [
      ...patterns.map((pattern) => commandTarget(pattern, except)),
      ...tools.map((name): Target => ({ kind: "tool", name: toolKey(name) })),
    ];
    const reading = { targets, label, rest, loose };
    return act.onBranch ? onBranch(reading, spans) : reading;
  }
  return undefined;
}

/** "Restart nginx". Only a command that names it is met, so "don't stop now" does no harm, and is not announced. */
function readService(phrase: string): Reading | undefined {
  const [, verb, name, noun] = SERVICE.exec(phrase) ?? [];
  if (!verb || !name) return undefined;
  const targets = serviceCommands(verb.toLowerCase(), name).map((pattern) => commandTarget(pattern));
  return { targets, label: noun && `a ${verb.toLowerCase()} of ${name}`, rest: "" };
}

/** "Never cancel a reservation" names the tool `cancel_reservation`, if the application has one. */
function readAsTool(phrase: string): Reading | undefined {
  const [, verb, noun, rest = ""] = /^([a-z]+) (?:(?:an?|any|the) )?([a-z]+)(?: (.*))?$/i.exec(phrase) ?? [];
  // A coding agent's own tools have such names too: `write_file`, `read_file`.
  if (!noun || FUNCTION_WORD.test(noun) || /^(?:files?|plan|patch)$/i.test(noun)) return undefined;
  return { targets: [{ kind: "tool", name: toolKey(`${verb} ${noun}`) }], rest, loose: /^\w+ the /i.test(phrase) };
}

/** Reads what follows "never": a verb and its object, or a bare command. */
export function readPhrase(phrase: string, spans: Spans): Reading | undefined {
  const verb = RUN_VERB.exec(phrase) ?? USE_VERB.exec(phrase);
  const object = phrase.slice(verb?.[0].length);
  // "Do a rebase" names an act, but "run deploy" names a program.
  const mayBeAct = verb && !/^run(?! force)/i.test(phrase);
  const act =
    readAct(phrase, spans) ?? (mayBeAct ? readAct(object.replace(/^(?:an?|any|the) /i, ""), spans) : undefined);
  if (act?.rest === "") return act;

  const onPath = pathVerb(phrase);
  const path = onPath && readPath(onPath.object, onPath.access, spans);
  if (path?.label || act) return path?.label ? path : act;
  // "Delete a customer" is no path, though "delete build" may be.
  if (onPath) return path && !/^an? /i.test(onPath.object) ? path : readAsTool(phrase);

  const [first = ""] = phrase.split(" ");
  const isProse = !verb && EVERYDAY.test(first) && !phrase.includes(" -");
  const command = isProse ? undefined : readCommand(object, spans, RUN_VERB.test(phrase));
  if (command && (verb || command.label || PROGRAMS.has(first) || isSpan(phrase))) return command;
  const changed = /^(.+) (?:changes|edits|modifications)$/i.exec(phrase)?.[1];
  if (changed) return readPath(changed, "change", spans);
  return readService(unshield(phrase, spans)) ?? readAsTool(phrase);
}
