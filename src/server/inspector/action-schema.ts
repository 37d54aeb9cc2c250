// What the page may ask the server to do.
import * as z from "zod/mini";

const name = z.string().check(z.minLength(1));

const REVIEW_ACTION = z.object({
  action: z.enum(["approve", "refuse", "dismiss", "reaffirm", "cancel", "accept", "compensate"]),
  branch: name,
  key: name,
  stamp: name,
  reason: z.optional(z.string()),
});

const RULE_CHANGE = z.object({
  action: z.enum(["pin", "unpin", "revoke", "disown"]),
  rule: name,
  /** `session` and `limit` are those of the view that showed the rule. */
  session: z.optional(name),
  limit: z.optional(z.int().check(z.gte(1))),
});

const NEW_RULE = z.object({ action: z.literal("add"), text: z.string() });

export const ACTION = z.union([REVIEW_ACTION, RULE_CHANGE, NEW_RULE]);

export type Action = z.infer<typeof ACTION>;
export type ReviewAction = z.infer<typeof REVIEW_ACTION>;
export type ReviewChoice = ReviewAction["action"];
export type RuleAction = z.infer<typeof RULE_CHANGE | typeof NEW_RULE>;
export type RuleVerb = z.infer<typeof RULE_CHANGE>["action"];
