// What the inspector's routes answer. The page and the server ship together, so none of this is a public format.
import type { SummaryAudit } from "../../audit/auditor.js";
import type { Finding } from "../../audit/findings.js";
import type { Trace } from "../../audit/trace.js";
import type { RuleInForce } from "../../branch/rules.js";
import type { Author, Ref } from "../../transcript/event.js";

/** The stops of the budget slider. A report holds a handoff for each. */
export const BUDGETS = [300, 500, 750, 1000, 1500, 2000, 3000, 4000, 8000] as const;

/** A ref to the current session, as a handoff prints it. */
export const CITATION = /\[(\d+(?:\.\d+)?)\]/g;

const path = (route: string, query: Record<string, string | number | undefined>): string => {
  const given = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) given.set(name, String(value));
  return `api/${route}?${given}`;
};

/** The page asks for these, and a report holds its answers under them. */
export const ROUTES = {
  sessions: () => path("sessions", {}),
  session: (session: string) => path("session", { session }),
  /** `boundary` counts compactions from 0. One past the last is the session's end. */
  handoff: (session: string, boundary: number, budget: number) => path("handoff", { session, boundary, budget }),
  source: (ref: Ref, session?: string) => path("source", { ref, session }),
  /** With no branch named, it is the session's. */
  ledger: (branch?: string, session?: string) => path("ledger", { branch, session }),
};

export interface SessionsView {
  readonly project: string;
  readonly sessions: readonly {
    readonly id: string;
    readonly name: string;
    readonly host?: string;
    readonly updated?: string;
    readonly opening?: string;
  }[];
  /** How many older ones are not listed. */
  readonly more: number;
}

export interface SessionView {
  readonly name: string;
  /** The session part of its refs. */
  readonly session: string;
  readonly directory?: string;
  readonly events: number;
  readonly warnings: readonly string[];
  readonly trace: Trace;
  readonly audits: readonly SummaryAudit[];
}

export interface HandoffView {
  readonly text: string;
  readonly tokens: number;
  /** The handoff, audited as a summary is. */
  readonly findings: readonly Finding[];
}

export interface SourceView {
  readonly ref: Ref;
  readonly author: Author;
  /** Its kind, with the tool or the outcome. */
  readonly title: string;
  readonly time?: string;
  readonly text: string;
  /** How many characters of it are not shown. */
  readonly cut: number;
  readonly previous?: Ref;
  readonly next?: Ref;
}

/** An entry, an effect or a grant, without its data or payload. */
export interface Thing {
  /** `entry:ID`, `effect:ID` or `grant:ID`. */
  readonly key: string;
  readonly kind: string;
  readonly text: string;
  readonly status: string;
  readonly ref?: Ref;
  readonly dependsOn: readonly string[];
}

export type Action =
  | { readonly action: "pin" | "revoke"; readonly branch: string; readonly id: string }
  | { readonly action: "approve" | "dismiss"; readonly branch: string; readonly id: string; readonly by: string }
  | { readonly action: "reaffirm" | "cancel" | "accept" | "compensate"; readonly branch: string; readonly key: string };

export interface Waiting {
  readonly thing: Thing;
  /** Why it waits. */
  readonly reason: string;
  readonly actions: readonly Action[];
}

export interface LedgerView {
  /** The most recently changed first. None when there is no ledger yet. */
  readonly branches: readonly {
    readonly id: string;
    readonly name: string;
    readonly time: string;
    readonly waiting: number;
  }[];
  readonly branch?: string;
  readonly rules: readonly Pick<RuleInForce, "id" | "text" | "scope" | "ref" | "source" | "temporary">[];
  /** The latest commits, the newest first. */
  readonly history: readonly {
    readonly seq: number;
    readonly hash: string;
    readonly time: string;
    readonly by: string;
    readonly operations: readonly string[];
    readonly things: readonly Thing[];
    readonly more: number;
  }[];
  /** Whatever depends on something, or is depended on. */
  readonly graph: { readonly things: readonly Thing[]; readonly more: number };
  readonly review: readonly Waiting[];
}
