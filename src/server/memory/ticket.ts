// What a caller is given with a task and hands back as it is. It holds all that any server needs to go on.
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

export const TICKET = object({
  call: CALL,
  effect: optional(object({ id: text, lease: text, uncertain: z.boolean(), approved: z.boolean() })),
  leaseMs: LEASE_MS,
  /** What the caller is to do now, and how each of its earlier tasks for this claim ended. */
  step,
  ended: array(object({ ...ENDING.shape, step })),
});

export type Ending = z.infer<typeof ENDING>;
export type Ticket = z.infer<typeof TICKET>;
