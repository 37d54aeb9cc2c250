// Takes a call through the ledger: finds or makes its attempt, then runs that at most once.
import { setTimeout as sleep } from "node:timers/promises";
import { HeldoverError } from "../../error.js";
import { isMachine } from "../../kernel/principal.js";
import type { Schedule } from "../../kernel/proposal.js";
import { PROJECT_BRANCH } from "../../kernel/state.js";
import { canonical } from "../../ledger/canonical-json.js";
import { newId } from "../../ledger/ids.js";
import type { Claim, Effect } from "../../ledger/results.js";
import { callText, effectOf } from "../../record/work/effects.js";
import { code } from "../../text/markdown.js";
import { actionOf } from "../../transcript/action.js";
import { digest } from "../../transcript/digest.js";
import { dependenciesOn } from "../grounds/dependencies.js";
import type { ToolCall } from "../memory.js";
import type { EffectOptions, Settings } from "../settings.js";
import type { Trace } from "../trace.js";
import { asAgent, refusal, requireWriter } from "../writer.js";
import { type Attempt, actionId, committed, exactJson, lastAttempt, readAttempt } from "./attempts.js";
import { DidNotAct } from "./failure.js";
import { nextStep } from "./next-step.js";
import { awaitsApproval, cancelled, conflict, held, outcomeUnknown, takenElsewhere } from "./refusals.js";
import { isRecoverable, type Ran, runClaimed } from "./run-claimed.js";
import type { Replayed } from "./runs-elsewhere.js";
import { readSharedKey } from "./shared-keys.js";

/** How often to look at an effect that another process is running. */
const POLL_MS = 100;
/** How many times to start over when other processes keep changing the same action. */
const ROUNDS = 50;
const CALL_LENGTH = 280;
const ENDED_BY_A_PERSON = "An earlier attempt at this action was cancelled or undone in review.";

export class KeyTaken extends DidNotAct {}

const replaced = () => new DidNotAct("Another call took its place before it acted.");

export type Execute = (effect: { readonly key: string }) => unknown;

/** Who wants a person's approval for a call, and why. */
export interface Asking {
  readonly by: "check" | "form";
  readonly reason: string;
}

/** The call as the record words it, so that the two read alike in a handoff. */
const textOf = (tool: string, input: unknown): string =>
  effectOf(tool, input, actionOf(tool, input))?.text ?? code(callText(tool, input, CALL_LENGTH));

export function payloadOf({ tool, input }: ToolCall): unknown {
  return exactJson(input, (lost) => {
    throw new HeldoverError(
      "bad-input",
      `The input of ${tool} holds ${String(lost)}, which is not JSON. It was not run.`,
    );
  });
}

