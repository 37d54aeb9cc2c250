import { checkArgument, TEXT } from "../options.js";
import type { Ledger } from "./ledger.js";
import type { LedgerOptions } from "./options.js";

/**
 * Opens a ledger, creating it if need be. `where` is a SQLite file, `":memory:"`, a `postgres://` URL or a server's URL.
 *
 * @example
 * const ledger = await openLedger("shop.db");
 * const order = ledger.branch("order-1042");
 * const damaged = await order.fact("The parcel arrived damaged", { source: "courier report" });
 * await order.decision("Refund in full", { dependsOn: [damaged] });
 * const { suspect } = await order.retract(damaged, "The report was for another parcel");
 */
export async function openLedger(where: string, options: LedgerOptions = {}): Promise<Ledger> {
  checkArgument("The name of a ledger", where, TEXT);
  if (/^https?:\/\//i.test(where)) return (await import("./remote/client.js")).connect(where, options);
  return (await import("./store/open.js")).openLocal(where, options);
}
