// Model help for a caller whose model is its own: it takes the question away, and comes back with the reply.
import { HeldoverError } from "../../error.js";
import { openMemory } from "../../memory/open-memory.js";
import { type MemoryOptions, settingsOf } from "../../memory/settings.js";
import type { Help } from "../../record/help/ask.js";
import { ANSWER_SCHEMA, type Question } from "../../record/help/question.js";
import { digest } from "../../transcript/digest.js";

class Asked extends Error {
  constructor(readonly question: Question) {
    super("The caller has to ask its model.");
  }
}

async function helpWith(options: MemoryOptions, ask: Help["ask"]): Promise<void> {
  await (await openMemory(settingsOf({ ...options, help: { ask, timeoutMs: 1000 } }))).help();
}

/** Undefined if nothing is new since the last reply. */
export async function nextQuestion(options: MemoryOptions) {
  try {
    await helpWith(options, (question) => Promise.reject(new Asked(question)));
    return undefined;
  } catch (error) {
    if (!(error instanceof Asked)) throw error;
    return { id: digest(error.question.material), ...error.question, schema: ANSWER_SCHEMA };
  }
}

/** A reply names messages by their place in its question, so it is of no use for another. */
export const takeReply = (options: MemoryOptions, id: string, reply: unknown): Promise<void> =>
  helpWith(options, async ({ material }) => {
    if (digest(material) === id) return reply;
    throw new HeldoverError("stale-question", "The conversation has gone on since that question. Ask for a new one.");
  });
