import type { SessionsView } from "../src/server/inspector/views.js";
import { Empty, Time } from "./parts.js";
import { linkTo } from "./route.js";

export function Sessions({ project, sessions, more }: SessionsView) {
  if (sessions.length === 0)
    return (
      <Empty title={`No session was found for ${project}`}>
        Work in this project with a coding agent, or name a transcript: <code>heldover ui FILE</code>.
      </Empty>
    );
  return (
    <div class="page">
      <h1>Sessions</h1>
      <table class="rows">
        <thead>
          <tr>
            <th>Session</th>
            <th class="wide">Opened with</th>
            <th>Host</th>
            <th>Updated</th>
          </tr>
        </thead>
        <tbody>
          {sessions.map(({ id, name, opening, host, updated }) => (
            <tr key={id} class="linked">
              <td>
                <a class="mono" href={linkTo({ view: "session", session: id, branch: undefined })}>
                  {name}
                </a>
              </td>
              <td class="wide one-line">{opening}</td>
              <td class="quiet">{host}</td>
              <td class="quiet">
                <Time at={updated} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && (
        <p class="quiet">
          {more} older ones are not listed. <code>heldover ui ID</code> opens any.
        </p>
      )}
    </div>
  );
}
