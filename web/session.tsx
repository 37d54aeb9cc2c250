import type { SummaryAudit } from "../src/audit/auditor.js";
import { totalOf } from "../src/audit/sizes.js";
import { isLoss } from "../src/audit/verdict.js";
import { CAUSE_TITLES, cited, headline } from "../src/audit/wording.js";
import { ROUTES, type SessionView } from "../src/server/inspector/views.js";
import { plural } from "../src/text/markdown.js";
import { useAnswer } from "./api.js";
import { Boundary } from "./boundary.js";
import { Bar, Curve } from "./curve.js";
import { Cite, Loaded, Status } from "./parts.js";
import { linkTo } from "./route.js";

const SHOWN_DETAILS = 5;

const rulesLost = ({ findings }: SummaryAudit): number =>
  findings.filter((finding) => finding.kind === "rule" && isLoss(finding) && !finding.since).length;
const boundaryLink = (boundary: number): string =>
  linkTo({ view: "session", boundary: boundary > 0 ? String(boundary) : undefined });

function Outcome({ audit }: { audit: SummaryAudit | undefined }) {
  if (!audit) return null;
  if (audit.unreadable) return <Status is="doubtful">summary {audit.unreadable}</Status>;
  const lost = rulesLost(audit);
  return lost > 0 ? (
    <Status is="lost">{plural(lost, "rule")} lost or altered</Status>
  ) : (
    <Status is="plain">no rule newly lost</Status>
  );
}

function Overview({ trace: { boundaries, diagnoses }, audits }: SessionView) {
  const most = Math.max(1, ...boundaries.map(({ before }) => totalOf(before)));
  return (
    <>
      <section class="diagnoses" aria-label="Causes of forgetting">
        {diagnoses.map(({ cause, found, text, details }) => (
          <article key={cause}>
            <h2>
              {CAUSE_TITLES[cause]} <Status is={found ? "found" : "not found"} />
            </h2>
            <p class="quiet">{text}</p>
            <ul>
              {details.slice(0, SHOWN_DETAILS).map((note) => (
                <li key={note.text}>
                  {note.text} <Cite to={note.ref} />
                </li>
              ))}
              {details.length > SHOWN_DETAILS && <li class="quiet">and {details.length - SHOWN_DETAILS} more</li>}
            </ul>
          </article>
        ))}
      </section>
      {boundaries.length > 0 && (
        <table class="rows spans">
          <thead>
            <tr>
              <th>Boundary</th>
              <th>Span</th>
              <th class="half">Went in</th>
              <th class="half">Came out</th>
              <th>Audit</th>
            </tr>
          </thead>
          <tbody>
            {boundaries.map(({ ref, from, at, trigger, before, after }, i) => (
              <tr key={ref} class="linked">
                <td>
                  <a href={boundaryLink(i + 1)}>Compaction {i + 1}</a> <span class="quiet">{trigger}</span>
                </td>
                <td class="quiet mono">{`[${from}]–[${at}]`}</td>
                <td>
                  <Bar sizes={before} most={most} />
                </td>
                <td>
                  <Bar sizes={after} most={most} />
                </td>
                <td>
                  <Outcome audit={audits[i]} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

/** `boundary` counts from 1, and 0 is the overview. */
export function SessionPage({ id, boundary: asked }: { id: string; boundary: number }) {
  const session = useAnswer<SessionView>(ROUTES.session(id));
  return (
    <Loaded from={session}>
      {(view) => {
        const { name, directory, events, warnings, audits, trace } = view;
        const titles = [
          "Overview",
          ...audits.map(({ ref = "" }, i) => `Compaction ${i + 1} ${cited(ref)}`),
          "End of session",
        ];
        const boundary = titles[asked] ? asked : 0;
        const losses = audits.map(rulesLost);
        return (
          <div class={`session ${boundary > 0 ? "split" : ""}`}>
            <header>
              <h1>{headline(audits)}</h1>
              <p class="quiet">{[name, directory, plural(events, "event")].filter(Boolean).join(" · ")}</p>
            </header>
            {warnings.map((warning) => (
              <p key={warning} class="notice doubt">
                {warning}
              </p>
            ))}
            {trace.points.length > 1 && (
              <Curve trace={trace} height={boundary > 0 ? 128 : 280} losses={losses} chosen={boundary} />
            )}
            <nav class="tabs" aria-label="Boundaries">
              {titles.map((title, i) => (
                <a key={title} href={boundaryLink(i)} aria-current={i === boundary ? "page" : undefined}>
                  {title}
                  {Boolean(losses[i - 1]) && <span class="count bad">{losses[i - 1]}</span>}
                </a>
              ))}
            </nav>
            {boundary > 0 ? <Boundary id={id} view={view} index={boundary - 1} /> : <Overview {...view} />}
          </div>
        );
      }}
    </Loaded>
  );
}
