// A heading or a lead-in governs what stands under it: "Never do these:" makes bans of its items, and "When reviewing
// a PR:" limits them to that work.
import { longRegex } from "../../text/long-regex.js";
import { sentencesOf } from "../sentences.js";
import { FORBIDDING } from "./wording.js";

const NEGATION = `(?:(?:must|should|shall|may|can|will) (?:not|never)|mustn'?t|shouldn'?t|cannot|can'?t|do not|
  don'?t|never|(?:are |'re )?(?:not (?:allowed|permitted)|forbidden) to|under no circumstances?(?: (?:should|may|must|are) you(?: to)?)?|not to|avoid|stop|i (?:do not|don'?t|never) want you to)`;
const VERB = "run|use|edit|touch|modify|change|delete|commit|read|call|execute|open|access";
/** "Tests that do not run:" forbids nothing, so the negation opens the lead-in, or is said of the reader. */
const NEGATES = longRegex(
  String.raw`(?:^|\b(?:you|we|agents?|claude|to|so|please|absolutely|must|i want you to)\b ?|^(?:what|things?|stuff) )${NEGATION}
  (?:,? (?:ever|under any circumstances),?)*(?: (?:(${VERB})|do(?:ing)?))?(?: any of)?
  (?: (?:these|this|those|them|the following|the below|anything (?:on|in) this list))?
  (?: (?:things?|files?|folders?|paths?|director(?:y|ies)|commands?|tools?|actions?|list|(?:in |around )?here|in this \w+|by hand|manually|directly|ever|again|at all(?: costs| times)?|no matter what))*
  (?: (without asking|without (?:my )?(?:permission|approval))(?: me)?(?: first)?)?$`,
  "i",
);
const NAMES_BANS = longRegex(
  String.raw`^(?:(?:the following|these)(?: \w+)? (?:is|are) )?(?:strictly |hard |absolute )?
  (?:don'?ts|no-?gos?|no-nos|forbidden|prohibited|prohibitions|banned|disallowed|not (?:allowed|permitted)|off[- ]limits|
  hands off|(?:stay|keep) (?:out of|away from) (?:these|the following)|leave (?:these|the following)(?: \w+)? alone|(?:protected|read[- ]only|frozen)(?= (?:files|paths|dir|fold)))
  (?: (?:things|actions|commands|operations|tools|files|paths|directories|folders))?$`,
  "i",
);
const ASKS_FIRST = longRegex(
  String.raw`(?:^|\b(?:always|please|that|which|you must|to) )(?:(?:ask|check with|confirm with)(?: me| the user)? (?:first|(?:first )?before(?: (?:you|doing|running)(?: any of)?(?: these| the following)?)?)|
  (?:requires?|requiring|needs?) (?:my |explicit |user )*(?:approval|confirmation|permission|ok|sign[- ]?off)(?: first)?|(?:approval|confirmation|permission) (?:required|needed)|only with (?:my )?(?:approval|permission))$`,
  "i",
);
const SCOPES = /^(?:when|whenever|while|if|during|before|after|once|for \w+ing|in \w+ mode|only (?:when|if|for))\b/i;
const STANDS_ALONE = longRegex(`^\\W*(?:${FORBIDDING} |always )|\\binstead\\b`, "i");
const OPENS_WITH_VERB = longRegex(`^(?:${VERB})\\b`, "i");

const LIST_ITEM = /^[ \t]*(?:[-*+•❌🚫⛔]|\d{1,3}[.)]|[a-h]\))\s+(.*)/u;
const MAX_LEAD_IN = 100;

export type LeadIn =
  | { readonly kind: "bans"; readonly verb?: string | undefined; readonly asksFirst?: boolean }
  | { readonly kind: "scopes"; readonly text: string };

/** What a heading, or the words before a colon, do to the items that follow. Most do nothing. */
export function readLeadIn(line: string): LeadIn | undefined {
  const last = sentencesOf(line).at(-1)?.text ?? "";
  const text = last.replaceAll("’", "'").replace(/^[^\p{L}]+|\s*\([^()]*\)\W*$|[^\p{L}\d⟧`/]+$/gu, "");
  if (text.length > MAX_LEAD_IN || /\bdo'?s\b/i.test(text)) return undefined;
  if (ASKS_FIRST.test(text)) return { kind: "bans", asksFirst: true };
  if (SCOPES.test(text)) return { kind: "scopes", text };
  const negated = NEGATES.exec(text);
  if (negated) return { kind: "bans", verb: negated[1], asksFirst: negated[2] !== undefined };
  return NAMES_BANS.test(text) ? { kind: "bans" } : undefined;
}

type IsPath = (word: string) => boolean;

/** The sentences of one line, each with what the lead-ins before its colons say. */
function governed(line: string, isPath: IsPath): string[] {
  const [, head = "", item = ""] = /^(.{1,200}?):[ \t]+(?:[-*] )?(\S.*)$/s.exec(line) ?? [];
  const lead = head ? readLeadIn(head) : undefined;
  if (!lead) return sentencesOf(line).map(({ text }) => text);
  const before = sentencesOf(head)
    .slice(0, -1)
    .map(({ text }) => text);
  const [first = "", ...others] = governed(item, isPath);
  if (lead.kind === "scopes") return [...before, ...[first, ...others].map((text) => `${lead.text}, ${text}`)];
  if (STANDS_ALONE.test(first)) return [...before, first, ...others];
  const thing = first.replace(/^[^\w⟦.*~/-]+|[.;,]+$/g, "");
  const implied = isPath(thing.split(/[\s,]/)[0] ?? "") ? "touch" : undefined;
  const verb = OPENS_WITH_VERB.test(thing) ? undefined : (lead.verb ?? implied);
  const opening = lead.asksFirst ? "ask me before" : "never";
  return [...before, [opening, verb, thing].filter(Boolean).join(" "), ...others];
}

/** The sentences of `text`, reworded so that each item of a list says alone what it said under its lead-in. */
export function followLeadIns(text: string, isPath: IsPath): string[] {
  const blocks: string[] = [];
  let lead: string | undefined;
  let wraps = false;
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) {
    const item = LIST_ITEM.exec(line)?.[1];
    const beforeList = item === undefined && LIST_ITEM.test(lines[at + 1] || (lines[at + 2] ?? ""));
    const heads = (beforeList || /^\s*#|:\s*$/.test(line)) && readLeadIn(line) !== undefined;
    if (heads) {
      const sentences = sentencesOf(line);
      lead = sentences.at(-1)?.text.replace(/:\s*$/, "");
      blocks.push(line.slice(0, sentences.at(-1)?.span[0]));
    } else if (lead !== undefined && item !== undefined) blocks.push(`${lead}: ${item}`);
    else if (line.trim() !== "") {
      // A line that is indented under an item goes on with the list.
      if (!/^\s/.test(line)) lead = undefined;
      blocks.push(wraps && item === undefined ? `${blocks.pop()}\n${line}` : line);
    }
    wraps = !heads && line.trim() !== "";
  }
  return blocks.flatMap((block) => governed(block, isPath));
}
