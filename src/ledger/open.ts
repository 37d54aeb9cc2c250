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
  if (/^https?:\/\//i.test(where)) return (await import("./remote/client.js")).connect(where, options);
  const { project = "default", principal = { kind: "operator", id: "operator" } } = options;
  const [{ coreOf, openStore }, { ledgerOver }] = await Promise.all([
    import("./store/store.js"),
    import("./ledger.js"),
  ]);
  const store = await openStore(where, options);
  try {
    return ledgerOver(coreOf(store, { project, principal }));
  } catch (error) {
    await store.sql.close();
    throw error;
  }
}
