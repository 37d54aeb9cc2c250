// Bytes become a request.
import * as z from "zod/mini";
import { malformed } from "../ledger/validation/check-request.js";
import { decode } from "../transcript/decode.js";
import { LIMITS } from "./limits.js";

/** Checked on the text before it is parsed, since the code that walks the value is recursive. */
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
export function jsonOf(body: Uint8Array, remedy = ""): unknown {
  const json = decode(body).trim() || "{}";
  if (nestsDeeper(json, LIMITS.depth)) throw malformed("request", `it is nested over ${LIMITS.depth} deep`);
  try {
    return JSON.parse(json);
  } catch (error) {
    const position = /at position \d+/.exec((error as Error).message)?.[0];
    throw malformed("request", `the body is not JSON${position ? ` (${position})` : ""}${remedy}`);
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
