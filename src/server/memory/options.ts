// The options of `createMemory` as JSON. Where it takes a function of a call's input, this takes fields' names
// or a CEL expression. A function that has to reach the outside world is the caller's to run: see `tool-calls.ts`.
import * as z from "zod/mini";
import { array, strictObject as object, optional } from "zod/mini";
import { HeldoverError } from "../../error.js";
import type { Ledger } from "../../ledger/ledger.js";
import { handOut } from "../../memory/calls/runs-elsewhere.js";
import type { Support } from "../../memory/memory.js";
import type { EffectOptions, FactOptions, MemoryOptions } from "../../memory/settings.js";
import { fields, printed, unpacked } from "../../transcript/json.js";

const [text, number] = [z.string(), optional(z.number())];
const [maybeText, texts] = [optional(text), optional(array(text))];
/** One field, or several. `a.b` is a field of a field. */
const someNames = z.union([text, array(text).check(z.minLength(1))]);
const [names, flag] = [optional(someNames), optional(z.boolean())];

/** A fact's key with fields filled in, an effect whose key is in these fields, or a field that lists facts' keys. */
const ground = z.union([text, object({ tool: text, key: someNames }), object({ keysIn: text })]);

const effect = object({
  key: names,
  scope: optional(z.enum(["conversation", "project"])),
  idempotent: flag,
  lookup: flag,
  settleMs: number,
  dependsOn: optional(array(ground)),
  undoes: maybeText,
});
const fact = object({ key: text, value: names, ttlMs: number });
const check = object({
  rule: text,
  tool: maybeText,
  when: maybeText,
  command: maybeText,
  path: maybeText,
  action: optional(z.enum(["deny", "ask", "remind"])),
});

export const MEMORY_OPTIONS = object({
  conversation: text,
  agent: maybeText,
  worker: maybeText,
  budget: number,
  handoffBudget: number,
  keepTurns: number,
  smallResult: number,
  keepTools: texts,
  offerTools: optional(z.enum(["when-needed", "always"])),
  effects: optional(z.record(text, effect)),
  facts: optional(z.record(text, fact)),
  checks: optional(array(check)),
  requiredTools: texts,
  promptsFrom: optional(z.enum(["person", "agent"])),
  trace: flag,
  traceText: flag,
});

export type JsonOptions = z.infer<typeof MEMORY_OPTIONS>;

const fieldOf = (value: unknown, path: string): unknown =>
  path.split(".").reduce((holder, name) => fields(holder)[name], unpacked(value));

/** A missing field must not make two calls' keys the same. */
function requiredField(input: unknown, path: string): unknown {
  const value = fieldOf(input, path);
  if (value !== undefined && value !== null) return value;
  throw new HeldoverError("bad-key", `The call was not run: its input has no \`${path}\`.`);
}

const picking = (named: string | string[] | undefined, field: typeof fieldOf) =>
  named === undefined
    ? undefined
    : (value: unknown) => (Array.isArray(named) ? named.map((path) => field(value, path)) : field(value, named));

/** `order:{id}` becomes `order:4417`. */
const filled = (template: string, input: unknown): string =>
  template.replace(/\{([^{}]+)\}/g, (_, path) => printed(requiredField(input, path)));

function supportsOf(named: z.infer<typeof ground>, input: unknown): Support[] {
  if (typeof named === "string") return [filled(named, input)];
  if ("tool" in named) return [{ tool: named.tool, key: picking(named.key, requiredField)?.(input) }];
  return [requiredField(input, named.keysIn)].flat().map(printed);
}

/** An expression that cannot be worked out frees no key. */
async function undoing(tool: string, source: string): Promise<EffectOptions["undoes"]> {
  const { compileCel } = await import("../../guard/cel.js");
  const evaluate = await compileCel(source, ["input", "earlier"]).catch((error) => {
    throw new HeldoverError("bad-option", `\`effects.${tool}.undoes\` cannot be used: ${error.message}`);
  });
  return (input, earlier) =>
    evaluate(JSON.parse(JSON.stringify({ input, earlier: { ...earlier, result: unpacked(earlier.result) } }))) === true;
}

async function effectOf(tool: string, given: z.infer<typeof effect>): Promise<EffectOptions> {
  const { key, lookup, dependsOn, undoes, ...plain } = given;
  return {
    ...plain,
    key: picking(key, requiredField),
    lookup: lookup ? handOut("lookup") : undefined,
    dependsOn: dependsOn && ((input: unknown) => dependsOn.flatMap((named) => supportsOf(named, input))),
    undoes: undoes === undefined ? undefined : await undoing(tool, undoes),
  };
}

const factOf = ({ key, value, ttlMs }: z.infer<typeof fact>): FactOptions => ({
  key: (input: unknown) => filled(key, input),
  value: picking(value, fieldOf),
  ttlMs,
});

export async function optionsOf(ledger: Ledger, given: Omit<JsonOptions, "trace">): Promise<MemoryOptions> {
  if (ledger.principal.kind !== "operator") throw new HeldoverError("forbidden", "Memory takes an operator's token.");
  const effects = Object.entries(given.effects ?? {}).map(async ([tool, each]) => [tool, await effectOf(tool, each)]);
  return {
    promptsFrom: "person",
    ...given,
    ledger,
    effects: Object.fromEntries(await Promise.all(effects)),
    facts: Object.fromEntries(Object.entries(given.facts ?? {}).map(([tool, each]) => [tool, factOf(each)])),
    // The caller would not hear of a warning here, and would take its messages for stored.
    onError(error) {
      throw error;
    },
  };
}
