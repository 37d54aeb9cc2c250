import { fields } from "../../transcript/json.js";
import type { Reply } from "../host.js";
import { calledIn, noteActivity } from "./activity.js";
import { guardCall, takeHeld } from "./guard-call.js";
import { shortName } from "./short-name.js";
import type { Visit } from "./visit.js";

const MOST_SCHEDULED = 50;

/** Loads the rest of the hook. Calls, results and requests come many times a turn, and do without it wherever they can. */
export type WithLedger = () => Promise<typeof import("./with-ledger.js")>;

/**
 * For a host that keeps no injected text (`hooks.forgets`): the text that opened the context window goes with every
 * request, unchanged so that the provider's cache holds.
 */
async function repeatOpening(visit: Visit, named: string | undefined, withLedger: WithLedger): Promise<Reply> {
  const known = visit.store.get("window") ?? {};
  const name = named === undefined ? known.name : shortName(named);
  // What a prompt added before the first request belongs to the window that this request opens.
  const window = name === known.name || (known.name === undefined && !known.opening) ? { ...known, name } : { name };
  if (window.name !== known.name || !known.opening) {
    visit.store.set("window", window);
    await (await withLedger()).openWindow(visit);
  }
  const { opening, added = [] } = visit.store.get("window") ?? {};
  return { context: [opening?.text, ...added].filter(Boolean).join("\n\n") };
}

/** Only a person's turn makes or lifts a rule. A subagent's prompt is its parent's words, and a scheduled one the agent's own. */
function personsWords({ agent, host, store }: Visit, prompt: string): string {
  const notTyped = [...(store.get("scheduled") ?? []), store.get("sentBack")];
  if (agent !== undefined || notTyped.includes(shortName(prompt.trim()))) return "";
  return host.hooks.typedWords?.(prompt) ?? prompt;
}

async function answer(visit: Visit, withLedger: WithLedger): Promise<Reply> {
  const { moment, host, store } = visit;
  const scheduled = moment.kind === "call" && host.hooks.scheduledPrompt?.(moment.tool, fields(moment.input));
  if (scheduled)
    store.set("scheduled", [...(store.get("scheduled") ?? []), shortName(scheduled.trim())].slice(-MOST_SCHEDULED));
  if (moment.kind === "call")
    return guardCall(visit, moment, async (options) => (await withLedger()).refresh(visit, options));
  if (moment.kind === "result") return takeHeld(visit);
  if (moment.kind === "request") return repeatOpening(visit, moment.window, withLedger);
  noteActivity(visit.place.project, calledIn(visit.place.root, host.name), {});
  switch (moment.kind) {
    case "start":
      store.drop("window");
      return host.hooks.forgets ? {} : (await withLedger()).openWindow(visit, moment.fresh);
    case "subagent":
      return (await withLedger()).briefSubagent(visit);
    case "prompt": {
      const words = personsWords(visit, moment.text);
      return words === "" ? {} : (await withLedger()).hearPrompt(visit, words);
    }
    case "compaction":
      return (await withLedger()).beforeCompaction(visit, moment);
    case "pause":
      return (await withLedger()).pause(visit);
  }
}

export async function respond(visit: Visit, withLedger: WithLedger): Promise<Reply> {
  const { moment, store } = visit;
  const followsSummary = (moment.kind === "prompt" || moment.kind === "call") && store.get("window")?.awaitsSummary;
  return followsSummary
    ? (await withLedger()).followSummary(visit, () => answer(visit, withLedger))
    : answer(visit, withLedger);
}
