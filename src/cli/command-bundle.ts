// The entry of the bundle that holds all that the command does. A module in it runs only once something imports it.
export const loadProgram = () => import("./program.js");
export const loadWithLedger = () => import("../hosts/hook/with-ledger.js");
