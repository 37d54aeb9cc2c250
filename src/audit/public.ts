export { type Audit, type AuditOptions, audit, type SummariserInput } from "./audit.js";
export type { SummaryAudit } from "./auditor.js";
export type { Finding } from "./findings.js";
