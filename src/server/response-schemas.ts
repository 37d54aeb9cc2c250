// What each call returns, for the OpenAPI document. A test holds every answer of the ledger's own suite to these.
import * as z from "zod/mini";
import { array, literal, nullable, object, optional } from "zod/mini";
import { RIGHTS } from "../kernel/authority.js";
import { CHECKS, DISPOSITIONS } from "../kernel/proposal.js";
import { EFFECT_STATES, ENTRY_KINDS, ENTRY_STATUSES } from "../kernel/state.js";
import { author, event } from "../ledger/archive/requests.js";
import { IDENTITY } from "../ledger/validation/request-schemas.js";
import { memoryAnswers } from "./memory/response-schemas.js";
import type { OperationName } from "./operations.js";

const [text, int, json] = [z.string(), z.int(), optional(z.unknown())];
const maybeText = optional(text);
const texts = array(text);
const flag = optional(z.boolean());

/** Those that the document names, and refers to by that name. */
export const NAMED = z.registry<{ id: string }>();
const named = <Schema extends z.ZodMiniType>(id: string, schema: Schema): Schema => {
  NAMED.add(schema, { id });
  return schema;
};
named("Event", event);

const head = named("Head", object({ seq: int, hash: text }));
const source = object({ ...head.shape, branch: text });
const status = z.enum(ENTRY_STATUSES);
const state = named("EffectState", z.enum(EFFECT_STATES));
const writer = named(
  "Writer",
  object({ phase: z.enum(["open", "active", "prepared", "fenced"]), epoch: int, session: maybeText, to: maybeText }),
);
const tracked = {
  id: text,
  place: int,
  seq: int,
  previous: optional(int),
  time: text,
  by: text,
  dependsOn: array(object({ entry: maybeText, version: optional(int), effect: maybeText, grant: maybeText })),
  cause: optional(object({ on: text, what: text })),
  refs: optional(texts),
  reason: maybeText,
  erased: flag,
};
const entry = named(
  "Entry",
  object({
    ...tracked,
    kind: z.enum(ENTRY_KINDS),
    version: int,
    status,
    author,
    text,
    data: json,
    source: maybeText,
    evidence: optional(array(z.looseObject({ kind: z.enum(["quote", "file", "verifier", "entry"]) }))),
    schema: maybeText,
    until: maybeText,
    replacedBy: maybeText,
    endedBy: maybeText,
  }),
);
const intent = { type: text, payload: json, text: maybeText };
const call = optional(object({ agent: text, id: maybeText, heldByForm: flag }));
const effect = named(
  "Effect",
  object({
    ...tracked,
    ...intent,
    branch: text,
    state,
    observed: flag,
    outcome: optional(z.enum(["done", "failed", "unknown"])),
    compensation: optional(object(intent)),
    compensates: maybeText,
    compensatedBy: maybeText,
    call,
    approval: optional(object({ approved: z.boolean(), by: text, time: text, reason: maybeText, asked: maybeText })),
    ended: maybeText,
    result: json,
    error: maybeText,
    attempts: optional(int),
    due: maybeText,
  }),
);
const ground = named(
  "Ground",
  object({
    reliedOn: entry,
    change: optional(
      object({
        what: z.enum(["replaced", "retracted", "expired", "suspect"]),
        time: text,
        by: maybeText,
        reason: maybeText,
        now: entry,
      }),
    ),
  }),
);
const approval = named(
  "Approval",
  object({
    branch: text,
    id: text,
    effect: text,
    type: text,
    text: maybeText,
    input: json,
    asked: text,
    from: text,
    time: text,
    call,
    grounds: array(ground),
    held: z.boolean(),
  }),
);
const grant = named(
  "Grant",
  object({
    id: text,
    to: text,
    by: text,
    rights: array(z.enum(RIGHTS)),
    scope: optional(object({ branch: maybeText, name: maybeText })),
    until: maybeText,
    parent: maybeText,
    revoked: flag,
  }),
);
const receipt = named(
  "Receipt",
  object({
    id: text,
    branch: text,
    by: text,
    time: text,
    disposition: z.enum(DISPOSITIONS),
    check: optional(z.enum(CHECKS)),
    code: maybeText,
    reason: maybeText,
    head: nullable(head),
    entries: array(object({ id: text, version: int, status })),
    effects: array(object({ id: text, state })),
    signature: maybeText,
  }),
);
const graph = { entries: array(entry), effects: array(effect), grants: array(grant) };
const commit = named(
  "Commit",
  object({
    ...source.shape,
    ...graph,
    parent: nullable(text),
    time: text,
    by: text,
    proposal: text,
    follows: optional(object({ id: text, by: maybeText })),
    operations: texts,
    writer: optional(writer),
    source: optional(source),
    signature: maybeText,
  }),
);
const level = z.enum(["well-formed", "signed", "replayed", "anchored"]);
const placed = { ref: text, branch: text, time: text };
const archived = named(
  "Archived",
  object({ ...placed, place: int, state: z.enum(["kept", "pruned", "erased"]), event: optional(event) }),
);
const hit = named("Hit", object({ ...placed, kind: text, author, excerpt: text, score: z.number() }));
const session = named(
  "Session",
  object({ id: text, branch: text, last: int, time: text, format: maybeText, cwd: maybeText, path: maybeText }),
);
const rule = named(
  "Rule",
  z.looseObject({ id: text, text, scope: z.enum(["branch", "project"]), author, ref: maybeText, strength: z.number() }),
);
const counts = (...names: string[]) => object(Object.fromEntries(names.map((name) => [name, int])));
const finding = z.looseObject({ kind: text, ref: text, text, verdict: text, weight: z.number() });

