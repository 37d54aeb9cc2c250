import type { WorkRecord } from "../../record/record.js";
import { LABELS } from "../../record/rounds/layout.js";
import { inQuotes } from "../../text/markdown.js";
import { abridgeToLine } from "../abridge.js";
import type { Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";

/** The agent's findings and dead ends, where no longer quote of its words holds them. */
export function addClaims(page: Page, { resume }: WorkRecord): void {
  const asked = resume.request ? page.place(resume.request.ref) : -Infinity;
  resume.claims.forEach(({ ref, text, kind }, rank) => {
    // A conclusion or a doubt from before the latest request is left out, since the user has replied to it.
    if ((kind === "conclusion" || kind === "doubt") && page.place(ref) < asked) return;
    const words = abridgeToLine(text, Infinity);
    page.add({
      section: "history",
      order: page.place(ref),
      priority: PRIORITY.claim - (kind === "given-up" ? 0 : 6) - 7 * rank,
      share: shareOf("claims"),
      text: LABELS.finding + inQuotes(words) + page.cite(ref),
      covers: [`claim ${text}`],
      unlessShown: words.slice(-60),
    });
  });
}
