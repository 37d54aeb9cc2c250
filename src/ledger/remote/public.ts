export { HeldoverError } from "../../error.js";
export type { Ledger } from "../ledger.js";
export { ProposalError } from "../proposal-error.js";
export { type ClientOptions, connect } from "./client.js";
