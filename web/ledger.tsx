import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { Action, LedgerView, Thing } from "../src/server/inspector/views.js";
import { plural } from "../src/text/markdown.js";
import { isReport, send } from "./api.js";
import { Graph } from "./graph.js";
import { Cite, Empty, Status, Time } from "./parts.js";
import { linkTo } from "./route.js";

interface Props {
  readonly ledger: LedgerView;
  readonly onAct: (action: Action) => Promise<void>;
}

/** What each action does, and whether it asks twice because there is no way back. */
const ACTIONS: Record<
  Action["action"],
  { readonly title: string; readonly does: string; readonly done: string; readonly final?: true }
> = {
  pin: { title: "Pin", does: "Keep it for every session of this project", done: "Pinned to the project." },
  revoke: { title: "Revoke", does: "End it, wherever it is pinned", done: "Revoked.", final: true },
  approve: { title: "Approve", does: "Commit it on your authority", done: "Approved." },
  dismiss: { title: "Dismiss", does: "Let it go uncommitted", done: "Dismissed.", final: true },
  reaffirm: { title: "Reaffirm", does: "It still holds, or may run", done: "Reaffirmed." },
  cancel: { title: "Cancel", does: "It no longer holds, or will never run", done: "Cancelled.", final: true },
  accept: { title: "Accept", does: "What was done stands", done: "Accepted." },
  compensate: {
    title: "Compensate",
    does: "Schedule the effect that undoes it",
    done: "Its compensation is scheduled.",
    final: true,
  },
};

function ActionButton({ action, onAct }: { action: Action; onAct: Props["onAct"] }) {
  const [state, setState] = useState<"ready" | "asking" | "sent">("ready");
  const { title, does, final } = ACTIONS[action.action];
  const click = (): void => {
    if (state === "sent") return;
    const asks = final && state === "ready";
    setState(asks ? "asking" : "sent");
    if (!asks) onAct(action).finally(() => setState("ready"));
  };
  return isReport ? null : (
    <button
      type="button"
      class={`action ${state}`}
      title={does}
      onClick={click}
      onBlur={() => state === "asking" && setState("ready")}
    >
      {state === "asking" ? `${title} for good?` : title}
    </button>
  );
}

function Rules({ ledger: { rules, branch = "" }, onAct }: Props) {
  if (rules.length === 0)
    return (
      <Empty title="No rule is in force">
        Rules come from what you tell your agent, or from <code>heldover rules add</code>.
      </Empty>
    );
  return (
    <table class="rows">
      <thead>
        <tr>
          <th class="wide">Rule</th>
          <th>Holds for</th>
          <th aria-label="Actions" />
        </tr>
      </thead>
      <tbody>
        {rules.map(({ id, text, scope, ref, source, temporary }) => (
          <tr key={id}>
            <td class="wide">
              {text} <Cite to={ref} /> <span class="quiet">{source}</span>
            </td>
            <td class="quiet">{`${{ branch: "this branch", project: "the project", user: "all your projects" }[scope]}${temporary ? ", for now" : ""}`}</td>
            <td class="actions">
              {scope === "branch" && <ActionButton action={{ action: "pin", branch, id }} onAct={onAct} />}
              <ActionButton action={{ action: "revoke", branch, id }} onAct={onAct} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Changed({ thing: { kind, text, status, ref } }: { thing: Thing }) {
  return (
    <>
      <span class="kind">{kind}</span>
      <span class="text">
        {text} <Cite to={ref} />
      </span>
      <Status is={status} />
    </>
  );
}

function History({ ledger: { history } }: Props) {
  const older = (history.at(-1)?.seq ?? 1) - 1;
  return (
    <>
      <ol class="history">
        {history.map(({ seq, hash, time, by, operations, things, more }) => (
          <li key={seq}>
            <div>
              <b>{seq}</b> <span class="mono quiet">{hash.slice(0, 8)}</span> {operations.join(", ")}
              <div class="quiet">
                {by.replace(/^(\w+):\1$/, "$1")} · <Time at={time} />
              </div>
            </div>
            <ul>
              {things.map((thing) => (
                <li key={thing.key} class="thing">
                  <Changed thing={thing} />
                </li>
              ))}
              {things.length === 0 && <li class="quiet">No entry, effect or grant changed.</li>}
              {more > 0 && <li class="quiet">and {more} more</li>}
            </ul>
          </li>
        ))}
      </ol>
      {older > 0 && (
        <p class="quiet">
          <code>heldover ledger log</code> has the {plural(older, "older commit")}.
        </p>
      )}
    </>
  );
}

function Review({ ledger: { review }, onAct }: Props) {
  if (review.length === 0)
    return (
      <Empty title="Nothing waits for review">
        Claims without evidence come here, and so does whatever rested on something that no longer holds.
      </Empty>
    );
  return (
    <ul class="review">
      {review.map(({ thing, reason, actions }) => (
        <li key={thing.key}>
          <div class="thing">
            <Changed thing={thing} />
          </div>
          <p class="quiet">{reason}</p>
          <div class="actions">
            {actions.map((action) => (
              <ActionButton key={action.action} action={action} onAct={onAct} />
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}

export const LEDGER_VIEWS: Record<string, { readonly title: string; readonly View: ComponentType<Props> }> = {
  rules: { title: "Rules", View: Rules },
  history: { title: "History", View: History },
  graph: { title: "Dependencies", View: Graph },
  review: { title: "Review", View: Review },
};

export function LedgerPage({ view, ledger, onChange }: { view: string; ledger: LedgerView; onChange: () => void }) {
  const [outcome, setOutcome] = useState<{ view: string; text: string; failed?: boolean }>();
  const chosen = LEDGER_VIEWS[view];
  if (!chosen || !ledger.branch)
    return (
      <Empty title={isReport ? "This session is in no ledger" : "This project has no ledger yet"}>
        Rules, history and reviews come once <code>heldover init</code> has connected your coding agent. Sessions need
        no ledger.
      </Empty>
    );
  const onAct = (action: Action): Promise<void> =>
    send(action)
      .then(
        () => setOutcome({ view, text: ACTIONS[action.action].done }),
        (error: Error) => setOutcome({ view, text: error.message, failed: true }),
      )
      .finally(onChange);
  const said = outcome?.view === view ? outcome : undefined;
  return (
    <div class="page">
      <header class="titled">
        <h1>{chosen.title}</h1>
        <span role="status" class={said?.failed ? "notice bad" : "quiet"}>
          {said?.text}
        </span>
        <label class="quiet">
          Branch{" "}
          <select
            value={ledger.branch}
            onChange={({ currentTarget }) => location.assign(linkTo({ branch: currentTarget.value }))}
          >
            {ledger.branches.map(({ id, name, time, waiting }) => (
              <option key={id} value={id}>
                {`${name} · ${new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" })}${waiting > 0 ? ` · ${waiting} to review` : ""}`}
              </option>
            ))}
          </select>
        </label>
      </header>
      <chosen.View ledger={ledger} onAct={onAct} />
    </div>
  );
}