export function openEffects(settings: Settings, trace: Trace) {
  const { ledger, conversation: branch, agent, effects } = settings;
  const agents = asAgent(settings);
  const granted = new Set<string>();

  const isDeclared = (tool: string): boolean => Object.hasOwn(effects, tool);
  const optionsOf = (tool: string): EffectOptions => (isDeclared(tool) && effects[tool]) || {};
  const keyOf = async ({ tool, input }: ToolCall): Promise<unknown> => {
    const { key } = optionsOf(tool);
    return key ? key(input) : (input ?? {});
  };
  const actionOfCall = async (call: ToolCall): Promise<string> => actionId(branch, call.tool, await keyOf(call));

  /** Declaring an effect is the application's grant. It is made once, so one that a person revokes stays revoked. */
  async function grant(tool: string): Promise<void> {
    if (granted.has(tool) || isMachine(ledger.principal.kind)) return;
    const id = `effect-${digest(JSON.stringify([agent, tool]))}`;
    const terms = { op: "grant", id, to: `tool:${agent}`, rights: ["effect"], scope: { name: tool } } as const;
    await ledger.branch(PROJECT_BRANCH).propose([terms], { id });
    granted.add(tool);
  }

  async function isUndone(attempt: Attempt | undefined): Promise<boolean> {
    if (attempt?.kind !== "committed" || attempt.effect.outcome !== "done" || attempt.effect.erased) return false;
    if (!Object.values(effects).some(({ undoes }) => undoes)) return false;
    const { type: tool, payload: input, result, place, ended = "" } = attempt.effect;
    const later = await ledger.effects({ branch: attempt.branch, after: place });
    if (attempt.branch !== branch)
      later.push(...(await ledger.effects({ branch })).filter((effect) => (effect.ended ?? "") >= ended));
    for (const { type, payload, outcome, state, erased } of later) {
      const stands = outcome === "done" && state !== "compensated" && !erased;
      if (stands && (await optionsOf(type).undoes?.(payload, { tool, input, result }))) return true;
    }
    return false;
  }

  /** Whether an attempt keeps every other conversation from taking its key. */
  async function holdsKey(attempt: Attempt): Promise<boolean> {
    if (attempt.kind === "waiting") return true;
    const { state, outcome } = attempt.effect;
    return state !== "cancelled" && state !== "compensated" && outcome !== "failed" && !(await isUndone(attempt));
  }

  /** False if the key spans conversations and another one has it. */
  async function takeKey(call: ToolCall, id: string): Promise<boolean> {
    if (optionsOf(call.tool).scope !== "project") return true;
    for (;;) {
      const { holder, take } = await readSharedKey(ledger, call.tool, await keyOf(call));
      if (holder && holder.branch !== branch && (await holdsKey(holder))) return false;
      if (await take(branch, id)) return true;
    }
  }

  async function attemptsAt(call: ToolCall) {
    const key = await keyOf(call);
    const { last, nextId } = await lastAttempt(ledger, branch, actionId(branch, call.tool, key));
    if (optionsOf(call.tool).scope !== "project") return { last, nextId };
    const { holder } = await readSharedKey(ledger, call.tool, key);
    const isOthers = holder !== undefined && holder.branch !== branch && (!last || !(await holdsKey(last)));
    return { last: isOthers ? holder : last, nextId };
  }

  /** Undefined if another caller bound the id first, or a ground changed meanwhile. */
  async function schedule(call: ToolCall, id: string, asking: Asking | undefined): Promise<Attempt | undefined> {
    const { tool, input } = call;
    const declared = (await optionsOf(tool).dependsOn?.(input)) ?? [];
    const operation: Schedule = {
      op: "schedule",
      id,
      type: tool,
      payload: payloadOf(call),
      text: textOf(tool, input),
      dependsOn: await dependenciesOn(settings, declared),
      call: { agent, id: call.id, ...(asking?.by === "form" && { heldByForm: true }) },
      ask: asking?.reason,
    };
    await grant(tool);
    const receipt = await agents.propose({ id: newId(), branch, operations: [operation] });
    trace.receipt(receipt);
    if (receipt.code === "effect-id-bound" || receipt.code === "dependency-invalid") return undefined;
    if (receipt.disposition === "reject") throw refusal(agent, receipt);
    // An effect takes its key just before it runs. One that waits takes it now, so that nobody is asked twice.
    if (receipt.disposition !== "commit") await takeKey(call, id);
    return readAttempt(ledger, branch, id);
  }

  /** Runs a tool once its effect has its key. */
  const withKey =
    ({ id, type, payload }: Effect, execute: Execute): Execute =>
    async (effect) => {
      const taken = await takeKey({ tool: type, input: payload }, id).catch((cause) => {
        throw new DidNotAct(`${type} was not started: ${cause}`, { cause });
      });
      if (taken) return execute(effect);
      throw new KeyTaken("Another conversation took its key first.");
    };

  /** Undefined if the effect could not be leased. The ledger has then recorded any reason why it may not run. */
  async function deliver(effect: Effect, execute: Execute, options = optionsOf(effect.type)) {
    const { id, type } = effect;
    const claim = await agents.claim({ types: [type], recoverable: isRecoverable(options) ? [type] : [], branch, id });
    return claim ? runClaimed(agents, claim, options, withKey(effect, execute)) : undefined;
  }

  /** Fails an attempt that never acted. One whose outcome was lost is looked up first, and may turn out done. */
  const drop = (effect: Effect) => deliver(effect, replaced, { ...optionsOf(effect.type), idempotent: false });

  /** Goes on with a claim that was handed out. Undefined if the claim only stood in the call's way, and is now ended. */
  async function resume(claim: Claim, call: ToolCall, { hasRun, run, lookup }: Replayed): Promise<Ran | undefined> {
    const { effect } = claim;
    const declared = optionsOf(effect.type);
    const options = { ...declared, lookup: declared.lookup && lookup };
    if (canonical([effect.payload ?? null]) === canonical([payloadOf(call)]) || hasRun)
      return runClaimed(agents, claim, options, hasRun ? run : withKey(effect, run));
    const dropped = await runClaimed(agents, claim, { ...options, idempotent: false }, replaced);
    if (dropped.effect.state === "unknown") throw conflict(committed(dropped.effect), false);
    return undefined;
  }

  /** The attempt that stands for a call, which is made if need be. Nothing runs. */
  async function book(call: ToolCall, asking: Asking | undefined): Promise<Attempt> {
    const { lookup } = optionsOf(call.tool);
    for (let round = 0; round < ROUNDS; round++) {
      const { last, nextId } = await attemptsAt(call);
      const elsewhere = last !== undefined && last.branch !== branch;
      const step = nextStep({
        last,
        elsewhere,
        payload: payloadOf(call),
        callId: call.id,
        once: isDeclared(call.tool),
        askedBy: asking?.by,
        undone: await isUndone(last),
        canLookUp: lookup !== undefined,
      });
      if (step === "new" || step === "ask" || !last) {
        const again: Asking = { by: "check", reason: ENDED_BY_A_PERSON };
        const made = await schedule(call, nextId, step === "ask" && asking?.by !== "check" ? again : asking);
        if (made) return made;
      } else if (step === "same") return last;
      else if (step === "wait") {
        if (settings.neverWaits) throw new HeldoverError("still-running", `${call.tool} is still running. Ask again.`);
        round--;
        await sleep(POLL_MS);
      } else {
        const dropped = step === "drop" && last.kind === "committed" ? await drop(last.effect) : undefined;
        if (step === "conflict" || dropped?.effect.state === "unknown") throw conflict(last, elsewhere);
        if (!dropped) await requireWriter(settings);
      }
    }
    throw contended(call);
  }

  const contended = ({ tool }: ToolCall) =>
    new HeldoverError("contended", `${tool} was not run: other processes keep changing the same action.`);

  async function run(call: ToolCall, asking: Asking | undefined, execute: Execute): Promise<unknown> {
    const recoverable = isRecoverable(optionsOf(call.tool));
    for (let round = 0; round < ROUNDS; round++) {
      const attempt = await book(call, asking);
      const elsewhere = attempt.branch !== branch;
      if (attempt.kind === "waiting") throw awaitsApproval(attempt.outcome, elsewhere);
      const { effect } = attempt;
      if (effect.outcome === "done") return effect.result;
      if (effect.state === "cancelled") throw cancelled(effect);
      if (effect.state === "needs-review" && effect.outcome === "unknown") throw outcomeUnknown(effect, false);
      if (elsewhere)
        throw effect.state === "pending" || effect.state === "held" ? takenElsewhere() : outcomeUnknown(effect, false);
      if (effect.state === "held") throw held(await ledger.grounds({ branch, effect: effect.id }));
      if (effect.state === "running" && effect.error !== undefined) throw outcomeUnknown(effect, recoverable);
      const ran = await deliver(effect, execute);
      try {
        if (ran) return ran.answer();
      } catch (error) {
        // The next round finds the attempt that won, and gives its result or a conflict.
        if (!(error instanceof KeyTaken)) throw error;
      }
      await requireWriter(settings);
    }
    throw contended(call);
  }

  const lastAt = async (call: ToolCall) => (await lastAttempt(ledger, branch, await actionOfCall(call))).last;

  return { isDeclared, optionsOf, lastAt, actionOf: actionOfCall, book, run, deliver, resume };
}
