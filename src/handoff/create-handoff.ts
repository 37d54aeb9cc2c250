import { HeldoverError } from "../error.js";
import type { LinearTask } from "../record/evidence/evidence.js";
import { createFold } from "../record/fold.js";
import { askHelp, collectSources, type Help, withHelped } from "../record/help.js";
import type { WorkRecord } from "../record/record.js";
import { type ReadOptions, readTranscript, type TranscriptSource } from "../transcript/read.js";
import { DOCUMENTS } from "./documents.js";
import { type CountTokens, loadTokenCounter } from "./tokens.js";
import { type Handoff, type WriteOptions, writeHandoff } from "./write.js";

export interface FoldOptions extends Omit<ReadOptions, "cursor"> {
  /** Which fields of a tool's results predict which. The handoff then carries that task's sufficient statistics. */
  readonly tasks?: readonly LinearTask[];
  /** A model that may point at rules and observations: see `modelHelp` in `heldover/ai-sdk`. */
  readonly help?: Help;
}

export interface HandoffOptions extends FoldOptions, Omit<WriteOptions, "countTokens" | "recall"> {
  /** Counts tokens as your model does. Default: o200k_base. */
  readonly countTokens?: CountTokens;
}

export async function foldTranscript(source: TranscriptSource, options: FoldOptions = {}): Promise<WorkRecord> {
  const fold = createFold({ tasks: options.tasks });
  const { help, onWarning } = options;
  const readable = help && collectSources();
  for await (const events of readTranscript(source, options)) {
    for (const event of events) {
      fold.add(event);
      readable?.add(event);
    }
  }
  if (!help || !readable) return fold.record();
  const warn = (error: unknown) => onWarning?.(`went on without model help: ${error}`);
  return withHelped(fold.record(), await askHelp(help, readable.sources(), warn));
}

function checkOptions({ budget, maxBytes, as }: HandoffOptions): void {
  for (const [name, value] of Object.entries({ budget, maxBytes })) {
    if (value !== undefined && !(typeof value === "number" && value > 0)) {
      throw new HeldoverError("bad-option", `${name} must be a number above 0, not ${String(value)}.`);
    }
  }
  if (as !== undefined && !Object.hasOwn(DOCUMENTS, as)) {
    throw new HeldoverError("bad-option", `as must be one of ${Object.keys(DOCUMENTS).join(", ")}, not ${as}.`);
  }
}

/**
 * Reads a transcript and writes the handoff that the next agent starts from. Without `help`, the same input gives
 * the same bytes.
 *
 * @param source A file's path, its bytes, a stream of them, or an array of messages.
 * @example
 * const { text, missingRules } = await createHandoff(messages, { budget: 1500 });
 * const fresh = [systemPrompt, { role: "user", content: text }];
 */
export async function createHandoff(
  source: TranscriptSource,
  options: HandoffOptions = {},
): Promise<Handoff & { readonly record: WorkRecord }> {
  checkOptions(options);
  const record = await foldTranscript(source, options);
  const countTokens = options.countTokens ?? (await loadTokenCounter());
  return { ...writeHandoff(record, { ...options, countTokens }), record };
}
