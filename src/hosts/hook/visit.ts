import { type ProjectConfig, readProjectConfig } from "../../branch/project-config.js";
import type { GuardMode } from "../../guard/check.js";
import { findProject } from "../../ledger/project.js";
import type { HookCall, Host } from "../host.js";
import { logFault } from "./activity.js";
import { type Parts, type SessionStore, sessionStore } from "./session-store.js";

/** One call of the hook, with all that answering it needs but the ledger. */
export interface Visit extends HookCall {
  readonly host: Host;
  readonly place: Parts["place"];
  readonly store: SessionStore;
  readonly config: ProjectConfig;
  /** Logs a fault that the hook can go on from. */
  fault(error: unknown): undefined;
}

/** With no settings it only reminds, since the damaged file may be the one that turns blocking off. */
export function guardMode(config: ProjectConfig | undefined): GuardMode {
  const mode = config?.guard ?? "remind";
  return mode === "block" && process.env.HELDOVER_HOOKS === "remind" ? "remind" : mode;
}

export async function beginVisit(host: Host, call: HookCall): Promise<Visit> {
  const store = sessionStore(call.session, call.agent);
  let place = store.get("place");
  if (!place) {
    const { id, root } = findProject(call.cwd);
    place = { project: id, root };
    store.set("place", place);
  }
  const source = { host: host.name, moment: call.moment.kind, project: place.project };
  const fault = (error: unknown): undefined => void logFault(source, error);
  const config = await readProjectConfig(place.root).catch(fault);
  return {
    ...call,
    // A subagent's payload can name its own transcript, which is read as part of its parent's.
    transcript: call.agent === undefined ? call.transcript : undefined,
    host,
    place,
    store,
    config: { exact: [], ...config, guard: guardMode(config) },
    fault,
  };
}
