// What a host's summariser is told, so that its summary and the notes that go beside it agree.
import { branchRecord } from "../../branch/handoff/branch-record.js";
import { wording } from "../../language/wording-key.js";
import { inForce } from "../../record/record.js";
import { clip, oneLine } from "../../text/cut.js";
import { inQuotes } from "../../text/markdown.js";
import type { Reached } from "./reach-ledger.js";

/** The summary must still be complete, since our notes hold only what Heldover is sure of. */
const GUIDANCE = `Heldover will put notes beside your summary, with the user's exact words and the recorded results of calls. Write the summary in full as usual, and so that it agrees with them:
- Give each of the user's rules and decisions in their own words, in quotation marks. Neither widen nor soften one, and leave out none that still holds. If later words of theirs limit one, quote those too.
- Say that a check passed, or that something was committed, pushed or sent, only where a tool's result shows it. Mark anything else as unverified.
- Say what the goal is, where the work stands and what comes next. The notes leave those to you.`;

const LIMITS = { items: 12, item: 300 };

function listOf(title: string, lines: readonly string[]): string[] {
  const shown = lines.slice(-LIMITS.items).map((line) => `- ${line}`);
  return shown.length > 0 ? [[title, ...shown].join("\n")] : [];
}

const quoted = ({ text }: { readonly text: string }): string => inQuotes(clip(oneLine(text), LIMITS.item));

export async function steeringFor(reached: Reached | undefined): Promise<string> {
  if (reached?.branch === undefined) return GUIDANCE;
  const { ledger, branch, user, pending } = reached;
  const { exact, resume } = await branchRecord(ledger, branch, { user, pending });
  const standing = exact.rules.filter(inForce);
  const holds = new Set(standing.map(({ text }) => wording(text)));
  // The conversation does not show a rule that was revoked outside it, so the summariser would go on stating it.
  const retracted = await ledger.entries({ branch, kinds: ["rule"], statuses: ["retracted"] });
  const ended = retracted.filter(
    ({ text, author, erased }) => author === "human" && !erased && !holds.has(wording(text)),
  );
  return [
    GUIDANCE,
    ...listOf("The notes will quote these as rules in force:", standing.map(quoted)),
    ...listOf("The user has ended these rules, so do not give them as holding:", [...new Set(ended.map(quoted))]),
    ...listOf(
      "The notes will list these as unverified:",
      resume.unverified.map(({ text }) => oneLine(text)),
    ),
  ].join("\n\n");
}
