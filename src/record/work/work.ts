import { clip, detach, firstLines, oneLine } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import type { Outcome, Ref, ResultEvent } from "../../transcript/event.js";
import { mask } from "../../transcript/mask.js";
import { freshness, removeWhere, trim } from "../bounded.js";
import type { Effect, Note, Observation } from "../record.js";
import { type Call, callDone, callNoun } from "./calls.js";
import { type Check, errorLine } from "./checks.js";

export interface CheckRun extends Check {
  readonly ref: Ref;
  readonly at: number;
  readonly passed: boolean;
  readonly error?: string;
}

interface Failure {
  readonly ref: Ref;
  readonly at: number;
  /** A later success with this key mends it. */
  readonly key: string;
  readonly subject: string;
  readonly text: string;
  /** An application's refusal says what not to try again, even after another try has worked. */
  readonly lasting: boolean;
}

/** What the calls have done, and what that leaves in doubt. */
export interface WorkState {
  readonly open: Call[];
  /** The latest run of each check, oldest first. */
  readonly checks: CheckRun[];
  /** Each file's latest edit, oldest first. */
  readonly edits: { readonly path: string; readonly ref: Ref; readonly at: number }[];
  readonly effects: Effect[];
  readonly failures: Failure[];
  /** How many effects were let go, failed ones apart. */
  dropped: number;
  lastStep?: Note & { readonly at: number };
  /** The last call that the guard stopped. */
  blocked?: Note & { readonly at: number };
}

const LIMITS = { open: 64, checks: 24, edits: 100, effects: 200, failures: 24 };

export function emptyWork(): WorkState {
  return { open: [], checks: [], edits: [], effects: [], failures: [], dropped: 0 };
}

export function startCall(state: WorkState, call: Call): void {
  removeWhere(state.open, ({ id }) => id === call.id);
  state.open.push(call);
  trim(state.open, LIMITS.open, ({ effect, running }) => (effect || running ? 1 : 0));
}

/** Git takes in whatever an earlier commit or push left undone, so the last step of a line stands for it. */
const gitStep = (key: string): string | undefined => /(?:^|&& )git (commit|push)(?!.*&& )/.exec(key)?.[1];

export function keepEffect(state: WorkState, effect: Effect): void {
  // A try that failed or was cut short says nothing once the same thing has been tried again.
  const step = effect.state === "done" ? gitStep(effect.key) : undefined;
  const mends = (key: string): boolean => key === effect.key || (step !== undefined && gitStep(key) === step);
  removeWhere(state.effects, ({ key, state: was }) => was !== "done" && mends(key));
  removeWhere(state.open, (call) => call.effect !== undefined && call.running && mends(call.effect.key));
  state.effects.push(effect);
  if (state.effects.length <= LIMITS.effects) return;
  const failed = state.effects.filter((kept) => kept.state === "failed").length;
  state.dropped += Math.max(
    0,
    trim(state.effects, LIMITS.effects, (kept) => (kept.state === "failed" ? 0 : 1)) - failed,
  );
}

/** What names an effect afterwards: a link, a commit, the id of what was made. */
const RECEIPTS = [
  /https:\/\/[^\s"]{1,200}?\/(?:pull|issues|merge_requests|releases\/tag)\/[\w.#-]*\d/,
  /^\[[^\]\n]{1,100} [0-9a-f]{7,}\]/m,
  /[0-9a-f]{7,}\.{2,3}[0-9a-f]{7,} +\S+ -> \S+|\[new (?:branch|tag)\] +\S+ -> \S+/,
  /"\w*(?:[iI]d|number|url)": ?"?[\w:/.-]{3,120}"?/,
];

