/** Remembers what a pure function gave for recent keys. A transcript uses the same words, names and commands over and over. */
export function memo<T>(limit: number, compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (given) => {
    const found = known.get(given);
    if (found !== undefined) return found;
    if (known.size >= limit) known.clear();
    const key = detach(given);
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

/** A copy that does not keep alive the long string that it was cut from, as V8's slices do. */
export function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
