// What the hook does when it has to open the ledger. Loading this costs more than all of a usual pre-tool call.
import { relevantRules, rulesText } from "../../branch/anchor.js";
import { branchContinued } from "../../branch/bind.js";
import { checksOf, doneSinceEdit } from "../../branch/guard.js";
import { branchHandoff } from "../../branch/handoff.js";
import { ledgerLocation } from "../../branch/project-ledger.js";
import { type RuleInForce, rulesInForce } from "../../branch/rules.js";
import { boundSession } from "../../branch/sessions.js";
import type { Check } from "../../guard/check.js";
import { describeBlocks } from "../../guard/compile.js";
import { userLedgerPath } from "../../ledger/project.js";
import { clip, oneLine } from "../../text/cut.js";
import { digest } from "../../transcript/digest.js";
import type { Reply } from "../host.js";
import { noteActivity } from "./activity.js";
import { keepCompiled } from "./compiled-rules.js";
import { addPending } from "./pending.js";
import { type Reached, reachLedger } from "./reach-ledger.js";
import { dropIdleSessions } from "./session-store.js";
import { ledgerIsRemote, stampOf } from "./stamp.js";
import { LIMITS } from "./time-limit.js";
import type { Visit } from "./visit.js";
import { givenKey, type Opening, openingFor, packingFor, transcriptHandoff } from "./window-text.js";

export { pause } from "./pause.js";

const LONGEST_QUOTE = 100;
const CONTINUE = /^\s*`?continue\s+([\w-]{6,64})`?\.?\s*$/i;

const joined = (...lines: (string | undefined)[]): string | undefined => lines.filter(Boolean).join("\n") || undefined;

/** One line for each rule of this session that has begun to block. The person who pinned a rule was told then. */
function announce(
  { store, config }: Visit,
  rules: readonly RuleInForce[],
  checks: readonly Check[],
): string | undefined {
  if (config.guard !== "block") return undefined;
  const known = new Set(store.get("announced"));
  const blocking = rules.flatMap(({ id, text, scope }) => {
    const blocked = scope === "branch" && describeBlocks(checks.filter(({ rule }) => rule.id === id));
    return blocked ? [{ key: digest(text), text, blocked }] : [];
  });
  store.set(
    "announced",
    blocking.map(({ key }) => key),
  );
  const [first, ...more] = blocking.filter(({ key }) => !known.has(key));
  if (!first) return undefined;
  const said = clip(oneLine(first.text).replace(/\.$/, ""), LONGEST_QUOTE);
  const others = more.length > 0 ? `, and ${more.length} more (\`heldover rules list\`)` : "";
  return `Heldover now blocks ${first.blocked}, as you said "${said}"${others}. To lift a rule, just say so.`;
}

/** A host that forgets would otherwise go on showing a rule that has been lifted. */
function dropStaleOpening({ store }: Visit, rules: readonly RuleInForce[]): void {
  const window = store.get("window");
  const inForce = new Set(rules.map(givenKey));
  if (window?.opening?.rules.some((key) => !inForce.has(key))) store.set("window", { ...window, opening: undefined });
}

/** A setting that names no ledger is left for `reachLedger` to report, so that the call is still judged. */
function ledgerFiles({ place }: Visit): string[] {
  try {
    return [...(ledgerIsRemote() ? [] : [ledgerLocation({ cwd: place.root })]), userLedgerPath()];
  } catch {
    return [];
  }
}

/** Closing a ledger changes its files, so this comes after any capture, and the stamp is taken before the rules are read. */
async function cacheChecks(visit: Visit): Promise<string | undefined> {
  const files = ledgerFiles(visit);
  const stamp = stampOf(files);
  return reachLedger(visit, { capture: false }, async (reached) => {
    const rules = await rulesInForce(reached.ledger, reached);
    const guard = { ...checksOf(rules), done: await doneSinceEdit(reached.ledger, reached.branch) };
    visit.store.set("checks", { files, stamp, guard });
    keepCompiled(visit, rules);
    dropStaleOpening(visit, rules);
    return announce(visit, rules, guard.checks);
  });
}

