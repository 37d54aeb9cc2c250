import type { EntryContent, Proposal } from "../kernel/proposal.js";
import type { Ref } from "../transcript/event.js";
import type { Queries } from "./sql.js";

/** The events that an entry's or an effect's content, or an operation, cites. */
export function refsIn(content: object): Ref[] {
  const { refs = [], evidence = [] } = content as Partial<EntryContent>;
  return [...refs, ...evidence.flatMap((each) => (each.kind === "quote" ? each.ref : []))];
}

/** Every ref that any version of an entry, an effect or a waiting proposal cites, as it was written. */
export async function citedRefs(q: Queries, project: string): Promise<Set<Ref>> {
  const contents = await q.all<{ body: string }>(
    `SELECT body FROM heldover_contents WHERE project = $1 AND body LIKE '%"ref%'`,
    [project],
  );
  const waiting = await q.all<{ candidate: string }>(
    "SELECT candidate FROM heldover_outcomes WHERE project = $1 AND candidate IS NOT NULL",
    [project],
  );
  return new Set([
    ...contents.flatMap(({ body }) => refsIn(JSON.parse(body))),
    ...waiting.flatMap(({ candidate }) => (JSON.parse(candidate) as Proposal).operations.flatMap(refsIn)),
  ]);
}
