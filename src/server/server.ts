import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { HeldoverError } from "../error.js";
import { type AppOptions, createApp } from "./app.js";
import { createLifetime } from "./lifetime.js";

export interface ServerOptions extends Omit<AppOptions, "lifetime"> {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
}

export interface Server {
  readonly url: string;
  /** Takes no new request, and gives those under way `shutdownMs` to finish. The store and the workers stay open. */
  close(): Promise<void>;
}

/** Longer than load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 65_000;
const UPLOAD_MS = 600_000;

export async function startServer({ host, port, ...options }: ServerOptions): Promise<Server> {
  const { headersMs, shutdownMs } = options.limits;
  const lifetime = createLifetime();
  const server = createServer(
    {
      headersTimeout: headersMs,
      connectionsCheckingInterval: headersMs / 2,
      requestTimeout: UPLOAD_MS,
      keepAliveTimeout: KEEP_ALIVE_MS,
    },
    getRequestListener(createApp({ ...options, lifetime }).fetch),
  );
  await once(server.listen(port, host), "listening").catch(({ code }) => {
    const why = code === "EADDRINUSE" ? "something else listens there" : code;
    throw new HeldoverError("cannot-listen", `cannot listen on ${host}:${port} (${why}). Change --port or --host.`);
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close() {
      lifetime.close();
      // A stream that ends leaves its connection open for another request.
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => server.closeAllConnections(), shutdownMs);
      await new Promise((closed) => server.close(closed));
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
