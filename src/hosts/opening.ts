import { mask } from "../transcript/mask.js";
import { readTranscript } from "../transcript/read.js";
import type { FoundSession } from "./discover.js";

/** The first thing that the user said in a session, masked, or nothing when they said nothing or it cannot be read. */
export async function openingOf({ id, path, shared, host }: FoundSession): Promise<string | undefined> {
  try {
    for await (const events of readTranscript(path, { from: host.name, ...(shared && { session: id }) }))
      for (const event of events)
        if (event.kind === "plan" || (event.kind === "message" && event.author === "human")) return mask(event.text);
  } catch {
    // A list of sessions is no place for one transcript's faults: `handoff` names them.
  }
  return undefined;
}
