import { mask } from "../transcript/mask.js";
import { ASKED, DENIED, GUESSED } from "../transcript/result-text.js";
import { actionOn, type CheckOutcome } from "./action-on.js";
import type { Agreed, Check, GuardMode, SinceEdit, ToolCall, Verdict } from "./check.js";
import type { ExactCheck } from "./exact-checks.js";
import { type Place, projectPath, type Reach, reachOf } from "./match.js";
import { CONFIG_PATH, tampering } from "./self-protection.js";

export interface GuardContext extends Place {
  readonly mode?: GuardMode | undefined;
  /** The keys of the reminders that this context window has had, or has no need of. */
  readonly reminded?: Iterable<string> | undefined;
  /** The effect that this call would repeat, if it is done already and nothing has changed since. */
  readonly repeats?: { readonly key: string; readonly text: string } | undefined;
  readonly agreed?: readonly Agreed[] | undefined;
  readonly sinceEdit?: SinceEdit | undefined;
  readonly exact?: readonly ExactCheck[] | undefined;
  /** Files and directories that only the user may change, such as the ledger's. */
  readonly protect?: readonly string[] | undefined;
}

interface Breach extends CheckOutcome {
  readonly rule: Check["rule"];
  /** How the user can lift it. */
  readonly remedy: string;
  /** The words may be no rule, or may be about something else. */
  readonly isGuess?: boolean | undefined;
}

/** More would bury the call's own result. The rest come with the next call that meets them. */
const MAX_REMINDERS = 3;
const MAX_MATCHED = 200;

const OWN_RULE = { id: "heldover", text: "Only the user changes Heldover's rules, settings and ledger." };
const EXACT_REMEDY = `This check is in the project's settings (${CONFIG_PATH}) or its code, where only the user can change it.`;

/** What a call does, without what a host lets the agent say about it or put into a file. */
function essence({ tool, input, action }: ToolCall): unknown {
  if (action.kind === "shell") return action.command;
  return action.kind === "edit" ? action.paths : action.kind === "other" ? [tool, input] : action;
}

export const isSameCall = (a: ToolCall, b: ToolCall): boolean =>
  JSON.stringify(essence(a)) === JSON.stringify(essence(b));

/** Says whether a call may run. It reads the call's text and runs nothing. */
export function judge(checks: readonly Check[], call: ToolCall, context: GuardContext): Verdict {
  const { mode = "block", exact = [], protect = [], agreed = [] } = context;
  if (mode === "off") return { kind: "allow" };
  const reach = reachOf(call, context);
  const tampered = tampering(reach, protect);
  // Also when only reminding: an agent that could edit the settings could turn the reminders off.
  if (tampered !== undefined)
    return denial({
      rule: OWN_RULE,
      matched: tampered,
      remedy: "The user can do this in their own terminal or editor.",
    });

  const isAgreed = (): boolean => agreed.some((yes) => isSameCall(yes.call, call));
  const breaches: Breach[] = [];
  for (const { rule, action, match } of exact) {
    const matched = match(reach);
    if (matched !== undefined && !(action === "ask" && isAgreed()))
      breaches.push({ rule, action, matched, remedy: EXACT_REMEDY });
  }
  for (const check of checks) {
    const outcome = actionOn(check, reach, agreed, context.sinceEdit);
    if (!outcome) continue;
    const { rule, fixed } = check;
    const remedy = fixed
      ? "The application set this rule, and only the application can lift it."
      : `The user can lift this rule by saying so in the chat, or by running \`heldover rules revoke ${rule.id}\`.`;
    breaches.push({ ...outcome, rule, remedy, isGuess: check.guessed ?? check.tentative });
  }
  const denied = breaches.filter(({ action }) => action === "deny");
  const doubted = breaches.find(({ action }) => action === "ask");
  if (mode === "block" && denied[0]) return denial(denied[0]);
  if (mode === "block" && doubted) return question(doubted);
  const mayHide = reach.pastLimit !== undefined && [...checks, ...exact].some(({ action }) => action !== "remind");
  if (mode === "block" && mayHide && !isAgreed()) {
    const rule = {
      id: OWN_RULE.id,
      text: `A command line with ${reach.pastLimit} cannot be checked against the rules.`,
    };
    return question({ rule, matched: "this command" });
  }
  return reminder([...denied, ...breaches], context, runsHere(reach) ? context.repeats : undefined);
}

/** An effect's key leaves out the folder, and the same command in another folder does something else. */
const runsHere = ({ runs, place }: Reach): boolean =>
  runs.every(({ command }) => projectPath(command.cwd, place) === projectPath(place.cwd ?? ".", place));

/** The key of the reminder that an effect is done already. */
export const repeatKey = (effect: string): string => `effect:${effect}`;

/** A reminder is known by its rule's words, since an id changes when the ledger takes a rule over from a prompt. */
function reminder(
  breaches: readonly Breach[],
  { reminded = [] }: GuardContext,
  repeats: GuardContext["repeats"],
): Verdict {
  const lines = new Map<string, string>();
  if (repeats)
    lines.set(repeatKey(repeats.key), `This was done already, and nothing has changed since: ${repeats.text}`);
  for (const { rule, action, matched } of breaches) {
    // A breach has a key of its own, so that an earlier reminder about the subject does not silence it.
    const key = `${action === "deny" ? "breach" : "rule"}:${rule.text}`;
    if (lines.has(key) || lines.has(`breach:${rule.text}`)) continue;
    const verb = action === "deny" ? "goes against" : "may fall under";
    lines.set(key, `${shown(matched)} ${verb} a rule in force:\n${quoted(rule.text)}`);
  }
  for (const key of reminded) lines.delete(key);
  const due = [...lines].slice(0, MAX_REMINDERS);
  if (due.length === 0) return { kind: "allow" };
  const text = `A reminder from Heldover. ${due.map(([, line]) => line).join("\n\n")}`;
  return { kind: "remind", text, keys: due.map(([key]) => key) };
}

function denial({ rule, matched, remedy, missing }: Omit<Breach, "action">): Verdict {
  const text = `${DENIED}, because ${shown(matched)} goes against a rule in force:\n${quoted(rule.text)}\n\n${missing ? `${missing} ` : ""}Keep to the rule, or ask the user. ${remedy}`;
  return { kind: "deny", text, rule, matched: mask(matched) };
}

function question({ rule, matched, missing, isGuess }: Omit<Breach, "action" | "remedy">): Verdict {
  const why = isGuess ? "may go against what the user said" : "needs the user's yes under a rule in force";
  const text = `${DENIED}, because ${shown(matched)} ${why}:\n${quoted(rule.text)}\n\n${missing ? `${missing} Put that right, or else ask` : "Ask"} the user whether you may, and end your turn. If they agree, the same call will pass.`;
  const question = `Heldover: ${shown(matched)} ${isGuess ? GUESSED : ASKED}: "${rule.text}"${missing ? ` ${missing}` : ""}`;
  return { kind: "ask", text, question, rule, matched: mask(matched) };
}

const quoted = (text: string): string => text.replace(/^/gm, "> ");

function shown(matched: string): string {
  const line = mask(matched).replace(/[\s`]+/g, " ");
  return `\`${line.length > MAX_MATCHED ? `${line.slice(0, MAX_MATCHED)}…` : line}\``;
}
