import { existsSync } from "node:fs";
import type { Principal } from "../../kernel/principal.js";
import { ledgerFilePath } from "../../ledger/database/file-path.js";
import type { Ledger } from "../../ledger/ledger.js";
import { defaultLedgerPath, findProject, userLedgerPath } from "../../ledger/project.js";

export interface LedgerPlace {
  readonly cwd?: string | undefined;
  /** A file, a `postgres://` URL or a server's URL. By default HELDOVER_LEDGER, or else the project's own file. */
  readonly ledger?: string | undefined;
  readonly principal?: Principal | undefined;
}

export const isUrl = (location: string): boolean => /^[a-z][a-z\d+]+:\/\//i.test(location);

/** An absolute path or a URL. A relative path is taken from the directory that the command runs in. */
export function ledgerLocation({ cwd, ledger }: LedgerPlace = {}): string {
  const named = ledger || process.env.HELDOVER_LEDGER;
  if (!named) return defaultLedgerPath(findProject(cwd));
  return isUrl(named) || named === ":memory:" ? named : ledgerFilePath(named, cwd);
}

async function open(location: string, { cwd, principal }: LedgerPlace): Promise<Ledger> {
  const { openLedger } = await import("../../ledger/open.js");
  const { HELDOVER_PROJECT: project, HELDOVER_TOKEN: token } = process.env;
  const isServer = /^https?:/i.test(location);
  // To a server, the token says who is asking.
  const who = isServer ? { token } : { principal };
  return openLedger(location, {
    root: findProject(cwd).root,
    ...who,
    ...(project && location !== userLedgerPath() && { project }),
  });
}

/** Creates the ledger if there is none yet. */
export function openProjectLedger(place: LedgerPlace = {}): Promise<Ledger> {
  return open(ledgerLocation(place), place);
}

export async function existingProjectLedger(place: LedgerPlace = {}): Promise<Ledger | undefined> {
  const location = ledgerLocation(place);
  return isUrl(location) || existsSync(location) ? open(location, place) : undefined;
}

export function openUserLedger({ principal }: Pick<LedgerPlace, "principal"> = {}): Promise<Ledger> {
  return open(userLedgerPath(), { principal });
}

/** There is one only after the person has pinned a rule to themselves. */
export async function existingUserLedger(place?: Pick<LedgerPlace, "principal">): Promise<Ledger | undefined> {
  return existsSync(userLedgerPath()) ? openUserLedger(place) : undefined;
}
