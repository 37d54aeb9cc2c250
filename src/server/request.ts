// Bytes become a checked request.
import { en } from "zod/locales";
import * as z from "zod/mini";
import { HeldoverError } from "../error.js";
import { decode } from "../transcript/decode.js";
import { mask } from "../transcript/mask.js";
import { LIMITS } from "./limits.js";

const malformed = (why: string, code = "malformed") => new HeldoverError(code, `That is not a valid request: ${why}.`);

/** Read before parsing, since all that walks the value afterwards recurses. */
function nestsDeeper(json: string, most: number): boolean {
  let [depth, quoted] = [0, false];
  for (let i = 0; i < json.length; i++) {
    const char = json[i];
    if (char === '"') quoted = !quoted;
    else if (quoted) i += char === "\\" ? 1 : 0;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > most) return true;
  }
  return false;
}

/** An empty body is `{}`. */
export function jsonOf(body: Uint8Array): unknown {
  const json = decode(body).trim() || "{}";
  if (nestsDeeper(json, LIMITS.depth)) throw malformed(`it is nested over ${LIMITS.depth} deep`);
  try {
    return JSON.parse(json);
  } catch (error) {
    const position = /at position \d+/.exec((error as Error).message)?.[0];
    throw malformed(`the body is not JSON${position ? ` (${position})` : ""}`);
  }
}

/** A query string has only text, so the schema says which fields are numbers and flags. */
export function fieldsOf(schema: z.ZodMiniType, query: URLSearchParams): unknown {
  const { shape } = schema as z.ZodMiniObject;
  const typed = ([name, value]: [string, string]) => {
    const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
    const literal = /^(\d+|true|false)$/.test(value) && field && !z.safeParse(field, value).success;
    return [name, literal ? (/\d/.test(value) ? Number(value) : value === "true") : value];
  };
  return Object.fromEntries([...query].map(typed));
}

export function fitted<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const result = z.safeParse(schema, value, { error: en().localeError });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = z.core.toDotPath(issue?.path ?? []);
  const why = mask(`${path ? `${path}: ` : ""}${issue?.message.replace(/^Invalid input: /, "")}`).slice(0, 1000);
  // The archive's own code for the same fault.
  throw malformed(why, path.startsWith("events[") ? "bad-event" : undefined);
}
