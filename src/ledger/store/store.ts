import { resolve } from "node:path";
import { HeldoverError } from "../../error.js";
import { holderOf } from "../../kernel/authority.js";
import { type Principal, principalName } from "../../kernel/principal.js";
import type { Proposal, Receipt } from "../../kernel/proposal.js";
import { openArchive } from "../archive/open.js";
import { archivePart } from "../archive/part.js";
import type { LedgerCalls } from "../calls.js";
import { checkpointsPart, openCheckpoints } from "../checkpoints/sql-checkpoints.js";
import { ledgerFilePath } from "../file-path.js";
import type { LedgerCore } from "../ledger.js";
import type { StoreOptions } from "../options.js";
import type { Part } from "../part.js";
import { checked, IDENTITY, REQUESTS } from "../requests.js";
import type { Sql } from "../sql.js";
import { type Context, createContext, type Store } from "./context.js";
import { exportProject } from "./export.js";
import { forget } from "./forget.js";
import { importProject } from "./import.js";
import { history, impact, why } from "./lineage.js";
import { claim, complete } from "./outbox.js";
import { pruneOutcomes } from "./outcome.js";
import { prepare } from "./prepare.js";
import { branches, effects, entries, grants, log, outcomes } from "./queries.js";
import { fileHashes, refresh, refreshAfterRevocation } from "./refresh.js";
import { readKey } from "./signing.js";
import { submitAlone } from "./submit.js";
import { kernelPart } from "./tables.js";
import { tokensPart } from "./token-table.js";
import { verify } from "./verify.js";

export const PARTS: readonly Part[] = [kernelPart, archivePart, checkpointsPart, tokensPart];

async function propose(context: Context, proposal: Proposal): Promise<Receipt> {
  const { principal } = context;
  // Proposal ids are a principal's own, so one who may not act as it must not use them up.
  if (holderOf(principal) !== principalName(principal)) await context.require("speak", proposal.branch);
  const receipt = (await submitAlone(context, await prepare(context, proposal))) as Receipt;
  if (receipt.disposition !== "commit") return receipt;
  // If the process dies before these, the next claim or refresh finds the same things.
  if (proposal.operations.some(({ op }) => op === "revoke")) await refreshAfterRevocation(context);
  if (proposal.operations.some((op) => op.op === "writer" && op.step === "fence"))
    await refresh(context, proposal.branch);
  return receipt;
}

const CALLS: {
  [Name in keyof LedgerCalls]: (
    context: Context,
    ...args: Parameters<LedgerCalls[Name]>
  ) => ReturnType<LedgerCalls[Name]>;
} = {
  propose,
  outcomes,
  branches,
  entries,
  effects,
  grants,
  log,
  history,
  why,
  impact,
  async refresh(context, { branch, files }) {
    await context.require("read", branch);
    if (files && context.root === null) await context.require("write", branch);
    return refresh(context, branch, fileHashes(context, files));
  },
  claim,
  complete,
  verify,
  forget,
  pruneOutcomes,
};

/** One project of a store, seen by one principal. Making one reads nothing. */
export function coreOf(store: Store, identity: { project: string; principal: Principal }): LedgerCore {
  const { project, principal } = checked("project and principal", IDENTITY, identity);
  const context = createContext(store, project, principal);
  const calls = Object.entries(CALLS).map(([name, call]) => {
    const what = name === "propose" ? "proposal" : `request for ${name}`;
    const schema = REQUESTS[name as keyof LedgerCalls];
    return [name, async (request = {}) => call(context, checked(what, schema, request) as never)];
  });
  return {
    ...(Object.fromEntries(calls) as LedgerCalls),
    project,
    principal,
    archive: openArchive(context),
    checkpoints: openCheckpoints(context),
    export: () => exportProject(context),
    import: (lines) => importProject(context, lines),
    as: (other) =>
      coreOf(store, { project, principal: { ...other, limitedTo: principal.limitedTo ?? other.limitedTo } }),
    close: () => store.sql.close(),
  };
}

async function openSql(where: string, parts: readonly Part[]): Promise<Sql> {
  if (/^postgres(ql)?:\/\//i.test(where)) return (await import("../postgres/postgres.js")).openPostgres(where, parts);
  const scheme = /^[a-z][a-z\d+.-]+(?=:\/\/)/i.exec(where)?.[0];
  if (scheme !== undefined || where.trim() === "") {
    const what = scheme ? `A ${scheme}:// URL` : "An empty name";
    throw new HeldoverError(
      "unknown-ledger",
      `${what} names no ledger. Give a file, ":memory:", a postgres:// URL or a server's URL.`,
    );
  }
  const path = where === ":memory:" ? where : ledgerFilePath(where);
  return (await import("../sqlite/sqlite.js")).openSqlite(path, parts);
}

/** Opens a database, creating or migrating it. A server opens one, and makes a handle with `coreOf` for each request. */
export async function openStore(where: string, options: StoreOptions = {}, parts = PARTS): Promise<Store> {
  const { policy, schemas, verifiers, clock = Date.now } = options;
  const signingKey = options.signingKey === undefined ? undefined : readKey(options.signingKey, "private");
  const root = options.root === null ? null : resolve(options.root ?? ".");
  return { sql: await openSql(where, parts), parts, policy, schemas, verifiers, signingKey, root, clock };
}
