import { useState } from "preact/hooks";
import type { SummaryAudit } from "../src/audit/auditor.js";
import type { Finding } from "../src/audit/findings.js";
import { isLoss, keyOf } from "../src/audit/verdict.js";
import { QUESTIONS } from "../src/audit/wording.js";
import { BUDGETS, type HandoffView, ROUTES, type SessionView } from "../src/server/inspector/views.js";
import { useAnswer } from "./api.js";
import { type Mark, MarkedText } from "./marked-text.js";
import { Cite, Empty, Loaded, Status } from "./parts.js";

const FIRST_STOP = BUDGETS.indexOf(2000);

const marksOf = (findings: readonly Finding[], chosen: string | undefined): Mark[] =>
  findings.flatMap((finding) =>
    finding.passage ? { span: finding.passage.span, status: finding.verdict, chosen: keyOf(finding) === chosen } : [],
  );

interface ItemProps {
  readonly finding: Finding;
  readonly summarised: boolean;
  readonly inHandoff: Finding | undefined;
  readonly chosen: boolean;
  readonly onChoose: () => void;
}

function Item({ finding, summarised, inHandoff, chosen, onChoose }: ItemProps) {
  const { kind, text, answers, ref, verdict, beside, change, since, saidAgain } = finding;
  return (
    <li class={isLoss(finding) ? "loss" : undefined}>
      <button type="button" class="words" aria-pressed={chosen} onClick={onChoose}>
        {text}
        {answers && <span class="quiet"> in answer to: {answers}</span>}
      </button>
      <div class="about">
        <span>
          {kind} <Cite to={ref} />
        </span>
        {summarised && (
          <span>
            summary <Status is={beside?.inSummary ?? verdict} />
          </span>
        )}
        {beside && (
          <span>
            {beside.by === "host" ? "beside it" : "put back by Heldover"} <Status is={verdict} />
          </span>
        )}
        {inHandoff && (
          <span>
            handoff <Status is={inHandoff.verdict} />
          </span>
        )}
      </div>
      {(change || since || saidAgain) && (
        <div class="about">
          {change && <span>{change}</span>}
          {since && (
            <span>
              since <Cite to={since} />
            </span>
          )}
          {saidAgain && (
            <span>
              you had to say it again at <Cite to={saidAgain} />
            </span>
          )}
        </div>
      )}
    </li>
  );
}

function Summary({ audit, chosen }: { audit: SummaryAudit; chosen: string | undefined }) {
  const { summary, unreadable, findings, unsourced } = audit;
  const flagged = unsourced.map(({ span }) => ({ span, status: "unsourced" }));
  return (
    <section class="column" aria-label="The host's summary">
      <header>
        <h2>The host's summary</h2>
        {summary && <span class="quiet">{summary.length.toLocaleString("en")} characters</span>}
      </header>
      {unsourced.map(({ text }) => (
        <p key={text} class="notice doubt">
          Given as your rule, but not found in your words: {text}
        </p>
      ))}
      {summary === undefined ? (
        <Empty title={unreadable === "encrypted" ? "The summary is encrypted" : "The transcript has no summary"}>
          What the host did not keep beside it is marked doubtful.
        </Empty>
      ) : (
        <MarkedText text={summary} marks={[...marksOf(findings, chosen), ...flagged]} />
      )}
    </section>
  );
}

/** What there was to carry, the host's summary and Heldover's handoff, side by side. */
export function Boundary({ id, view, index }: { id: string; view: SessionView; index: number }) {
  const [stop, setStop] = useState(FIRST_STOP);
  const [chosen, setChosen] = useState<string>();
  const budget = BUDGETS[stop] ?? 2000;
  const handoff = useAnswer<HandoffView>(ROUTES.handoff(id, index, budget));
  const audit = view.audits[index];
  const handed = new Map(handoff.answer?.findings.map((finding) => [keyOf(finding), finding]));
  // In the handoff, only what the summary lost is marked: all the rest is there too.
  const marked = new Set([chosen, ...(audit?.findings.filter(isLoss).map(keyOf) ?? [])]);
  const findings = audit
    ? audit.findings.toSorted((a, b) => Number(isLoss(b)) - Number(isLoss(a)))
    : [...handed.values()];
  return (
    <div class="columns">
      <section class="column" aria-label="What there was to carry">
        <header>
          <h2>What there was to carry</h2>
        </header>
        <div class="items">
          {QUESTIONS.map(([title, kinds]) => {
            const own = findings.filter(({ kind }) => kinds.includes(kind));
            return (
              <section key={title}>
                <h3>
                  {title} <span>{own.length || "none"}</span>
                </h3>
                <ul>
                  {own.map((finding) => {
                    const key = keyOf(finding);
                    return (
                      <Item
                        key={key}
                        finding={finding}
                        summarised={Boolean(audit)}
                        inHandoff={handed.get(key)}
                        chosen={key === chosen}
                        onChoose={() => setChosen(key)}
                      />
                    );
                  })}
                </ul>
              </section>
            );
          })}
        </div>
      </section>
      {audit && <Summary key={index} audit={audit} chosen={chosen} />}
      <section class="column" aria-label="Heldover's handoff" aria-busy={handoff.busy}>
        <header>
          <h2>Heldover's handoff</h2>
          <input
            type="range"
            aria-label="Budget in tokens"
            aria-valuetext={String(budget)}
            min={0}
            max={BUDGETS.length - 1}
            value={stop}
            onInput={({ currentTarget }) => setStop(currentTarget.valueAsNumber)}
          />
          <output class="quiet">{`${handoff.answer?.tokens.toLocaleString("en") ?? "…"} of ${budget.toLocaleString("en")} tokens`}</output>
        </header>
        <Loaded from={handoff}>
          {({ text, findings }) => (
            <MarkedText
              text={text}
              marks={marksOf(
                findings.filter((finding) => marked.has(keyOf(finding))),
                chosen,
              )}
              session={view.session}
            />
          )}
        </Loaded>
      </section>
    </div>
  );
}
