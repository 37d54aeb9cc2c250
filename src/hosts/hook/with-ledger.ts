// What the hook does when it has to open the ledger. Loading this costs more than all of a usual pre-tool call.
import { relevantRules, rulesText } from "../../branch/anchor.js";
import { branchContinued } from "../../branch/bind.js";
import { isPending } from "../../branch/folded.js";
import { checksOf, doneSinceEdit, type GuardState } from "../../branch/guard.js";
import { ledgerLocation } from "../../branch/project-ledger.js";
import { type RuleInForce, rulesInForce, type Standing } from "../../branch/rules.js";
import { userLedgerPath } from "../../ledger/project.js";
import type { Reply } from "../host.js";
import { noteActivity } from "./activity.js";
import { announce } from "./announce.js";
import { settleAsked } from "./asked.js";
import { openingAfterOwnSummary, takeReplaced, tellOfMissingPlugin } from "./compaction.js";
import { keepCompiled } from "./compiled-rules.js";
import { continueHere } from "./continue-here.js";
import { awaitHelper, startHelper } from "./helper.js";
import { announceKeeping } from "./keep.js";
import { keepQuestions } from "./keep-questions.js";
import { learnRules, standInRules } from "./last-known.js";
import { addPending } from "./pending.js";
import { type Reached, reachLedger } from "./reach-ledger.js";
import { dropIdleSessions, type Parts } from "./session-store.js";
import { ledgerIsRemote, sizeOf, stampOf } from "./stamp.js";
import { LIMITS } from "./time-limit.js";
import type { Visit } from "./visit.js";
import { givenKey, type Opening, omissionsFor, openingFor, openingWithoutLedger } from "./window-text.js";

export { beforeCompaction } from "./compaction.js";
export { pause } from "./pause.js";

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

type Source = Omit<Parts["checks"], "guard"> & Pick<GuardState, "done">;

function keepChecks(visit: Visit, standing: Standing, { done, ...source }: Source): void {
  const guard = { ...checksOf(standing), done };
  const permits = guard.agreed.length > 0 || guard.waivers.some(({ ref }) => isPending(ref));
  visit.store.set("checks", { ...source, guard, trustsPrompt: standing.pendingEnds || permits });
  dropStaleOpening(visit, standing.rules);
  announce(visit, standing.rules, guard);
  announceKeeping(visit, standing);
}

/** Leaves the checks ready though the ledger has failed, and gives the rules that they come from. */
async function standIn(visit: Visit): Promise<readonly RuleInForce[]> {
  const { store, transcript } = visit;
  const [files, size] = [ledgerFiles(visit), sizeOf(transcript)];
  const standing = await standInRules(visit);
  keepChecks(visit, standing, { files, stamp: stampOf(files), done: [], until: store.get("outage")?.retryAt ?? 0 });
  if (transcript) store.set("seen", { size, bound: true, effects: [] });
  return standing.rules;
}

/** Closing a ledger changes its files, so this comes after any capture, and the stamp is taken before the rules are read. */
async function cacheChecks(visit: Visit): Promise<void> {
  const files = ledgerFiles(visit);
  const stamp = stampOf(files);
  const kept = await reachLedger(visit, { capture: false }, async (reached) => {
    const standing = await learnRules(visit, reached);
    await settleAsked(visit, reached);
    await keepQuestions(visit, reached).catch(visit.fault);
    keepChecks(visit, standing, { files, stamp, done: await doneSinceEdit(reached.ledger, reached.branch) });
    keepCompiled(visit, standing.rules);
    return true;
  });
  if (!kept) await standIn(visit);
}

interface Work<Value> {
  use(reached: Reached): Promise<Value>;
  /** What to do instead when the ledger fails. */
  otherwise(rules: readonly RuleInForce[]): Value | Promise<Value>;
  readonly limit?: number;
}

/** Captures, does some work, and leaves the checks ready for the next tool call. */
async function afterCapture<Value>(visit: Visit, { use, otherwise, limit }: Work<Value>): Promise<Value> {
  const done = await reachLedger(visit, { capture: true, limit }, async (reached) => ({ value: await use(reached) }));
  if (!done) return otherwise(await standIn(visit));
  await cacheChecks(visit);
  return done.value;
}

export function refresh(visit: Visit, { capture }: { readonly capture: boolean }): Promise<void> {
  return capture ? afterCapture(visit, { use: async () => {}, otherwise() {} }) : cacheChecks(visit);
}

function noteInjection({ place, host, session }: Visit, text: string): void {
  if (text) noteActivity(place.project, "injection", { host: host.name, session, text });
}

