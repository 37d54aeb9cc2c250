// An agent that a graph runs inside one of its nodes shares the graph's thread, and may run many times at once.
import type { Memory } from "../../memory/memory.js";
import { roleOf } from "../../memory/messages/shapes.js";
import { fields, str } from "../../transcript/json.js";
import { threadCache } from "./thread-cache.js";

export interface Configured {
  readonly configurable?: Readonly<Record<string, unknown>>;
}

/** A namespace is `NODE:TASK` for each graph on the way down, and ends with the agent's own node. Empty at the top. */
export const parentTaskOf = ({ configurable }: Configured): string =>
  str(configurable?.checkpoint_ns).split("|").slice(0, -1).join("|");

export function openWorkers() {
  const workers = threadCache<Memory>();
  const keyOf = ({ conversation }: Memory, run: Configured): string =>
    JSON.stringify([conversation, parentTaskOf(run)]);

  return {
    /** For a tool: the memory that made the request which called it. */
    known: (memory: Memory, run: Configured): Memory => workers.get(keyOf(memory, run)) ?? memory,

    async forRequest(memory: Memory, run: Configured, messages: readonly unknown[]): Promise<Memory> {
      const id = parentTaskOf(run);
      if (!id) return memory;
      // Tasks that run side by side, at any depth, all start from one checkpoint of the outermost graph.
      const round = str(fields(run.configurable?.checkpoint_map)[""]) || id;
      const hasHistory = messages.some((message) => roleOf(message) === "agent");
      const key = keyOf(memory, run);
      const own =
        workers.get(key) ?? (await memory.forTask({ id, node: id.replace(/:[^|]*/g, ""), round, hasHistory }));
      if (own !== memory) workers.set(key, own);
      return own;
    },
  };
}
