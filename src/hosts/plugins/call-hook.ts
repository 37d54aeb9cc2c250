import { execFile } from "node:child_process";
import { HOST_TIMEOUT, launcherPath } from "../hook-command.js";
import type { Payload, Reply } from "../host.js";

/**
 * Asks `heldover hook`, as a host with command hooks would. A plugin that throws blocks the call that it was asked
 * about, so every failure, a missing Heldover included, is an empty reply.
 */
export async function callHook(host: string, payload: Payload): Promise<Reply> {
  const windows = process.platform === "win32";
  try {
    const output = await new Promise<string>((resolve) => {
      const options = { timeout: HOST_TIMEOUT * 1000, shell: windows, windowsHide: true };
      const child = execFile(windows ? "heldover" : launcherPath(), ["hook", host], options, (_, stdout) =>
        resolve(stdout),
      );
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
    });
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}
