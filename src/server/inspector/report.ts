import { branchOfSession } from "../../branch/sessions.js";
import { headOf } from "../../text/cut.js";
import type { Ref } from "../../transcript/event.js";
import { sessionsView } from "./app.js";
import { ledgerView } from "./ledger-view.js";
import { openSession } from "./opened-session.js";
import { inspectorPage } from "./page.js";
import { BUDGETS, CITATION, ROUTES } from "./views.js";
import type { InspectedSession, Workspace } from "./workspace.js";

const LONGEST_SOURCE = 4000;

/**
 * One session as a read-only HTML file. A report gets passed around, so it holds only the events that it cites,
 * and of the ledger only the session's own branch.
 */
export async function reportOf(workspace: Workspace, session: InspectedSession): Promise<string> {
  const { id } = session;
  const opened = await openSession(session);
  const { view } = opened;
  const ledger = await workspace.ledger();
  const branch = ledger && (await branchOfSession(ledger, view.session));
  const committed = branch && (await ledger.branches({ ids: [branch] })).length > 0;
  const whole = await ledgerView(committed ? ledger : undefined, undefined, { branch });
  const own = { ...whole, branches: whole.branches.filter((other) => other.id === branch) };
  const answers: Record<string, unknown> = {
    [ROUTES.sessions()]: await sessionsView({ ...workspace, sessions: async () => [session] }),
    [ROUTES.session(id)]: view,
    [ROUTES.ledger(undefined, id)]: own,
  };

  const refs: (Ref | undefined)[] = [
    ...view.audits.flatMap(({ ref, findings }) => [
      ref,
      ...findings.flatMap((finding) => [finding.ref, finding.saidAgain]),
    ]),
    ...[...view.trace.diagnoses.flatMap(({ details }) => details), ...own.rules, ...own.graph.things].map(
      ({ ref }) => ref,
    ),
    ...[...own.history.flatMap(({ things }) => things), ...own.review.map(({ thing }) => thing)].map(({ ref }) => ref),
  ];
  for (let boundary = 0; boundary <= view.audits.length; boundary++)
    for (const budget of BUDGETS) {
      const handoff = await opened.handoff(boundary, budget);
      answers[ROUTES.handoff(id, boundary, budget)] = handoff;
      refs.push(
        ...handoff.findings.map(({ ref }) => ref),
        ...Array.from(handoff.text.matchAll(CITATION), ([, n]) => `${view.session}:${n}`),
      );
    }
  for (const ref of new Set(refs)) {
    const source = ref && opened.source(ref);
    if (!source) continue;
    const text = headOf(source.text, LONGEST_SOURCE);
    answers[ROUTES.source(ref, id)] = {
      ...source,
      text,
      cut: source.cut + source.text.length - text.length,
      previous: undefined,
      next: undefined,
    };
  }
  return (await inspectorPage(answers)).html;
}
