// The shapes of requests that the kernel does not check itself. TypeScript holds them in the library; here nothing does.
import * as z from "zod/mini";
import type { LedgerCall } from "../ledger/remote/routes.js";
import { REQUESTS } from "../ledger/requests.js";
import { parseRef } from "../transcript/ref.js";

const { optional, array, literal, strictObject: object } = z;

export const name = z
  .string()
  .check(z.minLength(1), z.maxLength(512), z.regex(/^[^\0]*$/, "it must hold no NUL character"));
export const text = z.string();
export const count = z.int().check(z.gte(0), z.lte(2 ** 31 - 1));
export const author = z.enum(["operator", "human", "agent", "tool", "host"]);
const ref = name.check(z.refine((given) => parseRef(given) !== undefined, "it must be SESSION:N"));
const texts = array(text);
const key = z.string().check(z.maxLength(1024));

const action = z.discriminatedUnion("kind", [
  z.object({ kind: literal("shell"), command: text, cwd: optional(text) }),
  z.object({ kind: literal("read"), path: text }),
  z.object({ kind: literal("edit"), paths: texts, removed: text, added: text }),
  z.object({ kind: literal("search"), pattern: text, path: optional(text) }),
  z.object({ kind: literal("fetch"), target: text }),
  z.object({ kind: literal("delegate"), task: text }),
  z.object({ kind: z.enum(["housekeeping", "other"]) }),
]);

/** Loose, so that a newer client's fields are kept. */
const eventOf = <Kind extends string, Shape extends z.core.$ZodShape>(kind: Kind, shape: Shape) =>
  z.looseObject({ kind: literal(kind), ref, author, time: optional(text), subagent: optional(text), ...shape });

/** An event that the fold could not read would stop its branch for good, so none is let in. */
export const event = z.discriminatedUnion("kind", [
  eventOf("session", {
    session: text,
    format: text,
    cwd: optional(text),
    gitBranch: optional(text),
    forkedFrom: optional(text),
    parent: optional(text),
  }),
  eventOf("message", { text, via: optional(text), question: optional(text), call: optional(text) }),
  eventOf("call", { id: text, tool: text, input: optional(z.unknown()), action: optional(action) }),
  eventOf("result", {
    call: text,
    text,
    outcome: z.enum(["ok", "failed", "running", "rejected", "interrupted"]),
    exitCode: optional(z.number()),
  }),
  eventOf("plan", { text }),
  eventOf("todos", { items: array(z.object({ text, status: z.enum(["pending", "active", "done"]) })) }),
  eventOf("interrupt", {}),
  eventOf("fault", { text }),
  eventOf("compaction", {
    summary: optional(text),
    kept: optional(texts),
    keptFrom: optional(text),
    tokensBefore: optional(z.number()),
  }),
  eventOf("rewind", { to: text }),
  eventOf("usage", { contextTokens: z.number(), window: optional(z.number()) }),
]);

const thread = { owner: key, thread: key };
const checkpoint = { ...thread, space: key, id: key };
const pieces = z.record(text, text);

export const LEDGER_REQUESTS = {
  ...REQUESTS,
  "archive/append": object({ branch: name, events: array(event), path: optional(text) }),
  "archive/get": object({ ref: text, branch: optional(name) }),
  "archive/read": object({ branch: name, after: optional(count), limit: optional(count) }),
  "archive/search": object({ query: text, branch: optional(name), author: optional(author), limit: optional(count) }),
  "archive/sessions": object({
    name: optional(text),
    path: optional(text),
    branch: optional(name),
    limit: optional(count),
  }),
  "archive/bind": object({ session: name, branch: name, from: optional(name), inherits: optional(name) }),
  "archive/cached": object({ branch: name, key: name }),
  "archive/cache": object({ branch: name, key: name, value: optional(z.unknown()), generation: count }),
  "archive/retain": object({ days: z.nullable(z.number()) }),
  "archive/prune": object({ before: optional(text) }),
  "archive/usage": object({}),
  "checkpoints/put": z.object({
    ...checkpoint,
    parent: optional(key),
    body: text,
    pieces,
    base: optional(key),
    replace: optional(z.boolean()),
  }),
  "checkpoints/putWrites": z.object({
    ...checkpoint,
    writes: array(object({ task: text, slot: z.int32(), body: text })),
    pieces,
  }),
  "checkpoints/list": z.object({
    owner: key,
    thread: optional(key),
    space: optional(key),
    id: optional(key),
    before: optional(key),
    limit: z.int().check(z.gte(0)),
    offset: optional(count),
  }),
  "checkpoints/pieces": z.object({ ...thread, hashes: texts }),
  "checkpoints/delete": z.object({ thread: key, owner: optional(key) }),
} satisfies Record<LedgerCall, z.ZodMiniType>;
