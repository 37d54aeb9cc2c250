import type { Ref } from "../transcript/event.js";
import { freshness, type Mutable, trim } from "./bounded.js";
import { baseName, type Name } from "./names.js";
import type { WorkFile } from "./record.js";
import { detach } from "./sentences.js";

/** How much something has been used, fading as the work moves on. */
interface Heat {
  heat: number;
  /** All its uses, unfaded. */
  total: number;
  at: number;
}

interface TrackedFile extends Heat, Mutable<Omit<WorkFile, "names">> {
  /** Its functions and types, as far as they have been seen. */
  declares: string[];
}

export interface FilesState {
  readonly files: TrackedFile[];
  readonly names: (Heat & { readonly text: string })[];
}

/** What each kind of use adds. The next agent most likely needs what the last one aimed its own calls at. */
export const USE = {
  edited: 3,
  read: 2,
  aimedAt: 2,
  askedFor: 2,
  planned: 1.6,
  spokenOf: 1.2,
  written: 0.9,
  listed: 0.5,
};
const HALF_LIFE = 50;
const GUESSABLE = 0.55;
const LIMITS = { files: 160, names: 240, declares: 80, declaringFiles: 24, perFile: 4 };

/** What was at the heart of earlier work is come back to, so long use counts beside recent use, and fades more slowly. */
const heatOf = ({ heat, total, at }: Heat, now: number): number =>
  heat * freshness(at, now, HALF_LIFE) + 0.3 * Math.log2(1 + total) * freshness(at, now, 12 * HALF_LIFE);

function warm(item: Heat, amount: number, now: number): void {
  // Each use adds less than the one before: a file edited twenty times is not ten times as needed as one edited twice.
  item.heat = Math.hypot(item.heat * freshness(item.at, now, HALF_LIFE), amount);
  item.total += amount;
  item.at = now;
}

function fileAt(state: FilesState, path: string, ref: Ref, now: number): TrackedFile {
  const sameFile = (known: string): boolean =>
    known.endsWith(path)
      ? known[known.length - path.length - 1] === "/"
      : path.endsWith(known) && path[path.length - known.length - 1] === "/";
  let file = state.files.find((known) => known.path === path);
  if (!file) {
    // Prose gives a file's name, and a call its path. The one in use is the one meant.
    file = state.files.filter((known) => sameFile(known.path)).sort((a, b) => b.at - a.at)[0];
    if (file && path.length > file.path.length && file.reads + file.edits === 0) file.path = detach(path);
  }
  if (file) return file;
  if (state.files.length >= LIMITS.files) trim(state.files, LIMITS.files - 1, (known) => heatOf(known, now));
  file = { path: detach(path), ref, reads: 0, edits: 0, declares: [], heat: 0, total: 0, at: now };
  state.files.push(file);
  return file;
}

export function useNames(state: FilesState, names: readonly Name[], amount: number, ref: Ref, now: number): void {
  // A name among fifty matters less than a name by itself.
  const share = amount / Math.max(1, Math.sqrt(names.length / 6));
  for (const { kind, text } of names.slice(0, 120)) {
    if (kind === "file") {
      warm(fileAt(state, text, ref, now), share, now);
      continue;
    }
    let name = state.names.find((known) => known.text === text);
    if (!name) {
      name = { text: detach(text), heat: 0, total: 0, at: now };
      state.names.push(name);
    }
    warm(name, share, now);
  }
  if (state.names.length > LIMITS.names)
    state.names.sort((a, b) => heatOf(b, now) - heatOf(a, now)).length = LIMITS.names * 0.75;
}

interface Touch {
  readonly ref: Ref;
  readonly time?: string;
  readonly kind: "read" | "edited";
  readonly declares: readonly string[];
}

export function touchFile(state: FilesState, path: string, { ref, time, kind, declares }: Touch, now: number): void {
  const file = fileAt(state, path, ref, now);
  file[kind === "read" ? "reads" : "edits"] += 1;
  Object.assign(file, { ref, time });
  warm(file, USE[kind], now);
  if (declares.length === 0) return;
  file.declares = [...new Set([...declares.map(detach), ...file.declares])].slice(0, LIMITS.declares);
  const declaring = state.files.filter((known) => known.declares.length > 0).sort((a, b) => b.at - a.at);
  for (const old of declaring.slice(LIMITS.declaringFiles)) old.declares = [];
}

/** Files and names, the most needed first. */
export function rankFiles(state: FilesState, now: number): { files: WorkFile[]; names: string[] } {
  const stems = new Set(state.files.map(({ path }) => baseName(path).replace(/\.\w+$/, "")));
  // `addChild` can be guessed or is a library's; `finalizeTurnCheckpoints` has to be told.
  const guessable = (name: string): boolean => !/\d/.test(name) && name.split(/_|(?<=[a-z])(?=[A-Z])/).length < 3;
  const worth = (name: FilesState["names"][number]): number =>
    heatOf(name, now) * (guessable(name.text) ? GUESSABLE : 1);
  const names = state.names
    .toSorted((a, b) => worth(b) - worth(a))
    .map(({ text }) => text)
    .filter(
      (name, _, all) => !stems.has(name) && !(/^\d+$/.test(name) && all.some((other) => other.endsWith(`_${name}`))),
    )
    .slice(0, 60);
  const files = state.files
    .toSorted((a, b) => heatOf(b, now) - heatOf(a, now))
    .slice(0, 60)
    .map(({ ref, path, reads, edits, time, declares }) => ({
      ref,
      path,
      reads,
      edits,
      time,
      names: names.filter((name) => declares.includes(name)).slice(0, LIMITS.perFile),
    }));
  return { files, names };
}
