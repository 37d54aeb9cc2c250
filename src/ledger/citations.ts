import type { EntryContent, Proposal } from "../kernel/proposal.js";
import type { Ref } from "../transcript/event.js";
import { parseStored } from "./parse-stored.js";
import type { Queries } from "./sql.js";

/** The events that an entry's or an effect's content, or an operation, cites. */
export function refsIn(content: object): Ref[] {
  const { refs = [], evidence = [] } = content as Partial<EntryContent>;
  return [...refs, ...evidence.flatMap((each) => (each.kind === "quote" ? each.ref : []))];
}

/** Every ref that any version of an entry, an effect or a waiting proposal cites, as it was written, and where. */
export async function citations(q: Queries, project: string): Promise<{ branch: string; ref: Ref }[]> {
  const contents = await q.all<{ branch: string; body: string }>(
    `SELECT branch, body FROM heldover_contents WHERE project = $1 AND body LIKE '%"ref%'`,
    [project],
  );
  const waiting = await q.all<{ branch: string; candidate: string }>(
    "SELECT branch, candidate FROM heldover_outcomes WHERE project = $1 AND candidate IS NOT NULL",
    [project],
  );
  const cited = (branch: string, content: object) => refsIn(content).map((ref) => ({ branch, ref }));
  return [
    ...contents.flatMap(({ branch, body }) => cited(branch, parseStored(body))),
    ...waiting.flatMap(({ branch, candidate }) =>
      parseStored<Proposal>(candidate).operations.flatMap((op) => cited(branch, op)),
    ),
  ];
}