export const ANSWERS: Readonly<Record<OperationName | "import", z.ZodMiniType>> = {
  ...memoryAnswers(entry, approval),
  whoami: IDENTITY,
  events: object({
    branch: maybeText,
    session: maybeText,
    added: int,
    receipts: array(receipt),
    newRules: array(rule),
    forkedFrom: maybeText,
    warnings: texts,
  }),
  handoff: object({
    text,
    tokens: int,
    bytes: int,
    leftOut: z.record(text, int),
    missingRules: int,
    budgetForRules: optional(int),
    warnings: texts,
  }),
  audit: object({
    version: literal(1),
    passed: z.boolean(),
    summaries: array(z.looseObject({ ref: maybeText, summary: maybeText, findings: array(finding) })),
    warnings: texts,
  }),
  recall: z.union([
    object({ kind: literal("hits"), query: text, hits: array(hit) }),
    object({
      kind: literal("event"),
      ref: text,
      time: text,
      title: text,
      text,
      next: optional(int),
      paired: maybeText,
    }),
    object({ kind: z.enum(["pruned", "erased", "missing"]), ref: text }),
  ]),
  rules: array(rule),
  guard: z.union([
    object({ kind: literal("allow") }),
    object({ kind: literal("remind"), text, keys: texts }),
    object({ kind: literal("ask"), text, question: text, rule: z.looseObject({ text }), matched: text }),
    object({ kind: literal("deny"), text, rule: z.looseObject({ text }), matched: text }),
  ]),
  approvals: array(approval),
  answer: effect,
  grounds: array(ground),
  propose: receipt,
  outcomes: array(object({ receipt, proposal: optional(z.looseObject({ id: text, branch: text })) })),
  branches: array(object({ id: text, head, time: text, writer, size: int, forkedFrom: optional(source) })),
  entries: graph.entries,
  effects: graph.effects,
  grants: graph.grants,
  log: array(commit),
  history: graph.entries,
  why: object(graph),
  impact: object({
    suspect: graph.entries,
    held: graph.effects,
    needsReview: graph.effects,
    unaffected: graph.effects,
  }),
  refresh: nullable(receipt),
  claim: nullable(object({ effect, lease: text, uncertain: z.boolean() })),
  complete: effect,
  verify: object({
    ok: z.boolean(),
    reached: array(level),
    branches: array(object({ id: text, head })),
    problems: array(object({ level, branch: text, message: text })),
  }),
  forget: object({ ...counts("entries", "effects", "proposals", "records").shape, stillArchived: texts }),
  pruneOutcomes: counts("pruned"),
  import: counts("rows"),
  "archive/append": counts("added"),
  "archive/get": nullable(archived),
  "archive/read": object({ events: array(archived), next: int, size: int, generation: int }),
  "archive/search": array(hit),
  "archive/sessions": array(session),
  "archive/bind": session,
  "archive/cached": z.unknown(),
  "archive/cache": z.null(),
  "archive/retain": z.null(),
  "archive/prune": counts("pruned"),
  "archive/usage": object({
    ...counts("events", "pruned", "erased", "bodies", "bytes").shape,
    retentionDays: nullable(int),
  }),
  "checkpoints/put": z.enum(["stored", "taken", "base-missing"]),
  "checkpoints/putWrites": z.null(),
  "checkpoints/list": array(
    object({
      owner: text,
      thread: text,
      space: text,
      id: text,
      parent: maybeText,
      body: text,
      writes: array(object({ task: text, slot: int, body: text })),
    }),
  ),
  "checkpoints/pieces": z.record(text, text),
  "checkpoints/delete": z.null(),
};
