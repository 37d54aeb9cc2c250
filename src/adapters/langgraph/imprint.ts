/**
 * Each object in a value, followed by its keys and values, or by an array's length and items. Taking one copies no
 * text, and comparing a string with itself is one pointer test, so it tells whether an object has changed far sooner
 * than serializing it. Several imprints, one after another, are an imprint too.
 */
export type Imprint = readonly unknown[];

const END = Symbol("end");

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Whether all that a serializer can see of this object is its enumerable properties. */
function isTransparent(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Array.prototype) return true;
  return prototype === Object.prototype ? !("toJSON" in value) : "lc_kwargs" in value && "content" in value;
}

/** Undefined for a primitive, and for a value that could change unseen: one that holds a Date, a Map, bytes or an unknown class. */
export function imprintOf(value: unknown): Imprint | undefined {
  if (!isObject(value)) return undefined;
  const marks: unknown[] = [];
  const objects = new Set([value]);
  function mark(held: unknown): void {
    marks.push(held);
    if (isObject(held)) objects.add(held);
  }
  for (const object of objects) {
    if (!isTransparent(object)) return undefined;
    marks.push(object);
    if (Array.isArray(object)) {
      marks.push(object.length);
      for (const item of object) mark(item);
    } else {
      for (const key in object) {
        marks.push(key);
        mark(object[key]);
      }
      marks.push(END);
    }
  }
  return marks;
}

/** It runs for every message of a thread at every step, so it calls nothing and allocates nothing. */
export function isUnchanged(marks: Imprint): boolean {
  for (let at = 0; at < marks.length; ) {
    const object = marks[at++] as Record<string, unknown>;
    if (Array.isArray(object)) {
      if (object.length !== marks[at++]) return false;
      for (let i = 0; i < object.length; i++) if (object[i] !== marks[at++]) return false;
    } else {
      for (const key in object) if (key !== marks[at++] || object[key] !== marks[at++]) return false;
      if (marks[at++] !== END) return false;
    }
  }
  return true;
}
