import { termsOf } from "./command-terms.js";
import type { Spelled } from "./spelling.js";

/** Matches a command that has the program, the words in order, and one flag of each group. */
export interface CommandPattern {
  /** Empty for any program. */
  readonly programs: readonly string[];
  /** In each position, the words that fit. */
  readonly words: readonly (readonly string[])[];
  readonly flags: readonly (readonly string[])[];
  /** Git branches that the command must act on. */
  readonly branches?: readonly string[];
  /** The git remote that the command must push to. */
  readonly remote?: string;
  /** The program's name as it must be typed, where a rule tells `pip3` from `pip`. */
  readonly typed?: string;
  readonly pipedFrom?: readonly string[];
  /** Set when the command must name something after its words, as `npm install zod` does and `npm install` does not. */
  readonly withOperand?: boolean;
  /** All that it may name after its words, with or without a version: the packages or files of a permission. */
  readonly only?: readonly string[];
  /** The source of a regular expression that one of its words or variables must match, in any case: a statement of SQL. */
  readonly containing?: string;
  /** Terms of which one must say what the command does. One that only looks does none of them. */
  readonly does?: readonly string[];
  /** The command must have one term of each group somewhere in it. */
  readonly names?: readonly (readonly string[])[];
  /** Set when a command that only looks does not fit. */
  readonly acts?: boolean;
  /** The words may not mean this command (`what`), or it does not show the place or the thing that they name (`where`). It is never denied. */
  readonly doubt?: "what" | "where";
}

/** Programs whose operands come in any order. For the others, the first is a subcommand. */
const NO_SUBCOMMAND =
  /^(?:rm|cp|mv|chmod|chown|make|just|gradlew?|mvnw?|rake|kill|pkill|killall|pytest|curl|ssh|psql|cat)$/;
/** Programs to which another program's flag is only text. */
const QUOTING = /^(?:echo|printf|grep|rg|ag|man)$/;

function hasTerms({ programs, does, names = [], acts }: CommandPattern, form: Spelled): boolean {
  const terms = termsOf(form);
  if (programs.length === 0 && (terms.local || (!does && terms.develops))) return false;
  if ((does || acts) && terms.looks) return false;
  if (does && !does.some((one) => terms.does.has(one))) return false;
  return names.every((group) => group.some((one) => terms.names.has(one)));
}

export function fits(pattern: CommandPattern, form: Spelled): boolean {
  if (pattern.programs.length > 0 ? !pattern.programs.includes(form.program) : QUOTING.test(form.program)) return false;
  if (pattern.typed && pattern.typed !== form.typed) return false;
  if (pattern.remote && pattern.remote !== (form.words[1]?.text ?? "origin")) return false;
  if (!pattern.flags.every((group) => group.some((flag) => form.flags.includes(flag)))) return false;
  if ((pattern.does || pattern.names || pattern.acts) && !hasTerms(pattern, form)) return false;
  const { containing, only } = pattern;
  const has = (text: string): boolean => new RegExp(containing ?? "", "i").test(text);
  if (containing && !form.words.some(({ text }) => has(text)) && !form.variables?.some(has)) return false;
  let next = 0;
  const operands: string[] = [];
  for (const { text, afterFlag } of form.words) {
    const wanted = pattern.words[next];
    if (!wanted) operands.push(text);
    else if (wanted.includes(text)) next++;
    else if (next === 0 && !afterFlag && !NO_SUBCOMMAND.test(form.program)) return false;
  }
  // `pip install -r requirements.txt` and `npm install .` name no package.
  const named = pattern.withOperand ? operands.filter((text) => !/^[./]|\.(?:txt|toml)$/.test(text)) : operands;
  if (only && !named.every((text) => only.includes(text.toLowerCase().replace(/(?<=.)[@=<>[].*/, "")))) return false;
  return next === pattern.words.length && (!(pattern.withOperand || only) || named.length > 0);
}

/** `programs`, `words` and `flags` have spaces between positions, and `|` between the choices for one. */
export function command(programs: string, words = "", flags = ""): CommandPattern {
  const groups = (text: string): string[][] => (text ? text.split(" ").map((group) => group.split("|")) : []);
  return { programs: groups(programs).flat(), words: groups(words), flags: groups(flags) };
}
