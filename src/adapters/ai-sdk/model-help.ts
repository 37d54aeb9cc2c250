import { generateText, jsonSchema, type LanguageModel, Output } from "ai";
import QuickLRU from "quick-lru";
import { checkArgument, checkOptions, expected, OBJECT, TEXT, wholeNumber } from "../../options.js";
import type { Answer } from "../../record/help/answer.js";
import type { Help } from "../../record/help/ask.js";
import { ANSWER_SCHEMA } from "../../record/help/question.js";

const MODEL = expected("an AI SDK model, or its id", (value) => TEXT.accepts(value) || OBJECT.accepts(value));
/** A timer takes no longer delay. */
const LONGEST_MS = 2 ** 31 - 1;
/** For how many transcripts the answers are kept. */
const MOST_KEPT = 200;

/**
 * Lets a model point at the user's rules and decisions, at the goal, and at odd results. It reads masked text, and what
 * it points at is checked word for word. If it fails or takes longer than `timeoutMs`, the handoff is the one that it
 * would have been without it. Use the same value again, and nothing is asked twice.
 *
 * @example
 * createMemory({ ledger, conversation, help: modelHelp(model) });
 * await createHandoff("session.jsonl", { help: modelHelp(model) });
 */
export function modelHelp(model: LanguageModel, options: { readonly timeoutMs?: number } = {}): Help {
  checkArgument("modelHelp's model", model, MODEL);
  checkOptions("modelHelp", options, { timeoutMs: wholeNumber(1, LONGEST_MS) });
  return {
    timeoutMs: options.timeoutMs ?? 20_000,
    async ask({ instructions, material }, abortSignal) {
      const { output } = await generateText({
        model,
        system: instructions,
        prompt: material,
        output: Output.object({ schema: jsonSchema(ANSWER_SCHEMA) }),
        maxRetries: 0,
        abortSignal,
      });
      return output;
    },
    answers: new QuickLRU<string, readonly Answer[]>({ maxSize: MOST_KEPT }),
  };
}
