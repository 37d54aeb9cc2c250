import { mask } from "../transcript/mask.js";
import { firstLines } from "./sentences.js";

const TOKEN = /[\w@~./*#-][\w@./~*[\]-]{3,200}/g;
const FILE =
  /[\w\]-]\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|bash|ps1|sql|md|mdx|txt|json[cl]?|ya?ml|toml|ini|cfg|conf|xml|html|s?css|vue|svelte|proto|prisma|graphql|tf|lock|mod|csv|tsv|ipynb|lua|exs?|dart|scala|zig|cu|gradle|cmake|nix|rst|tex|env|log|astro|png|jpg|svg|pdf|xlsx|docx|parquet)$/;
/** Several words run together: `splitRefund`, `RefundLedger`, `refund_key`, `MAX_RETRIES`. */
const IDENTIFIER = /^_*[A-Za-z](?=\w*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]))\w{5,70}$/;
/** Letters and digits mixed as no word is: a hash, a booking code, `re_81xk`, `card_4421486`. */
const ID =
  /^(?=.*\d)(?:(?=.*[a-f])[0-9a-f]{7,64}|[0-9a-f-]{36}|(?=.*[A-Z])[A-Z\d]{5,20}|[A-Z]{2,10}-\d{2,}|[A-Za-z][\w-]*[_-](?=[A-Za-z]*\d[A-Za-z]*\d)[A-Za-z\d]{4,}|\d{6,})$/;

/** A page on the web, a dependency's file, a tool's own file, or a library named like a file. */
const NOT_OURS =
  /^\/\/|(?:^|\/)(?:node_modules|site-packages|pkg\/mod|\.git|\.claude\/projects)\/|^[A-Z][a-z]+\.js$|^\w\.\w+$|^(?:process\.env|console\.log)$/;

const BRAND =
  /^(?:(?:Java|Type)Script|Git(?:Hub|Lab)|PowerShell|PostgreSQL|OpenAI|VSCode|GraphQL|PyTorch|macOS|\w+Error)$/;

export interface Name {
  readonly kind: "file" | "identifier" | "id";
  readonly text: string;
}

export const isFileName = (text: string): boolean => FILE.test(text);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The file names, code identifiers and ids in `text`, each once. */
export function namesIn(text: string): Name[] {
  const names = new Map<string, Name>();
  const add = (kind: Name["kind"], name: string): unknown => names.set(name, { kind, text: name });
  for (const token of text.match(TOKEN) ?? []) {
    // Plain words, flags, colours and globs.
    if (/^[A-Za-z][a-z]*\.?$|^--?\w|^#|[/.-]\*[/.-]|^\*[.-]/.test(token)) continue;
    const name = token.replace(/^[@*-]+|^\.{3,}\/?|[.~*\]-]{1,9}$/g, "");
    if (FILE.test(name)) NOT_OURS.test(name) || add("file", name);
    else if (ID.test(name)) add("id", name);
    else if (name.includes("/")) for (const part of name.split("/")) ID.test(part) && add("id", part);
    else
      for (const part of name.split(/[.*[\]-]/)) IDENTIFIER.test(part) && !BRAND.test(part) && add("identifier", part);
  }
  return [...names.values()];
}

/** The names in the first `limit` characters of text that is not masked yet. */
export function namesAtStart(text: string, limit: number): Name[] {
  return namesIn(mask(firstLines(text, limit)));
}

const DECLARATION =
  /\b(?:func(?:tion)?(?: \([^)\n]{1,60}\))?|def|fn|class|interface|struct|enum|type|export const) ([A-Za-z_]\w{3,70})(?= ?[(<[:={]| (?:struct|interface|extends|implements))/g;

/** The functions and types that `code` declares. */
export function declaredIn(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(DECLARATION), (match) => match[1] as string))];
}
