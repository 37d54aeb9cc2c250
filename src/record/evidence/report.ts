import type { Evidence, Observation } from "../record.js";
import { code, describeOutcomes, describeShape, type ShapeReading } from "./describe.js";
import { groupOdd, type Odd, oddShape, rareFailures, rareShapes, readField } from "./exceptions.js";
import type { Series } from "./series.js";
import { brief, PASTE } from "./subject.js";

export interface Report {
  readonly evidence: Evidence[];
  readonly exceptions: Observation[];
}

/** What makes a series, or an exception in it, matter more or less. All are factors on a weight from 0 to 1. */
const WEIGHTS = {
  /** With this many usual rows for each exception, the exception has half of its full weight. */
  halfSure: 6,
  /** A dozen lines printed at once say less of what is usual than a dozen runs do. */
  lineOfLog: 0.4,
  /** An odd line at either end of a log is most often a banner or a total, unless nothing else is odd. */
  edge: 0.3,
  loneEdge: 0.8,
  /** Files were edited and the command ran again: in a short series that is a fault being mended. */
  beforeEdit: 0.3,
  /** Builds, installers and test runners list their work, and the next agent needs only how they ended. */
  routine: 0.3,
  /** The second line of an odd stretch. */
  secondLine: 0.5,
  /** What is this many events old keeps half of the part of its weight that fades. */
  halfLife: 600,
  fading: 0.3,
} as const;

const ROUTINE =
  /^\W{0,4}(?:[✓✔√]|(?:ok|PASS|RUN|CONT|PAUSE|test|pass|Compiling|Checking|Download(?:ing|ed)|Collecting|Requirement|Installing|Unpacking|Get:\d+|go: downloading)\b)|\bPASSED\b|\bgzip:/;
const EXCEPTIONS = 5;
const SHAPES = 2;
/** Below this an exception is not worth a mention. */
const NEGLIGIBLE = 0.12;

const sure = (rows: number): number => rows / (rows + WEIGHTS.halfSure);
export const rounded = (weight: number): number => Math.round(weight * 1000) / 1000;

export function reportSeries(series: Series, now: number): Report {
  const rare = rareShapes(series);
  const usual: ShapeReading[] = (series.shapes?.list ?? [])
    .filter((shape) => shape.count >= 3 && !rare.includes(shape))
    .sort((a, b) => b.count - a.count)
    .map((shape) => ({
      shape,
      fields: shape.fields.map((field, i) =>
        typeof field === "object" && field ? readField(field, shape.count, shape.names?.[i]) : undefined,
      ),
    }));
  const rows = series.shapes?.rows ?? 0;
  const alike = usual.reduce((sum, { shape }) => sum + shape.count, 0);
  const odd = [
    ...rareFailures(series),
    ...rare.map((shape) => oddShape(shape, series.logs > 0 ? alike : (usual[0]?.shape.count ?? 0))),
    ...usual.flatMap(({ fields }) => fields.flatMap((field) => field?.odd ?? [])),
  ];
  const routine = series.logs > 0 && usual.slice(0, 2).some(({ shape }) => ROUTINE.test(shape.first.text));
  const fresh = 1 - WEIGHTS.fading * (1 - 0.5 ** (Math.max(0, now - series.at) / WEIGHTS.halfLife));
  const scale = fresh * (routine ? WEIGHTS.routine : 1);
  const groups = weighGroups(series, groupOdd(odd, series.logs > 0), scale);
  const exceptions = groups.slice(0, EXCEPTIONS).flatMap(observationsOf);

  // Lines are described when most are of a usual kind. Otherwise only the outcomes are a series.
  const shapes = alike >= 0.6 * rows ? describeShapes(series, usual) : undefined;
  const outcomes = describeOutcomes(series);
  const isLog = series.logs > 0 && shapes !== undefined && !routine;
  const runs = series.runs + (series.earlier?.runs ?? 0);
  if (runs < 3 && !isLog && !series.earlier)
    return { evidence: [], exceptions: exceptions.filter(({ weight }) => weight > 0.25) };

  const length = isLog ? `${rows} ${usual[0]?.shape.names ? "rows" : "lines"}` : "";
  const words = [outcomes, isLog || series.logs === 0 ? shapes?.text : ""].filter(Boolean).join("; ");
  const head = `${series.subject === PASTE ? "Pasted text" : code(brief(series.subject))}${runs > 1 || !isLog ? ` ×${runs}` : ""}`;
  const size = isLog ? alike * WEIGHTS.lineOfLog : runs;
  const informative = (shapes?.measures ?? 0) > 0 || series.outcomes.length > 1 || series.failures > 0;
  const own = (informative ? 0.75 : 0.5) * sure(size / 2) * fresh;
  const evidence: Evidence = {
    ref: series.ref,
    subject: brief(series.subject),
    count: isLog && runs === 1 ? rows : runs,
    outcomes: series.outcomes.map((stretch) => ({ ...stretch })),
    text: `${head}${length && `, ${length}`}: ${withEarlier(series, (words || "passed each time") + apartFrom(groups))}`,
    // An exception means little without the series that it is an exception to.
    weight: rounded(Math.max(own, 0.98 * (exceptions[0]?.weight ?? 0))),
  };
  return { evidence: [evidence], exceptions };
}

