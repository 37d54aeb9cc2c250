import type { Given } from "./align.js";
import { isTurn, type Slot } from "./context.js";
import { noteText } from "./message.js";
import { messageDigest } from "./turn.js";

/** How many of its own notes memory still knows after they have left the context. */
const NOTES_KNOWN = 256;

/** Takes memory's own notes out of the lists that a caller hands back. */
export function createSieve() {
  const notes = new Set<string>();
  let last: readonly unknown[] = [];
  let messages: unknown[] = [];

  return {
    learn(slots: readonly Slot[]): void {
      for (const slot of slots) if (!isTurn(slot)) notes.add(slot.text);
      for (const note of notes) if (notes.size > NOTES_KNOWN) notes.delete(note);
    },

    /** `all` must not change afterwards. The result holds until the next call. */
    sift(all: readonly unknown[]): Given {
      // Most callers pass the same objects again, and a long history is slow to look through or to copy.
      if (!last.every((message, i) => message === all[i])) [last, messages] = [[], []];
      for (const message of all.slice(last.length)) if (!notes.has(noteText(message))) messages.push(message);
      last = all;
      const digests = new Map<number, string>();
      function digest(i: number): string {
        const known = digests.get(i) ?? messageDigest(messages[i]);
        digests.set(i, known);
        return known;
      }
      return { messages, digest };
    },
  };
}
