import { HeldoverError } from "../error.js";

/** Whether the server is stopping, for requests that would otherwise wait. */
export function createLifetime() {
  const waiters = new Set<(nothing: undefined) => void>();
  const lifetime = {
    closing: false,
    close(): void {
      lifetime.closing = true;
      for (const wake of waiters) wake(undefined);
    },
    refuseIfClosing(): void {
      if (lifetime.closing) throw new HeldoverError("shutting-down", "This server is stopping. Try again.");
    },
    /**
     * Resolves as `waiting` does, or to undefined once the server stops. `Promise.race` against one long-lived promise
     * would leak every request's result.
     */
    unlessClosing: <T>(waiting: Promise<T>): Promise<T | undefined> =>
      new Promise((resolve, reject) => {
        if (lifetime.closing) resolve(undefined);
        waiters.add(resolve);
        waiting.then(resolve, reject).finally(() => waiters.delete(resolve));
      }),
  };
  return lifetime;
}

export type Lifetime = ReturnType<typeof createLifetime>;
