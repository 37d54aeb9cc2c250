import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Setting } from "../host.js";
import type { Editor } from "./editor.js";

const BANNER = "// Written by `heldover init`, which replaces it. `heldover init --remove` takes it away.";

/** A copy of the built plugin. It holds no path of this machine, so it can be committed. */
export function pluginEditor({ name }: Setting & { kind: "plugin" }, cli: string): Editor {
  const isOwn = (text: string): boolean => text.includes(BANNER);
  return {
    add(text) {
      if (text !== "" && !isOwn(text)) throw new Error("it was not written by Heldover: move it away");
      const plugin = `${BANNER}\n${readFileSync(join(dirname(cli), "plugins", `${name}.js`), "latin1")}`;
      // Git may have checked it out with other line endings.
      return text.replaceAll("\r\n", "\n") === plugin ? text : plugin;
    },
    remove: (text) => (isOwn(text) ? "" : text),
  };
}
