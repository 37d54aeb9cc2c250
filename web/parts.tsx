import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { cited } from "../src/audit/report-wording.js";
import { plural } from "../src/text/markdown.js";
import type { Ref } from "../src/transcript/event.js";
import { type Asked, isReport } from "./api.js";

export interface Cited {
  readonly ref: Ref;
  /** The words that cite it, to be found in it. */
  readonly quote?: string | undefined;
}

/** Opens the event behind a ref. */
export const OpenSource = createContext<(cited: Cited) => void>(() => {});

export function Cite({ to, quote, children }: { to: Ref | undefined; quote?: string; children?: ComponentChildren }) {
  const open = useContext(OpenSource);
  return to ? (
    <button type="button" class="cite" title={`Open ${to}`} onClick={() => open({ ref: to, quote })}>
      {children ?? cited(to)}
    </button>
  ) : null;
}

const TONES = {
  good: ["kept", "done", "compensated"],
  doubt: ["doubtful", "suspect", "held", "unknown", "quarantined", "deferred", "unsourced", "needs-approval"],
  bad: ["lost", "altered", "found", "failed", "needs-review"],
  gone: ["retracted", "superseded", "expired", "cancelled", "revoked", "replaced"],
};

export const toneOf = (status: string): string =>
  Object.entries(TONES).find(([, all]) => all.includes(status))?.[0] ?? "plain";

/** Colour repeats the word, and never stands for it. */
export function Status({ is, children }: { is: string; children?: ComponentChildren }) {
  return <span class={`status ${toneOf(is)}`}>{children ?? is.replace("-", " ")}</span>;
}

export function Time({ at }: { at: string | undefined }) {
  const date = new Date(at ?? "");
  if (Number.isNaN(date.getTime())) return null;
  return <time dateTime={at}>{date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</time>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Loaded<Answer>({
  from,
  children,
}: {
  from: Asked<Answer>;
  children: (answer: Answer) => ComponentChildren;
}) {
  if (from.error && from.answer === undefined)
    return (
      <div class="empty" role="alert">
        <strong class="said bad">This cannot be shown</strong>
        <p>{from.error.message}</p>
      </div>
    );
  if (from.answer !== undefined) return <>{children(from.answer)}</>;
  return (
    <p class="loading" role="status">
      Reading…
    </p>
  );
}

/** The first few items of a list, and a button for the rest. */
export function FirstFew({ few, children }: { few: number; children: readonly ComponentChildren[] }) {
  const [all, setAll] = useState(false);
  if (children.length <= few + 1) return <>{children}</>;
  return (
    <>
      {all ? children : children.slice(0, few)}
      <li key="more">
        <button type="button" class="link" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show ${children.length - few} more`}
        </button>
      </li>
    </>
  );
}

/** Asks the server for what it left out of a list. */
export function ShowMore({ more, of, onMore }: { more: number; of: string; onMore: () => void }) {
  return more > 0 ? (
    <p class="more quiet">
      {plural(more, of)} not shown.{" "}
      {!isReport && (
        <button type="button" class="link" onClick={onMore}>
          Show more
        </button>
      )}
    </p>
  ) : null;
}
