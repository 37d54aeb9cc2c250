// The guard's questions that a host put to the person in its own prompt. Its transcript has the call, but no sign that
// it was asked about. They are kept as checkpoints, which go when their branch is erased, and hold nobody's words.
import type { Time } from "../../kernel/state.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Ref } from "../../transcript/event.js";

export interface Question {
  /** The call. */
  readonly ref: Ref;
  /** The `digest` of the rule's text, which outlasts the rule's id. */
  readonly rule: string;
  readonly time: Time;
  /** Absent when the way that the call ended does not show it. */
  readonly answer?: "allowed" | "refused" | undefined;
}

const OWNER = "guard";

/** Keeping a question again changes nothing. */
export async function keepQuestion(ledger: Ledger, branch: string, question: Question): Promise<void> {
  const key = { owner: OWNER, thread: branch, space: "", id: `${question.time} ${question.ref}` };
  await ledger.checkpoints.put({ ...key, body: JSON.stringify(question), pieces: {} });
}

/** The newest first: of one branch, or of all. */
export async function keptQuestions(ledger: Ledger, branch: string | undefined, limit: number): Promise<Question[]> {
  const kept = await ledger.checkpoints.list({ owner: OWNER, thread: branch, limit });
  return kept.map(({ body }) => JSON.parse(body));
}
