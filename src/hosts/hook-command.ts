import { homedir } from "node:os";
import { join } from "node:path";

/**
 * Settings files are shared, so they name a launcher under the home directory, and only the launcher knows where this
 * machine keeps Node and Heldover. It is the same on every system, whatever `XDG_DATA_HOME` says.
 */
const LAUNCHER = ".local/share/heldover/bin/heldover";

/** Windows has no shell that every host agrees on, so there Heldover must be on PATH. */
const onWindows = process.platform === "win32";

export const launcherPath = (): string => join(homedir(), LAUNCHER);

/** Silent where Heldover is not installed: some hosts take a failed hook as a denial, and a teammate's would fail. */
export const hookCommand = (host: string): string =>
  onWindows ? `heldover hook ${host}` : `~/${LAUNCHER} hook ${host} 2>/dev/null || true`;

export const isHookCommand = (command: unknown): boolean =>
  typeof command === "string" && /(^|\/)heldover hook [\w-]+( 2>|$)/.test(command);

export const MCP_SERVER = onWindows
  ? { command: "cmd", args: ["/c", "heldover", "mcp"] }
  : { command: "sh", args: ["-c", `exec ~/${LAUNCHER} mcp`] };

/** How many seconds a host should wait for a hook. Heldover's own limits are shorter. */
export const HOST_TIMEOUT = 30;
