import { markdownBlocks } from "../text/markdown-lines.js";
import { guessesIn, stopsCalls } from "./grammar/find-bans.js";
import { isNarrowGuess } from "./grammar/guessed-bans.js";
import { readLeadIn } from "./grammar/lead-ins.js";
import { isDirective } from "./read-statement.js";

export interface Statement {
  /** As written, with its wrapped lines joined. The headings and lead-ins that govern it, such as "Never:", come first. */
  readonly text: string;
  /** The same without its lead-ins. */
  readonly own: string;
  readonly kind: "directive" | "description";
  /** From 1. */
  readonly line: number;
  readonly heading?: string;
}

/** Words before a list without which its items would say nothing: "Always:", "Every handler must:". */
const COMPLETED_BY_ITEMS = /\b(?:never|not|avoid|always|must|should)\b/i;
/** Under such a heading a bare phrase, as "Two-space indentation", is a requirement. */
const HEADS_RULES =
  /\b(?:rules?|conventions?|guidelines?|style|standards?|requirements?|polic(?:y|ies)|principles?|practices|checklist|constraints?|boundaries|naming|always)\b/i;

const asLeadIn = (text: string): string => `${text.replace(/:(\W{0,2})$/, "$1")}: `;

const OPENS = /:\W{0,2}$/;
const CHECKBOX = /^\[[ xX]\] +/;
/** A line break within a paragraph, unless an item follows that Markdown does not know as one. */
const WRAP = /\s*\n\s*(?![\s•]|[a-h]\) )/g;

/** Whether the items of a list that follows these words are read together with them. */
function governsList(text: string): boolean {
  const leadIn = readLeadIn(text);
  if (!leadIn) return OPENS.test(text) && COMPLETED_BY_ITEMS.test(text);
  return OPENS.test(text) || /^[*_]/.test(text) || leadIn.kind === "bans";
}

/** Splits AGENTS.md, CLAUDE.md and the like into paragraphs and list items, each a directive or a description. */
export function statementsOf(markdown: string): Statement[] {
  const source = markdown
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n[\s\S]*?\n---\n/, (matter) => matter.replace(/[^\n]/g, ""));
  const statements: Statement[] = [];
  /** The headings that the place being read stands under, by depth. */
  const headings: string[] = [];
  const headingLead = (kinds: readonly string[]): string =>
    headings.map((text) => (kinds.includes(readLeadIn(text)?.kind ?? "") ? asLeadIn(text) : "")).join("");

  function add(own: string, line: number, lead: string, inItem: boolean): void {
    const heading = headings.findLast(Boolean);
    const text = headingLead(inItem ? ["scopes", "bans"] : ["scopes"]) + lead + own;
    const listed = inItem && (headingLead(["bans"]) + lead !== "" || HEADS_RULES.test(heading ?? ""));
    const directs =
      listed || stopsCalls(text) || isDirective(own) || guessesIn(own).some(({ target }) => isNarrowGuess(own, target));
    if (own !== "")
      statements.push({ text, own, kind: directs ? "directive" : "description", line, ...(heading && { heading }) });
  }

  const tokens = markdownBlocks(source, { html: true });
  const lines = source.split("\n");
  const asWritten = (at: number): string => {
    const [first = 0, end] = tokens[at]?.map ?? [];
    const indent = new RegExp(`^ {0,${lines[first]?.search(/\S/) ?? 0}}`);
    return lines
      .slice(first, end)
      .map((line) => line.replace(indent, ""))
      .join("\n")
      .trim();
  };
  /** For each list that is open, all the lead-ins that govern its items. */
  const leads: string[] = [];
  let leadIn = "";
  for (const [at, { type, tag, map }] of tokens.entries()) {
    const [line, lead] = [(map?.[0] ?? 0) + 1, leads.at(-1) ?? ""];
    // A heading or a paragraph is three tokens: its opening, its words and its end.
    const [words = "", next = ""] = [tokens[at + 1]?.content, tokens[at + 3]?.type];
    if (type === "heading_open") {
      headings.length = Number(tag.slice(1));
      headings[headings.length - 1] = words;
    } else if (type === "paragraph_open") {
      const text = words.replace(CHECKBOX, "").replace(WRAP, " ").trim();
      if (next.endsWith("list_open") && governsList(text)) leadIn = asLeadIn(text);
      else {
        const opensCode = OPENS.test(text) && (next === "fence" || next === "code_block");
        add(opensCode ? `${text}\n${asWritten(at + 3)}` : text, line, lead, leads.length > 0);
      }
    } else if (type.endsWith("list_open")) {
      leads.push(lead + leadIn);
      leadIn = "";
    } else if (type.endsWith("list_close")) leads.pop();
    else if (type === "table_open") add(asWritten(at), line, lead, false);
  }
  return statements;
}
