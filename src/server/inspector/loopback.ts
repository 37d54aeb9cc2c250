import { Hono } from "hono";
import { mask } from "../../transcript/mask.js";
import { LOOPBACK_NAMES, refusal, requireHost, requireOwnOrigin, requireToken, sameToken } from "../admission.js";
import { createInspector } from "./app.js";
import type { Workspace } from "./workspace.js";

/** The inspector for one person on their own machine. Other users and web pages can reach loopback too. */
export function loopbackInspector(workspace: Workspace, token: string, onError: (message: string) => void): Hono {
  const authenticate = requireToken((given) => (sameToken(given, token) ? true : undefined));
  return new Hono()
    .onError((error, c) => {
      onError(mask(error.stack ?? error.message));
      return refusal(c, 500, "internal", mask(error.message));
    })
    .use(requireHost(LOOPBACK_NAMES), requireOwnOrigin())
    .route("/", createInspector({ authenticate, workspace: () => workspace }));
}
