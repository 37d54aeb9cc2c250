// What a command says of itself. Programs name their subcommands, scripts and flags in ordinary words, so those words
// tell what a program does even when no table knows it.
import { checkKindOf } from "./check-kind.js";
import type { Spelled } from "./spelling.js";

export interface Terms {
  /** The terms that may say what it does: those of its name, its subcommands and its long flags. */
  readonly does: ReadonlySet<string>;
  /** All its terms, with those of its operands, hosts and variables. */
  readonly names: ReadonlySet<string>;
  /** It lists, shows or previews, and changes nothing. */
  readonly looks: boolean;
  /** It works on this machine's files or history, so a name in it is only text: `cat deploy.sh`, `git log prod`. */
  readonly local: boolean;
  /** It is work on the project itself, for which "production" is only a mode. */
  readonly develops: boolean;
}

/** One spelling for "migrate", "migrations" and "migrating". */
export function term(word: string): string {
  return word
    .toLowerCase()
    .replace(/^(?:production|prd)$/, "prod")
    .replace(/(?<=...)(?:(?<=[ae]t)ions?|(?<=deploy)ments?|ing|ies|es)$|(?<=.[^s])s$/, "")
    .replace(/(?<=...)[ey]$|(?<=([bgmnpt]))\1$/, "");
}

/** The terms of a name: `db:reset`, `--reset-offsets`, `installDebug`. */
export const termsIn = (name: string): string[] =>
  (name.replace(/([a-z])([A-Z])/g, "$1 $2").match(/[a-z\d]+/gi) ?? []).map(term);

const termSet = (words: string): ReadonlySet<string> => new Set(termsIn(words));

const LOOKS = termSet(`get list ls show describe status plan diff log logs preview inspect view history info top check
  lint validate verify help version outdated search select explain count synth template whoami current head`);
/** What follows one of these is its operand, as "seed" is in `npm install seed`. */
const TAKES_OPERANDS =
  termSet(`add install uninstall update upgrade create new generate build test pull push delete remove rm
  drop destroy apply deploy start stop restart kill up down scale edit set backfill trigger send`);
const DEVELOPS = termSet("build test lint install ci");
const LOCAL =
  /^(?:git|cd|pushd|ls|tree|du|stat|file|wc|cat|bat|less|head|tail|e?grep|rg|ag|find|fd|sed|awk|jq|yq|cut|sort|uniq|tr|diff|echo|printf|which|type|command|man|test|\[+|export|mkdir|touch|cp|mv|rm|rmdir|ln|tee|chmod|chown|tar|zip|unzip|vim?|nano|code|open|prettier|black|ps|pgrep|lsof|basename|dirname|realpath|sudo|su|tmux|hugo|)$/;
const DATABASE_CLIENT = /^(?:psql|mysql|mariadb|sqlite3|duckdb|sqlcmd|snowsql|clickhouse(?:-client)?|cqlsh|bq)$/;
const USER_FLAG = /^(?:-[uUl]|--user(?:name)?|--profile)$/;
const EXCLUDING_FLAG = /ignore|exclude|deselect|invert|^--?skip$/i;
const HTTP_METHOD = /^(?:DELETE|POST|PUT|PATCH)$/;
const SUBCOMMAND = /^:?[a-z][\w:-]*$/i;
const MOST_SUBCOMMANDS = 4;
/** A longer word is data. */
const LONGEST_NAME = 300;

/** The terms of the name and the subcommands, up to the one that takes operands. */
function leadingTerms({ program, words, flags }: Spelled): string[] {
  // The first word is the subcommand in `nginx -s reload`, but "deploy" is also a usual name for a user.
  const mayLead = !flags.some((flag) => USER_FLAG.test(flag));
  const subcommands = words
    .filter(({ afterFlag }, at) => !afterFlag || (at === 0 && mayLead))
    .slice(0, MOST_SUBCOMMANDS);
  const terms = termsIn(program);
  for (const { text } of subcommands) {
    if (terms.some((one) => LOOKS.has(one) || TAKES_OPERANDS.has(one))) break;
    if (text.length <= LONGEST_NAME && SUBCOMMAND.test(text)) terms.push(...termsIn(text));
  }
  return terms;
}

/** The first terms of each statement that a database's client is given, with its verb first. */
function statementsIn(text: string, program: string): string[][] {
  if (program === "mongosh")
    return [...text.matchAll(/\bdb\.(\w+)\.(\w+)\(/g)].map(([, name, method]) =>
      termsIn(`${method} collection ${name}`),
    );
  const isSql = DATABASE_CLIENT.test(program) && /\s/.test(text);
  return isSql ? text.split(";").map((statement) => termsIn(statement).slice(0, 6)) : [];
}

function read(form: Spelled): Terms {
  const { program, words, flags, variables = [] } = form;
  const texts = words.map(({ text }) => text.slice(0, LONGEST_NAME));
  const statements = texts.flatMap((text) => statementsIn(text, program));
  // In `pytest --ignore tests/e2e`, what is named is left out.
  const excludes = flags.some((flag) => EXCLUDING_FLAG.test(flag));
  const named = texts.filter((text, at) => !/\s/.test(text) && !(excludes && words[at]?.afterFlag));
  const isCheck = checkKindOf({ program, args: [] });
  const leading = isCheck ? [isCheck] : leadingTerms(form);
  // `--rm` only tidies up after a container, and a flag with a dash in it has its verb first.
  const flagged = flags.flatMap((flag) => (/^--(?!rm$)/.test(flag) ? termsIn(flag).slice(0, 1) : []));
  const verbs = statements.flatMap((statement) => statement.slice(0, 1));
  const methods = texts.filter((text) => HTTP_METHOD.test(text)).map(term);
  return {
    does: new Set([...leading, ...flagged, ...verbs, ...methods]),
    names: new Set([...[program, ...named, ...flags, ...variables].flatMap(termsIn), ...statements.flat()]),
    looks:
      leading.some((one) => LOOKS.has(one)) ||
      leading.at(-1) === "ps" ||
      (program === "crontab" && flags.includes("-l")) ||
      flags.some((flag) => /^--(?:list|describe|check|syntax-check|preview|plan|dry)/.test(flag)) ||
      (verbs.length > 0 && verbs.every((verb) => LOOKS.has(verb))),
    local: LOCAL.test(program),
    develops: leading.some((one) => DEVELOPS.has(one)),
  };
}

const known = new WeakMap<Spelled, Terms>();

export function termsOf(form: Spelled): Terms {
  const terms = known.get(form) ?? read(form);
  known.set(form, terms);
  return terms;
}
