import type { Resume, WorkFile } from "../record/record.js";
import { baseName } from "../shell/paths.js";
import type { CountTokens } from "./tokens.js";

/** This many files get a line each. The rest are listed by directory. */
const DETAILED = 3;
const isAbsolute = (path: string): boolean => /^(?:[A-Za-z]:)?\//.test(path);
const directoryOf = (path: string): string => path.slice(0, path.length - baseName(path).length);

/** The directory that holds most of the files, when the work went on outside the session's own. */
function rootOf(files: readonly WorkFile[]): string {
  const touched = files.filter(({ reads, edits }) => reads + edits > 0).map(({ path }) => path);
  const absolute = touched.filter(isAbsolute);
  if (absolute.length * 2 <= touched.length) return "";
  const holds = (root: string): number => absolute.filter((path) => path.startsWith(root)).length;
  let root = directoryOf(absolute[0] ?? "");
  while (root.length > 1 && holds(root) < 0.8 * absolute.length) root = directoryOf(root.slice(0, -1));
  // Relative paths show where the project starts: it cannot lie below a directory that they name.
  const tops = files
    .filter(({ path }) => !isAbsolute(path) && path.includes("/"))
    .map(({ path }) => root.lastIndexOf(`/${path.split("/")[0]}/`));
  const top = Math.min(...tops.filter((index) => index > 0));
  return root.length > 8 ? root.slice(0, top + 1) : "";
}

/** Names that many directories hold. */
const COMMON = /^(?:index|main|mod|lib|page|route|types?|utils?|config|__init__|README|package)\./;

/** Enough of a lesser file's path to find it by. */
function findable(directory: string, name: string): string {
  if (directory.length <= 12) return directory + name;
  return COMMON.test(name) ? `${baseName(directory.slice(0, -1))}/${name}` : name;
}

function describe({ reads, edits, changedOnDisk }: WorkFile, names: readonly string[]): string {
  const use = edits > 0 ? "edited" : reads > 1 ? `read ${reads} times` : reads === 1 ? "read" : "mentioned";
  const disk =
    changedOnDisk === "changed" ? "; has changed on disk since" : changedOnDisk === "gone" ? "; no longer on disk" : "";
  return `${use}${names.length > 0 ? ` (${names.join(", ")})` : ""}${disk}`;
}

function render(root: string, files: readonly WorkFile[], names: readonly string[]): string {
  const short = ({ path }: WorkFile): string => (path.startsWith(root) ? path.slice(root.length) : path);
  const detailed = files.filter((file) => file.reads + file.edits > 0 || files.length === 1).slice(0, DETAILED);
  const placed = new Set<string>();
  const lines = detailed.map((file) => {
    const own = file.names.filter((name) => names.includes(name) && !placed.has(name));
    for (const name of own) placed.add(name);
    return `- ${short(file).replace(/^(?=[#>])/, "./")}: ${describe(file, own)}`;
  });
  const directories = new Map<string, string[]>();
  for (const file of files.filter((other) => !detailed.includes(other))) {
    const directory = directoryOf(short(file));
    directories.set(directory, [...(directories.get(directory) ?? []), baseName(file.path)]);
  }
  const alone: string[] = [];
  for (const [directory, list] of directories) {
    if (directory === "" || directory.length > 10 * (list.length - 1))
      alone.push(...list.map((name) => findable(directory, name)));
    else lines.push(`- Also in ${directory}: ${list.join(", ")}`);
  }
  if (alone.length > 0) lines.push(`- ${lines.length > 0 ? "Also" : "Mentioned"}: ${[...new Set(alone)].join(", ")}`);
  const loose = names.filter((name) => !placed.has(name));
  if (loose.length > 0) lines.push(`- Names in use: ${loose.join(", ")}`);
  return [...(root && files.length > 0 ? [`Under ${root}`] : []), ...lines].join("\n");
}

/** The files and names most in use, in at most `tokens`. */
export function readFirst(
  { files, names }: Pick<Resume, "files" | "names">,
  tokens: number,
  countTokens: CountTokens,
): string {
  const root = rootOf(files);
  // An agent that resumes opens a file a little more often than it looks up a name.
  const first = (count: number): string => {
    const fileCount = Math.min(files.length, Math.max(Math.ceil(count * 0.56), count - names.length));
    return render(root, files.slice(0, fileCount), names.slice(0, count - fileCount));
  };
  let [fitting, over] = [0, files.length + Math.min(names.length, 30) + 1];
  while (over - fitting > 1) {
    const middle = (fitting + over) >> 1;
    if (countTokens(first(middle)) <= tokens) fitting = middle;
    else over = middle;
  }
  return first(fitting);
}
