import type { Context, MiddlewareHandler } from "hono";
import { HeldoverError } from "../error.js";

export const hostOf = (c: Context): string => (c.req.header("host") ?? new URL(c.req.url).host).toLowerCase();

/** Refuses what a page from another origin sends. Programs send no Origin, and pass. */
export const requireOwnOrigin: MiddlewareHandler = (c, next) => {
  const origin = c.req.header("origin")?.toLowerCase();
  if (origin === undefined || origin.replace(/^https?:\/\//, "") === hostOf(c)) return next();
  throw new HeldoverError("wrong-origin", "This server answers only its own pages.");
};