function effectOfRun(call: Call, result: ResultEvent, outcome: Outcome, error: string | undefined): Effect | undefined {
  if (!call.effect || outcome === "rejected") return undefined;
  const output = mask(firstLines(result.text, 3000));
  const found = RECEIPTS.map((pattern) => pattern.exec(output)?.[0]).find(Boolean);
  const receipt = found && !call.effect.text.includes(found.replace(/^.*: ?"?|"$/g, "")) ? found : undefined;
  // `git commit && git push` can fail after its first half has happened.
  const undone = outcome === "failed" && !(receipt && call.action.kind === "shell");
  const state = outcome === "ok" ? "done" : undone ? "failed" : "unknown";
  const detail = state === "failed" ? error : receipt;
  const text = detail ? `${call.effect.text} → ${code(clip(oneLine(detail), 140))}` : call.effect.text;
  return { ref: call.ref, key: call.effect.key, text: detach(text), state };
}

/** A pass covers a failure of the same kind, unless it ran less than the failing command did. */
function covers(pass: Check, failed: Check): boolean {
  const narrowing = ({ command }: Check): string[] =>
    command.split(" ").filter((word) => /^-(?:run|k|t)$|^--(?:grep|filter)|\w\.\w+$|::/.test(word));
  return pass.kind === failed.kind && narrowing(pass).every((word) => failed.command.includes(word));
}

function noteCheck(state: WorkState, run: CheckRun): void {
  removeWhere(
    state.checks,
    (old) => old.command === run.command || (!old.passed && (run.passed ? covers(run, old) : old.kind === run.kind)),
  );
  state.checks.push(run);
  trim(state.checks, LIMITS.checks);
}

function noteFailure(state: WorkState, call: Call, at: number, ref: Ref, error: string | undefined): void {
  const { action } = call;
  // Another try seldom repeats a command exactly, so a command goes by its first two words.
  const key = action.kind === "shell" ? call.subject.split(" ", 2).join(" ") : call.subject;
  removeWhere(state.failures, (old) => (error ? old.text === error : old.key === key && !old.lasting));
  // A missed edit or a mistyped path is the agent's own slip, and it has moved on.
  if (!error || !["shell", "other", "fetch"].includes(action.kind)) return;
  state.failures.push({
    ref,
    at,
    key,
    subject: action.kind === "other" ? call.tool : call.subject,
    text: detach(error),
    lasting: action.kind === "other",
  });
  trim(state.failures, LIMITS.failures);
}

/** Takes in a call's final result. */
export function finishCall(state: WorkState, call: Call, result: ResultEvent, outcome: Outcome, at: number): void {
  const { ref } = result;
  removeWhere(state.open, (open) => open === call);
  const ran = outcome === "ok" || outcome === "failed";
  const error = outcome === "failed" ? errorLine(result.text) : undefined;
  const effect = effectOfRun(call, result, outcome, error);
  if (effect) keepEffect(state, effect);
  if (!ran || call.action.kind === "housekeeping") return;

  if (outcome === "ok" && call.edits.length + call.removes.length > 0) {
    removeWhere(state.edits, ({ path }) => call.edits.includes(path) || call.removes.includes(path));
    state.edits.push(...call.edits.filter((path) => !call.removes.includes(path)).map((path) => ({ path, ref, at })));
    trim(state.edits, LIMITS.edits);
  }
  if (call.check) noteCheck(state, { ...call.check, ref, at, passed: outcome === "ok", error: error && detach(error) });
  else if (error || (outcome === "ok" && state.failures.length > 0)) noteFailure(state, call, at, ref, error);
  const ending = outcome === "failed" ? ", which failed" : call.check ? ", which passed" : "";
  state.lastStep = { ref, at, text: (call.check ? `ran ${code(call.check.command)}` : callDone(call)) + ending };
}

/** A call that the guard stopped never ran, so it is no failing check and no error to get past. */
export function blockCall(state: WorkState, call: Call, ref: Ref, at: number): void {
  removeWhere(state.open, (open) => open === call);
  if (call.effect) keepEffect(state, { ref: call.ref, ...call.effect, state: "failed" });
  state.blocked = { ref, at, text: callNoun(call) };
}

export function standingErrors(state: WorkState, now: number): Observation[] {
  return state.failures.map(({ ref, at, subject, text, lasting }) => ({
    kind: "error",
    ref,
    subject,
    text,
    weight: (lasting ? 0.4 : 0.05) + 0.5 * freshness(at, now, 30),
  }));
}
