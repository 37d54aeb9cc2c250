import type * as z from "zod/mini";
import type { Ledger } from "../ledger/ledger.js";
import type { Route } from "../ledger/remote/routes.js";
import { fitted } from "../ledger/validation/check-request.js";

export interface Operation extends Route {
  readonly request: z.ZodMiniType;
  /** The body may be a transcript as it is, with the other fields in the query string. */
  readonly uploads?: true;
  /** Checks the request, and answers it. */
  run(ledger: Ledger, request: unknown, upload?: Uint8Array): Promise<unknown>;
}

export const operation = <Request>(
  route: Omit<Operation, "request" | "run">,
  request: z.ZodMiniType<Request>,
  run: (ledger: Ledger, request: Request, upload?: Uint8Array) => Promise<unknown>,
): Operation => ({
  ...route,
  request,
  run: (ledger, given, upload) => run(ledger, fitted("request", request, given), upload),
});
