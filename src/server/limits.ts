import { HeldoverError } from "../error.js";

const MB = 1 << 20;

/** What one server takes. docs/server.md states each of them. */
export const LIMITS = {
  bodyBytes: 32 * MB,
  /** An import is written to a temporary file, not held in memory. */
  importBytes: 1024 * MB,
  /** All the bodies that are in memory at once, as a multiple of the largest. */
  heldBodies: 8,
  depth: 256,
  /** For each token, with a burst of as many. */
  requestsPerSecond: 2000,
  /** A larger body is parsed and answered in a worker. */
  lightBytes: MB / 4,
  /** A larger job never takes the last free worker. */
  smallJobBytes: MB,
  queuedJobs: 256,
  workerHeapMb: 2048,
  streams: 1000,
  /** An export holds a database connection for as long as its reader takes. */
  transfers: 2,
  headersMs: 10_000,
  /** A connection on which nothing moves while a body is sent or read. */
  idleMs: 30_000,
  lightMs: 30_000,
  heavyMs: 120_000,
  shutdownMs: 10_000,
};

export type Limits = Readonly<typeof LIMITS>;

/** A token bucket for each key. Only valid tokens are keys, so there are no more buckets than tokens. */
export function createRateLimit(perSecond: number, now: () => number = () => performance.now()) {
  const buckets = new Map<string, { left: number; at: number }>();
  return (key: string): boolean => {
    const at = now();
    const bucket = buckets.get(key) ?? { left: perSecond, at };
    const left = Math.min(perSecond, bucket.left + ((at - bucket.at) * perSecond) / 1000);
    buckets.set(key, { left: left >= 1 ? left - 1 : left, at });
    return left >= 1;
  };
}

/** Runs at most so many at once, and refuses the rest. */
export function createSlots(most: number, what: string) {
  const slots = {
    taken: 0,
    async hold<T>(work: () => Promise<T>): Promise<T> {
      if (slots.taken >= most) throw new HeldoverError("server-busy", `This server has ${most} ${what} open already.`);
      slots.taken++;
      return work().finally(() => slots.taken--);
    },
  };
  return slots;
}

export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = () => reject(new HeldoverError("timeout", `That took over ${ms / 1000} s. It may still take effect.`));
    const timer = setTimeout(late, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
