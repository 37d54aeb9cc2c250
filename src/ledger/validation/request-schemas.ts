import * as z from "zod/mini";
import { array, literal, strictObject as object, optional } from "zod/mini";
import { RIGHTS } from "../../kernel/authority.js";
import { DISPOSITIONS } from "../../kernel/proposal.js";
import { EFFECT_STATES, ENTRY_KINDS, ENTRY_STATUSES } from "../../kernel/state.js";
import { mask } from "../../transcript/mask.js";
import type { LedgerCalls } from "../calls.js";

const LIMITS = { nameLength: 256, operations: 20_000 };

const nameUpTo = (length: number) =>
  z.string().check(
    z.minLength(1),
    z.maxLength(length, { abort: true }),
    z.regex(/^[^\p{Cc}\p{Cs}]*$/u, "it must hold no control characters"),
    // Names are keys and stay in the chain for good, so they can be neither masked nor erased.
    z.refine((text) => mask(text) === text, "it looks like a credential, and a name cannot be masked"),
  );
const name = nameUpTo(LIMITS.nameLength);
const names = optional(array(name));
const text = optional(z.string());
const json = optional(z.unknown());
const flag = optional(z.boolean());
const upTo = (least: number, most = 2 ** 31 - 1) => z.int().check(z.gte(least), z.lte(most));
export const count = upTo(0);
const time = z.pipe(
  z.iso.datetime({ offset: true, error: "it must be an ISO 8601 time, such as 2030-01-31T12:00:00Z" }),
  z.transform((value) => new Date(value).toISOString()),
);
const principalKind = z.enum(["operator", "human", "agent", "tool"]);
const holder = name.check(z.regex(/^(operator|human|agent|tool):./, "it must be KIND:ID, such as agent:billing"));
const entryKind = z.enum(ENTRY_KINDS);
const refs = optional(array(z.string()));
const sha256 = z.string().check(z.regex(/^[0-9a-f]{64}$/, "it must be a SHA-256 in lower-case hex"));

const dependsOn = optional(
  array(
    z.union(
      [object({ entry: name, version: optional(count) }), object({ effect: name }), object({ grant: name })],
      "it must name an entry, an effect or a grant",
    ),
  ),
);
const evidence = z.discriminatedUnion("kind", [
  object({ kind: literal("quote"), ref: name, quote: z.string().check(z.regex(/\S/, "it must not be blank")) }),
  object({ kind: literal("file"), path: z.string().check(z.minLength(1)), sha256 }),
  object({ kind: literal("verifier"), name, input: json }),
  object({ kind: literal("entry"), id: name }),
]);
const intent = { type: name, payload: json, text };
export const INTENT = object(intent);
const compensation = optional(INTENT);
const ANSWER = {
  approved: z.boolean(),
  by: optional(z.string().check(z.minLength(1), z.maxLength(200))),
  reason: text,
};
const item = { entry: optional(name), effect: optional(name) };
const namesOneItem = z.refine<{ entry?: string; effect?: string }>(
  ({ entry, effect }) => (entry === undefined) !== (effect === undefined),
  "it must name an entry or an effect",
);

export const GRANT = object({
  op: literal("grant"),
  id: name,
  to: holder,
  rights: array(z.enum(RIGHTS)).check(z.minLength(1)),
  scope: optional(object({ branch: optional(name), name: optional(name) })),
  until: optional(time),
  parent: optional(name),
});

