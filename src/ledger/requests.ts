import { en } from "zod/locales";
import * as z from "zod/mini";
import { HeldoverError } from "../error.js";
import { RIGHTS } from "../kernel/authority.js";
import { mask } from "../transcript/mask.js";
import type { LedgerCalls } from "./calls.js";

export const LIMITS = { nameLength: 256, operations: 20_000, depth: 64, characters: 16_000_000 } as const;

const { optional, array, strictObject: object, literal } = z;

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
const count = upTo(0);
const time = z.pipe(
  z.iso.datetime({ offset: true, error: "it must be an ISO 8601 time, such as 2030-01-31T12:00:00Z" }),
  z.transform((value) => new Date(value).toISOString()),
);
const principalKind = z.enum(["operator", "human", "agent", "tool"]);
const holder = name.check(z.regex(/^(operator|human|agent|tool):./, "it must be KIND:ID, such as agent:billing"));
const entryKind = z.enum(["rule", "decision", "fact", "task"]);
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
]);
const intent = { type: name, payload: json, text };
const compensation = optional(object(intent));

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
  }),
  object({ op: literal("retract"), id: name, version: optional(count), reason: text, replacedBy: optional(name) }),
  object({ op: literal("migrate"), id: name, version: count, schema: name, data: z.unknown() }),
  object({ op: literal("restore"), branch: optional(name), at: optional(count), ids: names }),
  object({ op: literal("fork"), branch: name, at: optional(count) }),
  // Short enough for the id of its compensation to be a name too.
  object({ op: literal("schedule"), id: nameUpTo(200), ...intent, dependsOn, compensation, refs }),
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
    entry: optional(name),
    effect: optional(name),
    verdict: z.enum(["reaffirm", "cancel", "accept", "compensate", "retry"]),
    reason: text,
    compensation,
  }).check(
    z.refine((op) => (op.entry === undefined) !== (op.effect === undefined), "it must name an entry or an effect"),
    z.refine(
      (op) => op.entry === undefined || op.verdict === "reaffirm" || op.verdict === "cancel",
      "an entry's verdict is reaffirm or cancel",
    ),
  ),
  object({
    op: literal("grant"),
    id: name,
    to: holder,
    rights: array(z.enum(RIGHTS)).check(z.minLength(1)),
    scope: optional(object({ branch: optional(name), name: optional(name) })),
    until: optional(time),
    parent: optional(name),
  }),
  object({ op: literal("revoke"), id: name }),
  z.discriminatedUnion("step", [
    object({ op: literal("writer"), step: z.enum(["prepare", "retarget"]), to: name }),
    object({ op: literal("writer"), step: z.enum(["abort", "fence", "activate"]) }),
  ]),
]);

const page = { branch: name, ids: names, at: optional(count), after: optional(count), limit: optional(upTo(1)) };
const leased = { branch: name, id: name, lease: name };
const duration = upTo(1);

/** The shape of each call's argument. A server can describe and check its routes with these. */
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
    branch: name,
    id: optional(name),
    dispositions: optional(array(z.enum(["commit", "reject", "quarantine", "defer"]))),
    waiting: flag,
    limit: optional(upTo(1)),
  }),
  branches: object({ ids: names }),
  entries: object({
    ...page,
    kinds: optional(array(entryKind)),
    statuses: optional(array(z.enum(["current", "superseded", "retracted", "expired", "suspect"]))),
  }),
  effects: object({
    ...page,
    states: optional(
      array(
        z.enum(["pending", "held", "running", "done", "failed", "unknown", "cancelled", "needs-review", "compensated"]),
      ),
    ),
  }),
  grants: object({ to: optional(holder) }),
  log: object({ branch: name, after: optional(count), limit: optional(upTo(1)), waitMs: optional(count) }),
  history: object({ branch: name, entry: name }),
  why: object({ branch: name, entry: optional(name), effect: optional(name) }),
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

/** A copy as JSON would carry it. What JSON would lose or change in silence is refused. */
function plain(value: unknown, depth: number, budget: { left: number }): unknown {
  budget.left -= typeof value === "string" ? value.length + 1 : 1;
  if (budget.left < 0) throw new Error(`it is over ${LIMITS.characters.toLocaleString("en")} characters long`);
  if (typeof value === "string" || typeof value === "boolean" || value === null || value === undefined) return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value !== "object")
    throw new Error(`it holds ${typeof value === "number" ? value : `a ${typeof value}`}, which is not JSON`);
  if (depth > LIMITS.depth) throw new Error(`it is circular, or nested over ${LIMITS.depth} deep`);
  if ("toJSON" in value && typeof value.toJSON === "function") return plain(value.toJSON(), depth + 1, budget);
  if (Array.isArray(value)) {
    const items: unknown[] = [];
    for (const each of value) items.push(plain(each, depth + 1, budget) ?? null);
    return items;
  }
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag !== "Object") throw new Error(`it holds a ${tag}, which is not JSON`);
  const fields: [unknown, unknown][] = [];
  for (const key of Object.keys(value)) {
    const each = (value as Record<string, unknown>)[key];
    if (each !== undefined) fields.push([plain(key, depth, budget), plain(each, depth + 1, budget)]);
  }
  return Object.fromEntries(fields);
}

/** Compiling a schema takes as long as many checks, so a short command never does it. */
const COMPILED_AFTER = 25;
const uses = new WeakMap<z.ZodMiniType, number | z.ZodMiniType>();

function fastest(schema: z.ZodMiniType): z.ZodMiniType {
  const known = uses.get(schema) ?? 0;
  if (typeof known !== "number") return known;
  uses.set(schema, known < COMPILED_AFTER ? known + 1 : z.compile(schema));
  return schema;
}

/** Checks an argument, and returns a copy that its caller can no longer change. */
export function checked<T>(what: string, schema: z.ZodMiniType, value: T): T {
  const malformed = (why: string) => new HeldoverError("malformed", `That is not a valid ${what}: ${mask(why)}.`);
  let copy: unknown;
  try {
    copy = plain(value, 0, { left: LIMITS.characters });
  } catch (error) {
    throw malformed((error as Error).message);
  }
  const result = z.safeParse(fastest(schema), copy);
  if (result.success) return result.data as T;
  const [issue] = z.safeParse(schema, copy, { error: en().localeError }).error?.issues ?? [];
  const path = z.core.toDotPath(issue?.path ?? []);
  throw malformed(`${path ? `${path}: ` : ""}${issue?.message.replace(/^Invalid input: /, "")}`);
}
