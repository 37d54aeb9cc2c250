// A helping model's answers about a branch. They quote its events, so they lie in the cache that an erasure drops.
import type { Ledger } from "../../ledger/ledger.js";
import type { Answer } from "../../record/help/answer.js";

export interface KeptAnswers {
  readonly answers: readonly Answer[];
  /** How many events the branch had when the model was last asked. */
  readonly place: number;
}

const KEY = "answers-1";

export async function keptAnswers(ledger: Ledger, branch: string): Promise<KeptAnswers> {
  return ((await ledger.archive.cached({ branch, key: KEY })) as KeptAnswers | null) ?? { answers: [], place: 0 };
}

export const keepAnswers = (ledger: Ledger, branch: string, generation: number, value: KeptAnswers): Promise<void> =>
  ledger.archive.cache({ branch, key: KEY, value, generation });
