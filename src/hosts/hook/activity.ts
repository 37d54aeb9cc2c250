import { join } from "node:path";
import type { Project } from "../../ledger/project.js";
import { mask } from "../../transcript/mask.js";
import { hooksDirectory, readStored, writeStored } from "./session-store.js";

export interface Fault {
  readonly time: number;
  readonly host: string;
  /** Absent when the fault came before the payload was understood. */
  readonly moment?: string;
  readonly project?: string;
  readonly message: string;
}

/** What the hooks last did in a project, for `doctor` and the MCP server. */
interface Activity {
  readonly injection: { readonly time: number; readonly host: string; readonly session: string; readonly text: string };
  readonly "mcp-call": { readonly time: number; readonly session: string };
  readonly pruned: { readonly time: number };
  readonly [called: `called-${string}`]: { readonly time: number };
}

const FAULTS_KEPT = 50;
const MAX_MESSAGE = 600;
/** Long enough for the person to approve the call. */
const MCP_CALL_LASTS = 60_000;

const faultsPath = (): string => join(hooksDirectory(), "faults.json");

export const readFaults = (): Fault[] => readStored(faultsPath()) ?? [];

/** A fault that repeats keeps one place in the log, at its latest time. Logging itself never throws. */
export function logFault(source: Omit<Fault, "time" | "message">, error: unknown): void {
  try {
    const said = error instanceof Error ? error.message || error.name : String(error);
    const fault = { ...source, time: Date.now(), message: mask(said).slice(0, MAX_MESSAGE) };
    const others = readFaults().filter(
      ({ host, project, message }) => message !== fault.message || host !== fault.host || project !== fault.project,
    );
    writeStored(faultsPath(), [...others, fault].slice(-FAULTS_KEPT));
  } catch {
    // With no data directory there is nowhere to say so. `doctor` finds that out by itself.
  }
  if (process.env.HELDOVER_DEBUG) console.error(error);
}

export const activityPath = (project: string, name: keyof Activity): string =>
  join(hooksDirectory(), "projects", project, `${name}.json`);

export function noteActivity<Name extends keyof Activity>(project: string, name: Name, value: Activity[Name]): void {
  writeStored(activityPath(project, name), value);
}

export function lastActivity<Name extends keyof Activity>(project: string, name: Name): Activity[Name] | undefined {
  return readStored(activityPath(project, name));
}

/** The session that is calling Heldover's MCP server now. The protocol does not say, but the pre-tool hook saw the call. */
export function activeSession(project: Project): string | undefined {
  const call = lastActivity(project.id, "mcp-call");
  return call && Date.now() - call.time < MCP_CALL_LASTS ? call.session : undefined;
}
