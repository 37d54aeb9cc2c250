// What the server and a caller say to each other about a tool call.
import * as z from "zod/mini";
import { array, strictObject as object, optional } from "zod/mini";

const text = z.string();
const step = z.enum(["run", "lookup"]);

export const CALL = object({
  tool: text.check(z.minLength(1)),
  input: z._default(z.unknown(), {}),
  id: optional(text),
});

/** How long the caller has to report on a task, before its outcome is unknown. A day at most. */
export const LEASE_MS = z.int().check(z.gte(1), z.lte(86_400_000));
export const USUAL_LEASE_MS = 60_000;

export const ENDING = object({
  result: optional(z.unknown()),
  error: optional(text),
  didNotAct: optional(z.boolean()),
});

/** The caller hands it back as it is. It holds all that any server needs to go on. */
export const TICKET = object({
  call: CALL,
  effect: optional(object({ id: text, lease: text, uncertain: z.boolean(), approved: z.boolean() })),
  leaseMs: LEASE_MS,
  /** What the caller is to do now, and how each of its earlier tasks for this claim ended. */
  step,
  ended: array(object({ ...ENDING.shape, step })),
});

/** Run this call, or ask the other system what became of it. */
export const TASK = z.object({ kind: step, call: CALL, idempotencyKey: optional(text), ticket: TICKET });

/** `text` is the tool's result for the model. With `code`, it says why the call did not run or did not end well. */
export const ANSWERED = z.object({ kind: z.literal("answered"), text, code: optional(text) });

export type Task = z.infer<typeof TASK>;
export type Answered = z.infer<typeof ANSWERED>;
export type Ending = z.infer<typeof ENDING>;
export type Ticket = z.infer<typeof TICKET>;