const operation = z.discriminatedUnion("op", [
  object({
    op: literal("put"),
    id: name,
    kind: entryKind,
    text: z.string().check(z.regex(/\S/, "it must not be blank")),
    data: json,
    refs,
    source: text,
    evidence: optional(array(evidence).check(z.maxLength(100))),
    author: optional(principalKind),
    dependsOn,
    schema: optional(name),
    until: optional(time),
    replaces: optional(count),
    ifAbsent: flag,
    revives: flag,
  }),
  object({ op: literal("renew"), id: name, version: count, until: time }),
  object({
    op: literal("retract"),
    id: name,
    version: optional(count),
    reason: text,
    replacedBy: optional(name),
    endedBy: optional(nameUpTo(2 * LIMITS.nameLength)),
  }),
  object({ op: literal("migrate"), id: name, version: count, schema: name, data: z.unknown() }),
  object({ op: literal("restore"), branch: optional(name), at: optional(count), ids: names }),
  object({ op: literal("fork"), branch: name, at: optional(count) }),
  // Short enough for the id of its compensation to be a name too.
  object({
    op: literal("schedule"),
    id: nameUpTo(200),
    ...intent,
    dependsOn,
    compensation,
    refs,
    call: optional(object({ agent: name, id: text, heldByForm: flag })),
    ask: text,
    answer: optional(object(ANSWER)),
  }),
  object({
    op: literal("observe"),
    id: nameUpTo(200),
    type: name,
    text: z.string(),
    state: z.enum(["done", "failed", "unknown"]),
    dependsOn,
    refs,
  }),
  object({
    op: literal("review"),
    ...item,
    verdict: z.enum(["reaffirm", "cancel", "accept", "compensate", "retry"]),
    reason: text,
    compensation,
  }).check(
    namesOneItem,
    z.refine(
      (op) => op.compensation === undefined || op.verdict === "compensate",
      "only compensate takes a compensation",
    ),
    z.refine(
      (op) => op.entry === undefined || op.verdict === "reaffirm" || op.verdict === "cancel",
      "an entry's verdict is reaffirm or cancel",
    ),
  ),
  GRANT,
  object({ op: literal("revoke"), id: name }),
  z.discriminatedUnion("step", [
    object({ op: literal("writer"), step: z.enum(["prepare", "retarget"]), to: name }),
    object({ op: literal("writer"), step: z.enum(["abort", "fence", "activate"]) }),
  ]),
]);

const page = { branch: name, ids: names, at: optional(count), after: optional(count), limit: optional(upTo(1)) };
const leased = { branch: name, id: name, lease: name };
const duration = upTo(1);

/** The shape of each call's argument. A server describes its routes with these too. */
export const REQUESTS = {
  propose: object({
    id: name,
    branch: name,
    expect: optional(
      object({ head: optional(z.nullable(sha256)), versions: optional(z.record(name, z.nullable(count))) }),
    ),
    operations: array(operation).check(
      z.maxLength(LIMITS.operations),
      z.refine(
        (all) => all.every(({ op }, i) => i === 0 || (op !== "fork" && op !== "restore")),
        "a fork or a restore must come first",
      ),
    ),
    follows: optional(object({ id: name, by: optional(holder) })),
  }),
  outcomes: object({
    branch: optional(name),
    id: optional(name),
    dispositions: optional(array(z.enum(DISPOSITIONS))),
    waiting: flag,
    limit: optional(upTo(1)),
  }),
  branches: object({ ids: names }),
  entries: object({
    ...page,
    kinds: optional(array(entryKind)),
    statuses: optional(array(z.enum(ENTRY_STATUSES))),
  }),
  effects: object({
    ...page,
    states: optional(array(z.enum(EFFECT_STATES))),
  }),
  grants: object({ to: optional(holder) }),
  log: object({ branch: name, after: optional(count), limit: optional(upTo(1)), waitMs: optional(count) }),
  history: object({ branch: name, entry: name }),
  why: object({ branch: name, ...item }).check(namesOneItem),
  impact: object({ branch: name, entry: name }),
  refresh: object({ branch: name, files: optional(z.record(z.string(), z.nullable(sha256))) }),
  claim: object({
    types: array(name),
    recoverable: names,
    branch: optional(name),
    id: optional(name),
    leaseMs: optional(duration),
  }),
  complete: z.discriminatedUnion("outcome", [
    object({ ...leased, outcome: literal("done"), result: json }),
    object({ ...leased, outcome: z.enum(["failed", "unknown"]), error: z.string(), retryInMs: optional(count) }),
    object({ ...leased, outcome: literal("running"), leaseMs: duration }),
  ]),
  verify: object({
    branch: optional(name),
    heads: optional(z.record(name, sha256)),
    publicKey: text,
    receipt: optional(z.looseObject({ id: name, branch: name, by: holder })),
  }),
  forget: object({ branch: name, entries: names, effects: names, refs: names, everything: flag }),
  pruneOutcomes: object({ before: time }),
} satisfies Record<keyof LedgerCalls, z.ZodMiniType>;

export const APPROVAL_REQUESTS = {
  approvals: object({ branch: optional(name) }),
  // Loose, so that an approval can be passed back as it was listed.
  answer: z.object({ branch: name, id: name, ...ANSWER }),
  grounds: object({ branch: name, ...item }).check(namesOneItem),
};

export const IDENTITY = object({
  project: name,
  principal: object({
    kind: principalKind,
    id: nameUpTo(200),
    session: optional(name),
    epoch: optional(count),
    limitedTo: optional(holder),
  }),
});
