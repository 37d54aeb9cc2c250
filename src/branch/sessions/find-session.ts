import { HeldoverError } from "../../error.js";
import type { Session } from "../../ledger/archive/archive.js";
import type { Ledger } from "../../ledger/ledger.js";

/** The session with this whole id. */
export async function sessionWithId(ledger: Ledger, session: string): Promise<Session | undefined> {
  return (await ledger.archive.sessions({ name: session })).find(({ id }) => id === session);
}

/** The session with this whole or short name. */
export async function boundSession(ledger: Ledger, name: string): Promise<Session | undefined> {
  const sessions = await ledger.archive.sessions({ name });
  const exact = sessions.find(({ id }) => id === name);
  if (exact || sessions.length <= 1) return exact ?? sessions[0];
  const ids = sessions.map(({ id }) => id).join(" and ");
  throw new HeldoverError("ambiguous-session", `${name} is short for ${ids}. Give the whole id.`);
}

export async function branchOfSession(ledger: Ledger, name: string): Promise<string | undefined> {
  return (await boundSession(ledger, name))?.branch;
}
