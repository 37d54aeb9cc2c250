import { Lexer, type Token, type Tokens } from "marked";
import { type StatementKind, statementKind } from "./statement-kind.js";

export interface Statement {
  /** As written, with its wrapped lines joined. An item that completes a lead-in such as "Never:" comes with it. */
  readonly text: string;
  readonly kind: StatementKind;
  /** From 1. */
  readonly line: number;
  readonly heading?: string;
}

/** A lead-in or heading without which its items would say the opposite, or nothing. */
const GOVERNING =
  /\b(?:never|not|don['’]?ts?|avoid|always|must|should|forbidden|prohibited|before|when|if|ask first)\b/i;
const FORBIDDING_HEADING = /^\W*(?:never(?: do)?|do not|don['’]?ts?|avoid|forbidden|prohibited|ask first)\W*$/i;

/** Splits AGENTS.md, CLAUDE.md and the like into paragraphs and list items, each a directive or a description. */
export function statementsOf(markdown: string): Statement[] {
  const source = markdown
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n[\s\S]*?\n---\n/, (matter) => matter.replace(/[^\n]/g, ""));
  const statements: Statement[] = [];
  let heading: string | undefined;

  const add = (text: string, line: number, shape = text): void => {
    if (text !== "") statements.push({ text, kind: statementKind(shape, heading), line, ...(heading && { heading }) });
  };
  const walk = (tokens: readonly Token[], first: number, lead: string, inItem: boolean): void => {
    let line = first;
    const blocks = tokens
      .map((token) => {
        const at = line;
        line += token.raw.split("\n").length - 1;
        return { token, at };
      })
      .filter(({ token }) => token.type !== "space");
    let listLead = lead;
    for (const [index, { token, at }] of blocks.entries()) {
      const next = blocks[index + 1]?.token;
      if (token.type === "heading") {
        heading = token.text;
        listLead = FORBIDDING_HEADING.test(token.text) ? `${token.text.replace(/:$/, "")}: ` : "";
      } else if (token.type === "paragraph" || token.type === "text") {
        const text = `${inItem ? lead : ""}${token.text
          .split("\n")
          .map((part: string) => part.trim())
          .join(" ")}`;
        const opens = /:\W{0,2}$/.test(text);
        if (opens && next?.type === "list" && GOVERNING.test(text)) listLead = `${text} `;
        else if (opens && next?.type === "code") add(`${text}\n${next.raw.trim()}`, at);
        else add(text, at, inItem ? `- ${text}` : text);
      } else if (token.type === "list") {
        let itemLine = at;
        for (const item of (token as Tokens.List).items) {
          walk(item.tokens, itemLine, listLead, true);
          itemLine += item.raw.split("\n").length - 1;
        }
        listLead = lead;
      } else if (token.type === "blockquote") walk(token.tokens ?? [], at, lead, inItem);
      else if (token.type === "table") add(token.raw.trim(), at);
    }
  };
  walk(new Lexer().blockTokens(source), 1, "", false);
  return statements;
}
