import { termsIn, termsOf } from "./command-terms.js";
import type { ShellCommand } from "./commands.js";
import { isHardToUndo } from "./hard-to-undo.js";
import type { Spelled } from "./spelling.js";

/** One thing that a call does, in the terms that a person's words for it might share. */
export interface Deed {
  /** `run`, `write`, `remove`, `read` or `tool`, and for a command also `looks` or `grave`. */
  readonly kinds: readonly string[];
  /** The terms of its programs, or of its tool. */
  readonly programs: readonly string[];
  /** Those of its subcommands. */
  readonly does: readonly string[];
  readonly flags: readonly string[];
  /** Those of its operands and paths. */
  readonly names: readonly string[];
  /** Its words and paths as they are spelled, in lower case. */
  readonly texts: readonly string[];
  /** It only reads, lists or prints. */
  readonly looks: boolean;
  /** It works on this machine's files or history, or builds and tests the project. */
  readonly local: boolean;
}

const ONLY_READS =
  /^(?:ls|tree|du|stat|file|wc|cat|bat|less|head|tail|grep|rg|ag|find|fd|sed|awk|jq|yq|cut|sort|uniq|tr|diff|echo|printf|which|man|test|\[+|)$/;
const MOST_NAMES = 24;
const distinct = (items: readonly string[]): string[] => [...new Set(items)];

export const fileDeed = (kind: "write" | "read", path: string): Deed => ({
  kinds: [kind],
  programs: [],
  does: [],
  flags: [],
  names: distinct(termsIn(path)).slice(-MOST_NAMES),
  texts: [path.toLowerCase()],
  looks: kind === "read",
  local: true,
});

export const toolDeed = (tool: string): Deed => ({
  kinds: ["tool"],
  programs: [],
  does: distinct(termsIn(tool.replace(/^mcp_/, ""))),
  flags: [],
  names: [],
  texts: [tool.toLowerCase()],
  looks: /(?:^|_)(?:get|list|search|read|find|view)(?:_|$)/i.test(tool),
  local: false,
});

/** `forms`: the command, its wrappers, and any script that it starts. */
export function commandDeed({ reads, writes, removes }: ShellCommand, forms: readonly Spelled[]): Deed {
  const terms = forms.map(termsOf);
  const programs = distinct(forms.flatMap(({ program, typed }) => termsIn(`${program} ${typed}`)));
  const does = distinct(terms.flatMap((one) => [...one.does])).filter((one) => !programs.includes(one));
  const flags = distinct(forms.flatMap((form) => form.flags));
  const use = removes.length > 0 ? "remove" : writes.length > 0 ? "write" : reads.length > 0 ? "read" : "run";
  const manner = forms.some(isHardToUndo) ? ["grave"] : terms.some(({ looks }) => looks) ? ["looks"] : [];
  const words = forms.flatMap((form) => [form.typed, ...form.words.map(({ text }) => text), ...(form.variables ?? [])]);
  return {
    kinds: [use, ...manner],
    looks: writes.length === 0 && (manner[0] === "looks" || forms.every(({ program }) => ONLY_READS.test(program))),
    local: terms[0]?.local === true || terms[0]?.develops === true,
    programs,
    does,
    flags,
    names: distinct(terms.flatMap((one) => [...one.names]))
      .filter((one) => !programs.includes(one) && !does.includes(one))
      .slice(0, MOST_NAMES),
    texts: [...flags, ...words.filter((word) => !/\s/.test(word)).map((word) => word.toLowerCase())],
  };
}
