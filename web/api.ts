import { useEffect, useState } from "preact/hooks";
import type { Action } from "../src/server/inspector/views.js";

const embedded = document.getElementById("answers")?.textContent;
const answers: Readonly<Record<string, unknown>> | undefined = embedded ? JSON.parse(embedded) : undefined;

/** A report holds its own data, and can change nothing. */
export const isReport = answers !== undefined;

export class NeedsToken extends Error {}

export const keepToken = (token: string): void => sessionStorage.setItem("token", token);

/** Moves the token out of the address, where it would be copied along with a link or seen in a screenshot. */
export function takeToken(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  const token = fields.get("token");
  if (token === null || isReport) return;
  keepToken(token);
  fields.delete("token");
  history.replaceState(null, "", `#${fields}`);
}

async function ask<Answer>(path: string, init?: RequestInit): Promise<Answer> {
  if (answers) {
    if (path in answers) return answers[path] as Answer;
    throw new Error("This report does not hold that. Run `heldover ui` on the transcript to see all of it.");
  }
  const token = sessionStorage.getItem("token");
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`${location.origin}${location.pathname.replace(/\/?$/, "/")}${path}`, {
    ...init,
    headers,
  }).catch(() => {
    throw new Error("The inspector's server does not answer. Start it again, and open the address that it prints.");
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok) return body;
  const message = body?.error?.message ?? `The server answered ${response.status}.`;
  throw response.status === 401 ? new NeedsToken(message) : new Error(message);
}

export const send = (action: Action): Promise<unknown> =>
  ask("api/actions", { method: "POST", body: JSON.stringify(action) });

export interface Asked<Answer> {
  /** The last answer stays while the next is on its way, so that a view does not flicker. */
  readonly answer?: Answer;
  readonly error?: Error;
  readonly busy: boolean;
}

/** Asks for `path`, and again whenever `round` changes. */
export function useAnswer<Answer>(path: string, round?: unknown): Asked<Answer> {
  const [got, setGot] = useState<{ path?: string; answer?: Answer; error?: Error }>({});
  useEffect(() => {
    let wanted = true;
    ask<Answer>(path).then(
      (answer) => wanted && setGot({ path, answer }),
      (error: Error) => wanted && setGot({ path, error }),
    );
    return () => {
      wanted = false;
    };
  }, [path, round]);
  return { ...got, busy: got.path !== path };
}
