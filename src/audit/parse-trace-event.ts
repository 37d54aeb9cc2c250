import * as z from "zod/mini";
import { HeldoverError } from "../error.js";
import { TRACE_VERSION, type TraceEvent } from "./trace-event.js";

const maybeText = z.optional(z.string());
const count = z.number().check(z.gte(0));
const key = {
  ref: z.string(),
  kind: z.enum(["system", "human", "agent", "call", "result", "stub", "rule", "handoff"]),
};
const traced = {
  trace: z.literal(TRACE_VERSION),
  time: z.string(),
  conversation: z.string(),
  agent: z.string(),
};
const change = {
  ...traced,
  step: count,
  snapshot: z.optional(z.literal(true)),
  tokens: z.object({ system: count, scratchpad: count, episodic: count, anchor: count }),
  entered: z.array(z.object({ ...key, tokens: count, tool: maybeText, text: maybeText })),
  left: z.array(z.object(key)),
};
const EVENT: z.ZodMiniType<TraceEvent> = z.discriminatedUnion("kind", [
  z.object({ ...change, kind: z.literal("model-call") }),
  z.object({ ...change, kind: z.literal("clearing") }),
  z.object({
    ...change,
    kind: z.literal("handoff"),
    reason: z.enum(["threshold", "demand", "agent", "restart", "stale"]),
    to: maybeText,
    carried: z.array(z.string()),
    missingRules: count,
  }),
  z.object({
    ...traced,
    kind: z.literal("proposal"),
    proposal: z.string(),
    disposition: z.enum(["commit", "reject", "quarantine", "defer"]),
    code: maybeText,
    seen: count,
    head: count,
    changes: z.array(
      z.object({ key: z.string(), replaces: z.optional(z.object({ at: count, by: maybeText })), text: maybeText }),
    ),
  }),
]);

/** `place` names the record in a message. */
export function parseTraceEvent(value: unknown, place: string): TraceEvent {
  const { data, error } = EVENT.safeParse(value);
  if (data) return data;
  const version = (value as { trace?: unknown } | null)?.trace;
  if (typeof version === "number" && version > TRACE_VERSION)
    throw new HeldoverError(
      "newer-trace",
      `${place} is from a trace of version ${version}. Read it with a newer Heldover.`,
    );
  const field = error.issues[0]?.path.join(".") || "kind";
  throw new HeldoverError(
    "bad-trace",
    `${place} is not a trace event: its \`${field}\` is missing or wrong. Write each event whole, one to a line.`,
  );
}
