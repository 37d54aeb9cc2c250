import { type ProjectConfig, readProjectConfig } from "../../branch/project-checks.js";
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
  const config = await readProjectConfig(place.root).catch((error): ProjectConfig => {
    fault(error);
    // The damaged file may be the one that turns blocking off.
    return { guard: "remind", exact: [] };
  });
  const reminding = process.env.HELDOVER_HOOKS === "remind" && config.guard === "block";
  return {
    ...call,
    // A subagent's payload can name its own transcript, which is read as part of its parent's.
    transcript: call.agent === undefined ? call.transcript : undefined,
    host,
    place,
    store,
    config: reminding ? { ...config, guard: "remind" } : config,
    fault,
  };
}