/** Captures, does some work, and leaves the checks ready for the next tool call. Gives nothing when the ledger fails. */
async function afterCapture<Value>(visit: Visit, use: (reached: Reached) => Promise<Value>, limit?: number) {
  const done = await reachLedger(visit, { capture: true, limit }, async (reached) => ({
    value: await use(reached),
    notice: reached.notice,
  }));
  return done && { value: done.value, notice: joined(done.notice, await cacheChecks(visit)) };
}

export async function refresh(visit: Visit, { capture }: { readonly capture: boolean }): Promise<Reply> {
  return { notice: capture ? (await afterCapture(visit, async () => {}))?.notice : await cacheChecks(visit) };
}

function noteInjection({ place, host, session }: Visit, text: string): void {
  if (text) noteActivity(place.project, "injection", { host: host.name, session, text });
}

/** `fresh` is left out where the host does not say, and the session's history then decides. */
export async function openWindow(visit: Visit, fresh?: boolean): Promise<Reply> {
  dropIdleSessions(Date.now());
  const done = await afterCapture(visit, (reached) => openingFor(visit, reached, fresh), LIMITS.window);
  const { text, given }: Opening = done?.value ?? { text: fresh ? "" : await transcriptHandoff(visit), given: [] };
  const window = visit.store.get("window") ?? {};
  const opening = visit.host.hooks.forgets ? { text, rules: given } : undefined;
  visit.store.set("window", { ...window, given: [...(window.given ?? []), ...given], opening });
  noteInjection(visit, text);
  return { context: text, notice: done?.notice };
}

export async function briefSubagent(visit: Visit): Promise<Reply> {
  const { maxBytes } = visit.host.hooks;
  const rules = await reachLedger(visit, { capture: true }, (reached) => rulesInForce(reached.ledger, reached));
  return { context: rulesText(rules ?? [], { maxBytes }) };
}

/** The prompt `continue ID` moves the work of that session here. */
async function continueHere(visit: Visit, reached: Reached, prompt: string): Promise<string | undefined> {
  const name = CONTINUE.exec(prompt)?.[1];
  const branch = name && (await boundSession(reached.ledger, name))?.branch;
  if (!branch || branch === reached.branch) return undefined;
  visit.store.set("place", { ...visit.place, branch });
  const { text } = await branchHandoff(reached.ledger, branch, { ...packingFor(visit), user: reached.user });
  noteInjection(visit, text);
  return text;
}

/** A first prompt that is a handoff will bind the session to that branch, whose rules cannot wait for the transcript. */
async function followHandoff({ store, place }: Visit, { ledger, branch }: Reached, text: string): Promise<void> {
  if (branch !== undefined) return;
  const continued = await branchContinued(ledger, [{ kind: "message", author: "human", ref: "", text }]);
  if (continued !== undefined) store.set("place", { ...place, branch: continued });
}

/** The pinned rules that bear on a prompt, unless this context window has had them. */
async function rulesFor({ store, host }: Visit, { ledger, ...query }: Reached, prompt: string): Promise<string> {
  const window = store.get("window") ?? {};
  // The opening that is still to come brings them.
  if (host.hooks.forgets && !window.opening) return "";
  const given = window.given ?? [];
  const rules = relevantRules(await rulesInForce(ledger, query), { text: prompt });
  const due = rules.filter((rule) => !given.includes(givenKey(rule)));
  if (due.length > 0) store.set("window", { ...window, given: [...given, ...due.map(givenKey)] });
  return rulesText(due, { maxBytes: host.hooks.maxBytes });
}

export async function hearPrompt(visit: Visit, prompt: string): Promise<Reply> {
  const { store, host } = visit;
  addPending(store, prompt);
  // Should the ledger fail now, no rule that this prompt lifts may go on blocking.
  store.drop("checks");
  const done = await afterCapture(visit, async (reached) => {
    await followHandoff(visit, reached, prompt);
    return (await continueHere(visit, reached, prompt)) ?? rulesFor(visit, reached, prompt);
  });
  if (!host.hooks.forgets) return { context: done?.value, notice: done?.notice };
  const window = store.get("window") ?? {};
  if (done?.value) store.set("window", { ...window, added: [...(window.added ?? []), done.value] });
  return { notice: done?.notice };
}
