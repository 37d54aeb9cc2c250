import { HeldoverError } from "../../error.js";

/** Reads JSON that the ledger wrote. Neither database notices a changed byte inside a value. */
export function parseStored<T>(json: string): T {
  try {
    return JSON.parse(json);
  } catch {
    const remedy = "`heldover ledger verify` says where. Restore a backup or an export.";
    throw new HeldoverError("ledger-corrupt", `A row of the ledger is damaged. ${remedy}`);
  }
}