async function writeOpening(visit: Visit, fresh?: boolean): Promise<Opening> {
  const { moment, config } = visit;
  const compacted = moment.kind === "start" && moment.compacted;
  if (compacted) tellOfMissingPlugin(visit);
  if (config.modelHelp && !fresh) {
    if (compacted) await reachLedger(visit, { capture: true }, async ({ branch }) => startHelper(visit, branch));
    await awaitHelper(visit);
  }
  return afterCapture(visit, {
    use: async (reached) => (await openingAfterOwnSummary(visit, reached)) ?? openingFor(visit, reached, fresh),
    otherwise: (rules) => openingWithoutLedger(visit, rules, fresh),
    limit: LIMITS.window,
  });
}

/** `fresh` is left out where the host does not say, and the session's history then decides. */
export async function openWindow(visit: Visit, fresh?: boolean): Promise<Reply> {
  dropIdleSessions(Date.now());
  const { text, given, awaitsSummary }: Opening = takeReplaced(visit) ?? (await writeOpening(visit, fresh));
  const window = visit.store.get("window") ?? {};
  const opening = visit.host.hooks.forgets ? { text, rules: given } : undefined;
  visit.store.set("window", { ...window, given: [...(window.given ?? []), ...given], opening, awaitsSummary });
  noteInjection(visit, text);
  return { context: text };
}

/** Adds what the host's summary lacks to a reply. After a refusal, or with no room, it waits for the next one. */
export async function followSummary(visit: Visit, answer: () => Promise<Reply>): Promise<Reply> {
  const text = await afterCapture(visit, { use: (reached) => omissionsFor(visit, reached), otherwise: () => "" });
  const reply = await answer();
  const context = [text, reply.context].filter(Boolean).join("\n\n");
  if (reply.denial || Buffer.byteLength(context) > visit.host.hooks.maxBytes) return reply;
  visit.store.set("window", { ...visit.store.get("window"), awaitsSummary: undefined });
  noteInjection(visit, text);
  return { ...reply, context };
}

export async function briefSubagent(visit: Visit): Promise<Reply> {
  const { maxBytes } = visit.host.hooks;
  const rules = await reachLedger(visit, { capture: true }, (reached) => rulesInForce(reached.ledger, reached));
  return { context: rulesText(rules ?? (await standIn(visit)), { maxBytes }) };
}

/** A first prompt that is a handoff will bind the session to that branch, whose rules cannot wait for the transcript. */
async function followHandoff({ store, place }: Visit, { ledger, branch }: Reached, text: string): Promise<void> {
  if (branch !== undefined) return;
  const continued = await branchContinued(ledger, [{ kind: "message", author: "human", ref: "", text }]);
  if (continued !== undefined) store.set("place", { ...place, branch: continued });
}

/** The pinned rules that bear on a prompt, unless this context window has had them. */
function rulesFor({ store, host }: Visit, inForce: readonly RuleInForce[], prompt: string): string {
  const window = store.get("window") ?? {};
  // The opening that is still to come brings them.
  if (host.hooks.forgets && !window.opening) return "";
  const given = window.given ?? [];
  const rules = relevantRules(inForce, { text: prompt });
  const due = rules.filter((rule) => !given.includes(givenKey(rule)));
  if (due.length > 0) store.set("window", { ...window, given: [...given, ...due.map(givenKey)] });
  return rulesText(due, { maxBytes: host.hooks.maxBytes });
}

export async function hearPrompt(visit: Visit, prompt: string): Promise<Reply> {
  const { store, host } = visit;
  addPending(store, prompt);
  // Should this hook be cut short, the next call must not take the old checks for current.
  store.drop("checks");
  store.drop("asked");
  store.drop("sentBack");
  const context = await afterCapture(visit, {
    async use(reached) {
      await followHandoff(visit, reached, prompt);
      const handoff = await continueHere(visit, reached, prompt);
      noteInjection(visit, handoff ?? "");
      if (handoff !== undefined) return handoff;
      // Most prompts touch no pinned rule, and need not be read here to see whether they lift one.
      const stored = await rulesInForce(reached.ledger, { ...reached, pending: [] });
      if (relevantRules(stored, { text: prompt }).length === 0) return "";
      return rulesFor(visit, await rulesInForce(reached.ledger, reached), prompt);
    },
    otherwise: (rules) => rulesFor(visit, rules, prompt),
  });
  if (!host.hooks.forgets) return { context };
  const window = store.get("window") ?? {};
  if (context) store.set("window", { ...window, added: [...(window.added ?? []), context] });
  return {};
}
