import { render } from "preact";
import { useState } from "preact/hooks";
import { type LedgerView, ROUTES, type SessionsView } from "../src/server/inspector/views.js";
import type { Ref } from "../src/transcript/event.js";
import { isReport, keepToken, NeedsToken, takeToken, useAnswer } from "./api.js";
import { LEDGER_VIEWS, LedgerPage } from "./ledger.js";
import { Loaded, OpenSource } from "./parts.js";
import { linkTo, useRoute } from "./route.js";
import { SessionPage } from "./session.js";
import { Sessions } from "./sessions.js";
import { SourcePanel } from "./source.js";
import "./styles/base.css";
import "./styles/session.css";
import "./styles/ledger.css";

function SignIn({ reason }: { reason: string }) {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.target as HTMLFormElement).get("token")).replace(/[^!-~]/g, ""));
    location.reload();
  };
  return (
    <form class="empty" onSubmit={submit}>
      <strong>The inspector needs a token</strong>
      <p>
        {reason} Open the whole address that <code>heldover ui</code> printed. For a team server, give a token from{" "}
        <code>heldover tokens issue</code>.
      </p>
      <input name="token" type="password" aria-label="Token" autocomplete="off" required />{" "}
      <button type="submit" class="action">
        Open
      </button>
    </form>
  );
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function Inspector() {
  const route = useRoute();
  const [source, setSource] = useState<Ref>();
  const [changes, setChanges] = useState(0);
  const sessions = useAnswer<SessionsView>(ROUTES.sessions(), route.view === "sessions");
  const session = route.session ?? (isReport ? sessions.answer?.sessions[0]?.id : undefined);
  const view = route.view ?? (isReport ? "session" : "sessions");
  const ledger = useAnswer<LedgerView>(ROUTES.ledger(route.branch, session), `${changes} ${view}`);
  if (sessions.error instanceof NeedsToken)
    return <SignIn reason={sessionStorage.getItem("token") ? sessions.error.message : ""} />;

  const tab = (name: string, title: string, count = 0) => (
    <a key={name} href={linkTo({ view: name })} aria-current={view === name ? "page" : undefined}>
      {title}
      {count > 0 && <span class="count">{count}</span>}
    </a>
  );
  const page = () => {
    if (Object.hasOwn(LEDGER_VIEWS, view))
      return (
        <Loaded from={ledger}>
          {(answer) => <LedgerPage view={view} ledger={answer} onChange={() => setChanges((count) => count + 1)} />}
        </Loaded>
      );
    if (view === "session" && session)
      return <SessionPage key={session} id={session} boundary={Number(route.boundary ?? 0)} />;
    return <Loaded from={sessions}>{(answer) => <Sessions {...answer} />}</Loaded>;
  };
  return (
    <OpenSource.Provider value={setSource}>
      <header class="bar">
        <span class="name">Heldover</span>
        <nav aria-label="Views">
          {!isReport && tab("sessions", "Sessions")}
          {session && tab("session", "Session")}
          <span class="gap" />
          {Object.entries(LEDGER_VIEWS).map(([name, { title }]) =>
            tab(name, title, name === "review" ? ledger.answer?.review.length : 0),
          )}
        </nav>
        <span class="project">{isReport ? "Read-only report" : sessions.answer?.project}</span>
        <button type="button" class="action" aria-label="Switch between light and dark" onClick={switchTheme}>
          ◐
        </button>
      </header>
      <main>{page()}</main>
      {source && <SourcePanel at={source} session={session} onClose={() => setSource(undefined)} />}
    </OpenSource.Provider>
  );
}

takeToken();
// An address with a new token, pasted into an open tab, changes only the fragment.
addEventListener("hashchange", () => {
  if (!isReport && new URLSearchParams(location.hash.slice(1)).has("token")) location.reload();
});
render(<Inspector />, document.getElementById("app") as HTMLElement);
