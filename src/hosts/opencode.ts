import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { typedWords } from "../transcript/formats/opencode/user-text.js";
import { chatCommands } from "./chat-commands.js";
import type { Host } from "./host.js";
import { COMMON_EVENTS, COMMON_NAMES, optionalText, readEvents } from "./payload.js";

const home = (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");

function database(): string {
  const data = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
  return resolve(data, process.env.OPENCODE_DB || "opencode.db");
}

const read = readEvents({
  ...COMMON_EVENTS,
  // The copy of the plugin that release 0.1.0 put in a project names each window, and sends no other sign of a compaction.
  Request: ({ window }) => ({ kind: "request", window: optionalText(window) }),
});

/** Versions 1 and 2 share a database and one plugin, `plugins/opencode.ts`, which makes these payloads. */
export const openCode: Host = {
  name: "opencode",
  title: "OpenCode",
  program: "opencode",
  home,
  async sessions() {
    const path = database();
    if (!existsSync(path)) return [];
    const { listOpenCodeSessions } = await import("../transcript/formats/opencode/database.js");
    return listOpenCodeSessions(path)
      .filter(({ parent }) => parent === undefined)
      .map(({ id, directory, updated }) => ({ id, path, cwd: directory, updated, shared: true }));
  },
  settings: (root) => [
    { kind: "plugin", name: "opencode", path: join(root ? join(root, ".opencode") : home(), "plugins", "heldover.js") },
    ...chatCommands(join(root ? join(root, ".opencode") : home(), "commands")),
  ],
  trust: () => undefined,
  hooks: {
    maxBytes: 50_000,
    forgets: true,
    read: (payload) => read({ transcript_path: database(), ...payload }),
    write: (reply) => reply,
    typedWords,
    names: { ...COMMON_NAMES, shell: "bash" },
  },
  interactive: (message) => ["--prompt", message],
  headless: ["run"],
};
