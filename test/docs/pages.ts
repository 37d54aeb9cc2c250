import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { ROOT } from "../package/built.js";

export const PAGES = [...readdirSync(ROOT), ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md"),
);

export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

export function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(textOf(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

export const blocksOf = (page, ...languages) => tokensOf(page, "code").filter(({ lang }) => languages.includes(lang));
