/**
 * Every prototype, key and primitive in a value, in the order of a walk. Taking one copies no text, and comparing a
 * string with itself is one pointer test, so it tells whether an object has changed far sooner than serializing it.
 */
export type Imprint = readonly unknown[];

/** Deeper than this is taken for a cycle. */
const DEEPEST = 32;
const END = Symbol("end");

/** Whether all that a serializer can see of this object is its enumerable properties. */
function isTransparent(value: object, prototype: unknown): boolean {
  return prototype === Object.prototype ? !("toJSON" in value) : "lc_kwargs" in value && "content" in value;
}

function take(value: unknown, marks: unknown[], depth: number): boolean {
  if (typeof value !== "object" || value === null) {
    marks.push(value);
    return true;
  }
  if (depth > DEEPEST) return false;
  const prototype = Object.getPrototypeOf(value);
  marks.push(prototype);
  if (prototype === Array.prototype) {
    for (const item of value as unknown[]) if (!take(item, marks, depth + 1)) return false;
  } else {
    if (!isTransparent(value, prototype)) return false;
    for (const key in value) {
      marks.push(key);
      if (!take((value as Record<string, unknown>)[key], marks, depth + 1)) return false;
    }
  }
  marks.push(END);
  return true;
}

/** Undefined for a primitive, and for a value that could change unseen: one that holds a Date, a Map, bytes or an unknown class. */
export function imprintOf(value: unknown): Imprint | undefined {
  const marks: unknown[] = [];
  return typeof value === "object" && value !== null && take(value, marks, 0) ? marks : undefined;
}

/** Returns the place after the value's marks, or -1 where they differ. */
function follow(value: unknown, marks: Imprint, start: number): number {
  if (typeof value !== "object" || value === null) return marks[start] === value ? start + 1 : -1;
  if (marks[start] !== Object.getPrototypeOf(value)) return -1;
  let at = start + 1;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length && at >= 0; i++) at = follow(value[i], marks, at);
  } else {
    for (const key in value) {
      if (marks[at] !== key) return -1;
      at = follow((value as Record<string, unknown>)[key], marks, at + 1);
      if (at < 0) return -1;
    }
  }
  return at >= 0 && marks[at] === END ? at + 1 : -1;
}

export const matches = (value: unknown, imprint: Imprint): boolean => follow(value, imprint, 0) === imprint.length;
