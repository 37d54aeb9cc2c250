import { readFileSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { HeldoverError } from "../error.js";
import type { GuardMode } from "../guard/check.js";
import { type ExactCheck, loadExactChecks } from "../guard/exact.js";
import { CONFIG_PATH } from "../guard/self-protection.js";
import { decode } from "../transcript/decode.js";

export interface ProjectConfig {
  readonly guard: GuardMode;
  /** Tokens for an injected handoff. */
  readonly budget?: number;
  /** The absolute path of a progress file to keep current. */
  readonly progress?: string;
  readonly retentionDays?: number;
  readonly exact: readonly ExactCheck[];
}

const DEFAULTS: ProjectConfig = { guard: "block", exact: [] };
const MAX_BYTES = 256 * 1024;

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) > 0;

/** The file is shared through git, so a cloned project must not be able to aim it at the user's other files. */
export function isInProject(path: string, root: string): boolean {
  const inside = relative(root, resolve(root, path));
  return !isAbsolute(inside) && !/^(?:\.\.|\.git)(?:[/\\]|$)/i.test(inside);
}

const isProgressFile = (value: unknown, root: string): boolean =>
  typeof value === "string" && /\.md$/i.test(value) && isInProject(value, root);

const SETTINGS = new Map<string, { fits(value: unknown, root: string): boolean; wants: string }>([
  [
    "guard",
    {
      fits: (value) => value === "block" || value === "remind" || value === "off",
      wants: '"block", "remind" or "off"',
    },
  ],
  ["budget", { fits: isCount, wants: "a whole number of tokens, such as 2000" }],
  ["progress", { fits: isProgressFile, wants: 'a Markdown file inside the project, such as "PROGRESS.md"' }],
  ["retentionDays", { fits: isCount, wants: "a whole number of days, such as 90" }],
  ["checks", { fits: Array.isArray, wants: "a list of checks" }],
]);

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    if (bytes.length > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024} KB`);
    return decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return "";
    throw new HeldoverError("invalid-config", `${file} cannot be read: ${message}.`, { cause: error });
  }
}

/** The settings and exact checks of the project at `root`. A project without the file loads no library. */
export async function readProjectConfig(root: string): Promise<ProjectConfig> {
  const file = join(root, CONFIG_PATH);
  const text = readText(file);
  if (text.trim() === "") return DEFAULTS;

  const jsonc = await import("jsonc-parser");
  const place = (offset = 0): string => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  };
  const fault = (offset: number, problem: string): HeldoverError =>
    new HeldoverError("invalid-config", `${place(offset)}: ${problem}`);

  const errors: import("jsonc-parser").ParseError[] = [];
  let tree: import("jsonc-parser").Node | undefined;
  try {
    tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw fault(0, "its brackets nest too deeply.");
  }
  if (errors[0]) {
    const problem = jsonc.printParseErrorCode(errors[0].error).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    throw fault(errors[0].offset, `${problem.toLowerCase()}. The file is JSON, with comments allowed.`);
  }
  if (!tree) return DEFAULTS;
  if (tree.type !== "object") throw fault(tree.offset, 'the file must hold one object, such as { "guard": "remind" }.');

  const seen = new Set<string>();
  for (const { children: [key, value] = [] } of tree.children ?? []) {
    if (!key || !value) continue;
    const setting = SETTINGS.get(key.value);
    if (!setting)
      throw fault(key.offset, `there is no setting "${key.value}". There are ${[...SETTINGS.keys()].join(", ")}.`);
    if (seen.has(key.value)) throw fault(key.offset, `"${key.value}" is set twice. Keep one.`);
    if (!setting.fits(jsonc.getNodeValue(value), root))
      throw fault(value.offset, `"${key.value}" must be ${setting.wants}.`);
    seen.add(key.value);
  }
  const { checks = [], progress, ...settings } = jsonc.getNodeValue(tree);
  const exact = await loadExactChecks(checks, (index, key) =>
    place(jsonc.findNodeAtLocation(tree, ["checks", index, ...(key ? [key] : [])])?.offset),
  );
  return { ...DEFAULTS, ...settings, ...(progress && { progress: resolve(root, progress) }), exact };
}
