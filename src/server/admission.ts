import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";

/** Every refusal has this shape. */
export const refusal = (c: Context, status: ContentfulStatusCode, code: string, message: string): Response =>
  c.json({ error: { code, message } }, status);

export const LOOPBACK_NAMES: readonly string[] = ["127.0.0.1", "localhost", "[::1]"];

const hostOf = (c: Context): string => (c.req.header("host") ?? new URL(c.req.url).host).toLowerCase();

/** A page on another site can point its own name at this machine. Its requests then carry that name. */
export function requireHost(names: readonly string[]): MiddlewareHandler {
  return async (c, next) =>
    names.includes(hostOf(c).replace(/:\d+$/, ""))
      ? next()
      : refusal(c, 403, "wrong-host", `This server answers only as ${names.join(", ")}.`);
}

/** Refuses what a page from another origin sends. Programs send no Origin, and pass. */
export function requireOwnOrigin(): MiddlewareHandler {
  return async (c, next) => {
    const origin = c.req.header("origin")?.toLowerCase();
    return origin === undefined || origin.replace(/^https?:\/\//, "") === hostOf(c)
      ? next()
      : refusal(c, 403, "wrong-origin", "This server answers only its own pages.");
  };
}

/** `admit` gives whom a bearer token stands for, or undefined. Later handlers have that as `c.var.bearer`. */
export function requireToken<Bearer>(
  admit: (token: string) => Bearer | undefined | Promise<Bearer | undefined>,
): MiddlewareHandler<{ Variables: { bearer: Bearer } }> {
  return async (c, next) => {
    const token = /^Bearer +(\S{1,512})$/i.exec(c.req.header("authorization") ?? "")?.[1];
    const bearer = token === undefined ? undefined : await admit(token);
    if (bearer === undefined) {
      c.header("WWW-Authenticate", "Bearer");
      return refusal(
        c,
        401,
        "unauthenticated",
        token ? "That token is not valid here." : "Send a token, as `Authorization: Bearer TOKEN`.",
      );
    }
    c.set("bearer", bearer);
    return next();
  };
}

/** Takes the same time wherever the two differ. */
export function sameToken(a: string, b: string): boolean {
  const hashed = (token: string): Buffer => createHash("sha256").update(token).digest();
  return timingSafeEqual(hashed(a), hashed(b));
}
