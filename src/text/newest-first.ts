/** Sorts by an ISO 8601 time in UTC. `localeCompare` would do, but its first call takes 9 ms, which a hook cannot spare. */
export const newestFirst = (a: { readonly time: string }, b: { readonly time: string }): number =>
  Number(a.time < b.time) - Number(a.time > b.time);
