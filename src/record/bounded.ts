/** Removes the items of least worth, the oldest among equals, until `limit` are left. Returns how many went. */
export function trim<T>(items: T[], limit: number, worth: (item: T) => number = () => 0): number {
  const excess = Math.max(0, items.length - limit);
  for (let left = excess; left > 0; left--) {
    const worths = items.map(worth);
    items.splice(worths.indexOf(Math.min(...worths)), 1);
  }
  return excess;
}

export function removeWhere<T>(items: T[], goes: (item: T) => boolean): void {
  let kept = 0;
  for (const item of items) if (!goes(item)) items[kept++] = item;
  items.length = kept;
}

/** From 1 now, down to a half after `halfLife` events. */
export function freshness(at: number, now: number, halfLife: number): number {
  return 0.5 ** ((now - at) / halfLife);
}

export type Mutable<T> = { -readonly [K in keyof T]: T[K] };