interface Group {
  readonly odd: readonly Odd[];
  readonly weight: number;
}

function weighGroups(series: Series, groups: readonly Odd[][], scale: number): Group[] {
  const atEdge = (group: readonly Odd[]): boolean =>
    group.some(({ sample, what, among }) => sample.edge && !what && among > 0 && isShape(series, sample));
  const inside = groups.filter((group) => !atEdge(group)).length;
  const rivals = Math.max(1, inside) + (series.shapes?.strays ?? 0) / 8;
  const weigh = (group: readonly Odd[]): number => {
    const { sample, strength, times, among } = group[0] as Odd;
    const rows = series.logs > 0 && sample.row >= 0 ? among * WEIGHTS.lineOfLog : among;
    const edge = groups.length === 1 && group.length <= 2 ? WEIGHTS.loneEdge : WEIGHTS.edge;
    const mended = sample.at < series.editedAt && !series.varies;
    return (
      scale *
      strength *
      sure(rows / Math.sqrt(rivals) / times) *
      Math.min(1, 4 / rivals) *
      (atEdge(group) ? edge : 1) *
      (mended ? Math.max(WEIGHTS.beforeEdit, Math.min(1, series.runs / 40)) : 1)
    );
  };
  return groups
    .map((odd) => ({ odd, weight: weigh(odd) }))
    .filter(({ weight }) => weight >= NEGLIGIBLE)
    .sort((a, b) => b.weight - a.weight);
}

function isShape(series: Series, { ref, row }: Odd["sample"]): boolean {
  return rareShapes(series).some(({ first }) => first.ref === ref && first.row === row);
}

function observationsOf({ odd, weight }: Group): Observation[] {
  const distinct = odd.filter(({ sample }, i) => odd.findIndex((other) => other.sample.text === sample.text) === i);
  return distinct.slice(0, 2).map(({ sample }, i) => ({
    kind: "exception",
    ref: sample.ref,
    text: sample.text,
    subject: sample.call,
    weight: rounded(weight * (i === 0 ? 1 : WEIGHTS.secondLine)),
  }));
}

/** The kinds of row that say most. Of a result's several lines, those are the ones that vary or had an exception. */
function describeShapes(
  series: Series,
  usual: readonly ShapeReading[],
): { text: string; measures: number } | undefined {
  const described = usual
    .map((reading) => {
      const { text, measures } = describeShape(reading);
      const odd = reading.fields.some((field) => field?.odd.length);
      const { count } = reading.shape;
      return { text, measures, count, rank: count * (odd ? 4 : measures > 0 ? 2 : 1) };
    })
    .filter(({ text }) => text !== "")
    .sort((a, b) => b.rank - a.rank);
  const [best] = described;
  if (!best) return undefined;
  const shown = described
    .slice(0, SHAPES)
    .filter((one) => one === best || (one.measures > 0 && one.rank * 5 > best.rank));
  const counted = (count: number): string => (usual.length > 1 && count !== series.runs ? `${count} like ` : "");
  return { text: shown.map(({ text, count }) => counted(count) + code(text)).join("; "), measures: best.measures };
}

function apartFrom(groups: readonly Group[]): string {
  const count = groups.reduce((sum, { odd }) => sum + (odd[0] as Odd).times, 0);
  if (count === 0) return "";
  // A row does not show what it lacks.
  const lacks = groups.flatMap(({ odd }) => odd.map(({ what }) => what)).find((what) => what?.startsWith("no "));
  return `, apart from ${count === 1 ? "one exception" : `${count} exceptions`}${lacks ? ` (${code(lacks)})` : ""}`;
}

function withEarlier({ earlier, runs }: Series, words: string): string {
  if (!earlier) return words;
  const before =
    earlier.described === earlier.runs && runs === 0
      ? earlier.words
      : `of ${earlier.described} earlier: ${earlier.words}`;
  return runs === 0 ? before : `of the last ${runs}: ${words}; ${before}`;
}
