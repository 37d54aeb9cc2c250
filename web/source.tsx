import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { cited } from "../src/audit/wording.js";
import { ROUTES, type SourceView } from "../src/server/inspector/views.js";
import { plural } from "../src/text/markdown.js";
import type { Ref } from "../src/transcript/event.js";
import { isReport, useAnswer } from "./api.js";
import { Loaded, Time } from "./parts.js";

const AUTHORS = { human: "User", agent: "Agent", tool: "Tool", host: "Host", operator: "System prompt" };

/** The event behind a ref, with a way to its neighbours. */
export function SourcePanel({ at, session, onClose }: { at: Ref; session: string | undefined; onClose: () => void }) {
  const [ref, setRef] = useState(at);
  const source = useAnswer<SourceView>(ROUTES.source(ref, session));
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { previous, next, author, title, time } = source.answer ?? {};
  const close = (): void => dialog.current?.close();
  const onKeyDown = ({ key }: KeyboardEvent): void =>
    setRef((key === "ArrowLeft" && previous) || (key === "ArrowRight" && next) || ref);
  const step = (to: Ref | undefined, label: string, arrow: string) =>
    !isReport && (
      <button type="button" class="action" aria-label={label} aria-disabled={!to} onClick={() => setRef(to ?? ref)}>
        {arrow}
      </button>
    );
  return (
    <dialog
      ref={dialog}
      class="source"
      aria-label="Source"
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <header>
        <h2>
          <span class="mono">{cited(ref)}</span> {author && AUTHORS[author]} <span class="quiet">{title}</span>
        </h2>
        <span class="quiet">
          <Time at={time} />
        </span>
        {step(previous, "Previous event", "←")}
        {step(next, "Next event", "→")}
        <button type="button" class="action" onClick={close}>
          Close
        </button>
      </header>
      <div class="body">
        <Loaded from={source}>
          {({ text, cut }) => (
            <>
              <pre>{text || "It has no text."}</pre>
              {cut > 0 && <p class="quiet">And {plural(cut, "more character")}, which the transcript has.</p>}
            </>
          )}
        </Loaded>
      </div>
    </dialog>
  );
}
