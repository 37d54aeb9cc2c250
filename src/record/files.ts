import type { Ref } from "../transcript/event.js";
import { freshness, type Mutable, trim } from "./bounded.js";
import { baseName, type Name } from "./names.js";
import type { WorkFile } from "./record.js";
import { detach } from "./sentences.js";

/** How much something has been used, fading as the work moves on. */
interface Heat {
  heat: number;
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
export const USE = { edited: 3, read: 2, aimedAt: 2, askedFor: 2, planned: 1.6, spokenOf: 1.2, listed: 0.5 };
const HALF_LIFE = 50;
const LIMITS = { files: 160, names: 240, declares: 80, declaringFiles: 24, perFile: 4 };

/** Heat fades slowly at the end, so that a file at the heart of earlier work outranks one that was only glimpsed. */
const heatOf = ({ heat, at }: Heat, now: number): number =>
  heat * (0.85 * freshness(at, now, HALF_LIFE) + 0.15 * freshness(at, now, 12 * HALF_LIFE));

function warm(item: Heat, amount: number, now: number): void {
  // Each use adds less than the one before: a file edited twenty times is not ten times as needed as one edited twice.
  item.heat = Math.hypot(heatOf(item, now), amount);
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
  file = { path: detach(path), ref, reads: 0, edits: 0, declares: [], heat: 0, at: now };
  state.files.push(file);
  return file;
}

export function useNames(state: FilesState, names: readonly Name[], amount: number, ref: Ref, now: number): void {
  // A name among fifty matters less than a name by itself.
  const share = amount / Math.max(1, Math.sqrt(names.length / 6));
  for (const { kind, text } of names.slice(0, 60)) {
    if (kind === "file") {
      warm(fileAt(state, text, ref, now), share, now);
      continue;
    }
    let name = state.names.find((known) => known.text === text);
    if (!name) {
      name = { text: detach(text), heat: 0, at: now };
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
  const byHeat = <T extends Heat>(items: readonly T[]): T[] =>
    items.toSorted((a, b) => heatOf(b, now) - heatOf(a, now));
  const stems = new Set(state.files.map(({ path }) => baseName(path).replace(/\.\w+$/, "")));
  const names = byHeat(state.names)
    .map(({ text }) => text)
    .filter((name) => !stems.has(name))
    .slice(0, 60);
  const files = byHeat(state.files)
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
