import type { Action, Outcome, Ref } from "../../transcript/event.js";
import type { Evidence, Observation } from "../record.js";

/** One finished call. A log that the user pasted arrives as the tool `paste`. */
export interface Run {
  readonly ref: Ref;
  /** The event's place in the fold. */
  readonly at: number;
  readonly tool: string;
  readonly input: unknown;
  readonly action: Action;
  /** Not masked, and of any size. */
  readonly text: string;
  readonly outcome: Outcome;
}

/** Says that in the rows which `tool` returns, `features` predict `target`. */
export interface LinearTask {
  readonly tool: string;
  readonly features: readonly string[];
  readonly target: string;
}

/** Plain, bounded JSON. */
export interface EvidenceState {
  readonly tasks: readonly LinearTask[];
  readonly tools: { ref: Ref; subject: string; count: number }[];
}

export function emptyEvidence(tasks: readonly LinearTask[] = []): EvidenceState {
  return { tasks, tools: [] };
}

export function foldRun(state: EvidenceState, run: Run): void {
  if (run.action.kind !== "other") return;
  const known = state.tools.find(({ subject }) => subject === run.tool);
  if (known) Object.assign(known, { ref: run.ref, count: known.count + 1 });
  else if (state.tools.length < 200) state.tools.push({ ref: run.ref, subject: run.tool, count: 1 });
}

/** Takes back one `Evidence.text` line of an earlier handoff. */
export function carryEvidence(state: EvidenceState, ref: Ref, text: string): void {
  const [, subject, count] = /^`([^`]+)` ×(\d+)/.exec(text) ?? [];
  if (subject && state.tools.length < 200) state.tools.push({ ref, subject, count: Number(count) });
}

export function readEvidence(state: EvidenceState, _now: number): { evidence: Evidence[]; exceptions: Observation[] } {
  const evidence = state.tools
    .filter(({ count }) => count >= 3)
    .map((tool) => ({ ...tool, outcomes: [], text: `\`${tool.subject}\` ×${tool.count}`, weight: 0.2 }));
  return { evidence, exceptions: [] };
}
