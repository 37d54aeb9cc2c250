import QuickLRU from "quick-lru";
import { HeldoverError } from "../../error.js";
import { isTurn, type Slot } from "../context.js";
import { faultOf, noteText } from "../messages/shapes.js";
import { messageDigest } from "../turn.js";

/** The caller's messages, without its system prompt and memory's own notes. */
export interface Given {
  readonly messages: readonly unknown[];
  /** Worked out on demand: most steps look at only the last few. */
  digest(index: number): string;
}

/** How many of its own notes memory still knows after they have left the context. */
const NOTES_KNOWN = 256;

function checkMessage(message: unknown, index: number): void {
  const fault = faultOf(message);
  if (fault === undefined) return;
  throw new HeldoverError(
    "bad-messages",
    `Message ${index + 1}, system prompts aside, ${fault}. Memory takes the messages of OpenAI, Anthropic, Gemini, the AI SDK, LangChain and OpenAI Agents, such as { role: "user", content: "Hello" }.`,
  );
}

/** `Object.is` knows an object by its address, where `===` first reads it from memory. */
function startsWith(all: readonly unknown[], start: readonly unknown[]): boolean {
  for (let i = 0; i < start.length; i++) if (!Object.is(all[i], start[i])) return false;
  return true;
}

/** Checks the lists that a caller hands in, and takes memory's own notes out of them. */
export function createGivenReader() {
  const notes = new QuickLRU<string, true>({ maxSize: NOTES_KNOWN });
  let last: readonly unknown[] = [];
  let messages: unknown[] = [];

  return {
    learnNotes(slots: readonly Slot[]): void {
      for (const slot of slots) if (!isTurn(slot)) notes.set(slot.text, true);
    },

    /** For when it has learned of notes that the last list may hold. */
    reset(): void {
      [last, messages] = [[], []];
    },

    /** `all` must not change afterwards. The result holds until the next call. */
    read(all: readonly unknown[]): Given {
      // Most callers pass the same objects again, and a long history is slow to look through or to copy.
      if (!startsWith(all, last)) this.reset();
      const added = all.slice(last.length);
      for (const [i, message] of added.entries()) checkMessage(message, last.length + i);
      for (const message of added) if (!notes.has(noteText(message))) messages.push(message);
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
