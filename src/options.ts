// Types do not reach a caller in plain JavaScript, and a misspelt option that is passed over is a silent fault.
import { HeldoverError } from "./error.js";

/** What an argument must be. */
export interface Expected {
  /** Completes "must be …". */
  readonly wanted: string;
  readonly accepts: (value: unknown) => boolean;
  /** An option may be left out unless this is set. */
  readonly required?: boolean;
}

export const expected = (wanted: string, accepts: Expected["accepts"]): Expected => ({ wanted, accepts });
export const required = (what: Expected): Expected => ({ ...what, required: true });

export const TEXT = expected("a string", (value) => typeof value === "string");
export const FLAG = expected("true or false", (value) => typeof value === "boolean");
export const FUNCTION = expected("a function", (value) => typeof value === "function");
export const LIST = expected("an array", Array.isArray);
export const OBJECT = expected(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

export const atLeast = (least: number): Expected =>
  expected(`a number, at least ${least}`, (value) => typeof value === "number" && value >= least);

export const wholeNumber = (least: number, most: number): Expected =>
  expected(
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  );

/** Long text is not quoted: it may be a URL with a password, or a key. */
function described(value: unknown): string {
  if (typeof value === "string") return value.length <= 16 ? JSON.stringify(value) : "a longer string";
  if (value instanceof Promise) return "a promise, which needs `await`";
  return [FUNCTION, LIST, OBJECT].find(({ accepts }) => accepts(value))?.wanted ?? String(value);
}

/** `name` says whose argument it is, as in "audit's `rounds`". */
export function checkArgument(name: string, value: unknown, { wanted, accepts }: Expected): void {
  if (!accepts(value)) throw new HeldoverError("bad-option", `${name} must be ${wanted}. It is ${described(value)}.`);
}

/** Refuses anything but an object that has only the `known` options, each as expected. `owner` names the function. */
export function checkOptions<Options>(
  owner: string,
  options: Options,
  known: { readonly [Name in keyof NonNullable<Options>]-?: Expected },
): void {
  checkArgument(`${owner}'s options`, options, OBJECT);
  const given = options as Readonly<Record<string, unknown>>;
  const unknown = Object.keys(given).find((name) => given[name] !== undefined && !Object.hasOwn(known, name));
  if (unknown !== undefined)
    throw new HeldoverError(
      "bad-option",
      `${owner} has no option \`${unknown}\`. It takes: ${Object.keys(known).join(", ")}.`,
    );
  for (const [name, what] of Object.entries<Expected>(known))
    if (what.required || given[name] !== undefined) checkArgument(`${owner}'s \`${name}\``, given[name], what);
}
