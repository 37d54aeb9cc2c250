import type { Odd } from "./exceptions.js";
import { printsLogs, type Series } from "./series.js";

/** What makes a series, or an exception in it, matter more or less. Each is a factor on a weight from 0 to 1. */
const WEIGHTS = {
  /** With this many usual runs for each exception, the exception has half of its full weight. */
  halfSure: 9,
  /** Lines printed at once say less of what is usual than as many runs do. */
  lineOfLog: 0.35,
  /** An odd line at either end of a log is most often a banner or a total, unless nothing else is odd. */
  edge: 0.25,
  loneEdge: 0.8,
  /** Files were edited and the command ran again: in a short series that is a fault being mended. */
  beforeEdit: 0.3,
  /** Builds, installers and test runners list their work, and the next agent needs only how they ended. */
  routine: 0.3,
  /** A series in which something varies or fails, and one that is the same each time. */
  informative: 0.75,
  monotonous: 0.5,
  /** Runs count for more when their outcome turned. */
  turning: 1.6,
  /** This share of a weight fades with age, by half in so many events. */
  fading: 0.25,
  halfLife: 600,
} as const;

const ROUTINE =
  /^\W{0,4}(?:[✓✔√]|(?:ok|PASS|RUN|CONT|PAUSE|Compiling|Checking|Download(?:ing|ed)|Collecting|Requirement|Installing|Unpacking|Get:\d+|go: downloading)\b)|\bPASSED\b|\.\.\. ok$|\bgzip:/;

/** A series as far as weighing goes. */
export interface Standing {
  readonly series: Series;
  /** How many of its rows are of a usual kind. */
  readonly alike: number;
  readonly routine: boolean;
  readonly now: number;
}

export function isRoutine(line: string): boolean {
  return ROUTINE.test(line);
}

export const rounded = (weight: number): number => Math.round(weight * 1000) / 1000;

const sure = (runs: number): number => runs ** 2 / (runs ** 2 + WEIGHTS.halfSure ** 2);

function freshness({ series, now }: Standing): number {
  return 1 - WEIGHTS.fading * (1 - 0.5 ** (Math.max(0, now - series.at) / WEIGHTS.halfLife));
}

/** Output in which many lines are one of a kind is not a log, and nothing in it stands out. */
function uniformity({ series, alike }: Standing): number {
  return printsLogs(series) && series.shapes ? (alike / series.shapes.rows) ** 3 : 1;
}

export function weighSeries(standing: Standing, runs: number, isLog: boolean, informative: boolean): number {
  const size = isLog ? standing.alike * WEIGHTS.lineOfLog * uniformity(standing) ** 2 : 0;
  const kind = informative ? WEIGHTS.informative : WEIGHTS.monotonous;
  return (
    kind *
    sure(Math.max(runs * (standing.series.outcomes.length > 1 ? WEIGHTS.turning : 1), size / 2)) *
    freshness(standing)
  );
}

/** The weight of each of `groups`, which are all the exceptions of one series. */
export function weighExceptions(standing: Standing, groups: readonly (readonly Odd[])[]): number[] {
  const { series, routine } = standing;
  const atEdge = (group: readonly Odd[]): boolean => group.some(({ sample, kind }) => kind === "shape" && sample.edge);
  const all = Math.max(1, groups.filter((group) => !atEdge(group)).length) + (series.shapes?.strays ?? 0) / 8;
  return groups.map((group) => {
    const { kind, sample, strength, times, among } = group[0] as Odd;
    const rivals = kind === "failure" ? series.failures : all;
    const inLog = printsLogs(series) && kind !== "failure";
    const support = inLog ? among * WEIGHTS.lineOfLog : Math.min(among, 1.25 * series.runs);
    const edge = groups.length === 1 && group.length <= 2 ? WEIGHTS.loneEdge : WEIGHTS.edge;
    const mended = sample.at < series.editedAt && !series.varies;
    return (
      strength *
      sure(support / Math.sqrt(rivals * times)) *
      Math.min(1, 4 / rivals) *
      Math.min(1, Math.sqrt(3 / times)) *
      freshness(standing) *
      (inLog ? uniformity(standing) * (routine || (sample.edge && isRoutine(sample.text)) ? WEIGHTS.routine : 1) : 1) *
      (inLog && atEdge(group) ? edge : 1) *
      (mended ? Math.max(WEIGHTS.beforeEdit, Math.min(1, series.runs / 40)) : 1)
    );
  });
}
