import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { cited } from "../src/audit/wording.js";
import type { Ref } from "../src/transcript/event.js";
import type { Asked } from "./api.js";

/** Opens the event behind a ref. */
export const OpenSource = createContext<(ref: Ref) => void>(() => {});

export function Cite({ to }: { to: Ref | undefined }) {
  const open = useContext(OpenSource);
  return to ? (
    <button type="button" class="cite" title={`Open ${to}`} onClick={() => open(to)}>
      {cited(to)}
    </button>
  ) : null;
}

const TONES = {
  good: ["kept", "done", "compensated"],
  doubt: ["doubtful", "suspect", "held", "unknown", "quarantined", "deferred", "unsourced"],
  bad: ["lost", "altered", "found", "failed", "needs-review"],
  gone: ["retracted", "superseded", "expired", "cancelled", "revoked"],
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
  if (from.error)
    return (
      <p class="notice bad" role="alert">
        {from.error.message}
      </p>
    );
  if (from.answer !== undefined) return <>{children(from.answer)}</>;
  return (
    <p class="loading" role="status">
      Reading…
    </p>
  );
}
