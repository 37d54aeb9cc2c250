import { useEffect, useState } from "preact/hooks";

/** Where the viewer is. It lives in the address's fragment, so that Back and reloading work, in a report too. */
export interface Route {
  readonly view?: string;
  readonly session?: string;
  /** Counts from 1. One past the last compaction is the session's end. */
  readonly boundary?: string;
  readonly branch?: string;
}

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The address of this place with some of it changed. */
export function linkTo(change: Route): string {
  const fields = Object.entries({ ...current(), boundary: undefined, ...change });
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== undefined) as [string, string][])}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = (): void => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
