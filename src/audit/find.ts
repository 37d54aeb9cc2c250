import type { Event, Ref } from "../transcript/event.js";
import { eventText } from "../transcript/event-text.js";
import { mask } from "../transcript/mask.js";
import { inContext, placeOf } from "./context-meter.js";
import { matchText, searchable } from "./match.js";

/** One moment in the life of a text in the context. */
export interface Sighting {
  /** `carried`: it crossed a boundary word for word. */
  readonly what: "entered" | "carried" | "left";
  readonly at: number;
  readonly ref?: Ref;
  /** What brought it, carried it or took it away. */
  readonly by: string;
  /** With `left`: a passage of the summary that may say it in other words. */
  readonly reworded?: string;
}

/** Whether a text holds `wanted`, whatever their case and spacing. */
export function holding(wanted: string): (text: string) => boolean {
  const words = wanted.trim().split(/\s+/);
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("\\s+"), "iu");
  return (text) => pattern.test(text);
}

const BRINGERS = {
  human: "the user's message",
  operator: "the system prompt",
  agent: "the agent",
  tool: "a tool's result",
  host: "the host",
};

/** Follows `wanted` through a transcript. While it is in the context, further copies are not news. */
export function createFinder(wanted: string) {
  const holds = holding(wanted);
  const sightings: Sighting[] = [];
  /** Where the copies now in the context stand. The system prompt's outlasts every boundary. */
  let copies: number[] = [];
  let resent = false;

  return {
    add(event: Event): void {
      const { ref } = event;
      const at = placeOf(ref);
      const present = copies.length > 0;
      if (event.kind === "compaction") {
        const tail = event.keptFrom === undefined ? Number.POSITIVE_INFINITY : placeOf(event.keptFrom);
        copies = copies.filter((place) => place >= tail);
        const inSummary = holds(event.summary ?? "");
        const by = inSummary
          ? "the summary"
          : resent
            ? BRINGERS.operator
            : copies.length > 0 || event.kept?.some(holds)
              ? "what the host kept beside the summary"
              : undefined;
        if (by) {
          if (copies.length === 0) copies = [at];
          sightings.push({ what: present ? "carried" : "entered", at, ref, by });
        } else if (present) {
          const match = event.summary ? matchText(wanted, searchable(mask(event.summary))) : undefined;
          const by = event.summary
            ? "a compaction"
            : `a compaction whose summary is ${event.encrypted ? "encrypted" : "not stored"}, and may hold it`;
          sightings.push({
            what: "left",
            at,
            ref,
            by,
            reworded: match?.verdict === "lost" ? undefined : match?.passage?.text,
          });
        }
      } else if (event.kind === "rewind") {
        copies = copies.filter((place) => place < placeOf(event.to));
        if (present && copies.length === 0) sightings.push({ what: "left", at, ref, by: "a rewind" });
      } else if (inContext(event) && holds(eventText(event))) {
        copies.push(at);
        resent ||= event.author === "operator";
        if (!present)
          sightings.push({
            what: "entered",
            at,
            ref,
            by: event.kind === "call" ? `a call of ${mask(event.tool)}` : BRINGERS[event.author],
          });
      }
    },
    sightings: (): readonly Sighting[] => sightings,
  };
}
