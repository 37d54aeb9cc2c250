/**
 * Once there are more than `limit` items, removes those of least worth, the oldest among equals, and returns how many went.
 * A sixteenth more go than must, so that a full list is not ranked again for every new item.
 */
export function trim<T>(items: T[], limit: number, worth?: (item: T) => number): number {
  if (items.length <= limit) return 0;
  const excess = items.length - limit + (limit >> 4);
  const going = new Set((worth ? ranked(items, (item) => -worth(item)) : items).slice(0, excess));
  removeWhere(items, (item) => going.has(item));
  return excess;
}

/** A copy with the worthiest first. Equals keep their order. */
export function ranked<T>(items: readonly T[], worth: (item: T) => number): T[] {
  const scored = items.map((item) => ({ item, worth: worth(item) }));
  return scored.sort((a, b) => b.worth - a.worth).map(({ item }) => item);
}

export function removeWhere<T>(items: T[], goes: (item: T) => boolean): void {
  let kept = items.findIndex(goes);
  if (kept < 0) return;
  for (let i = kept + 1; i < items.length; i++) if (!goes(items[i] as T)) items[kept++] = items[i] as T;
  // Setting the length would cost more.
  while (items.length > kept) items.pop();
}

/** From 1 now, down to a half after `halfLife` events. */
export function freshness(at: number, now: number, halfLife: number): number {
  return Math.exp((Math.LN2 * (at - now)) / halfLife);
}

export type Mutable<T> = { -readonly [K in keyof T]: T[K] };
